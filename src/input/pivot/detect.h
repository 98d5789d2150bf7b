/* Tells long format from an ordinary table that happens to have a category column.
 *
 * A table is long if it has one column of readings, pivoting loses no other measurement, and its
 * tags run side by side in time, as sensors do and the states of one machine do not. */
#pragma once

#include "base/job.h"
#include "input/pivot/quality.h"
#include "input/pivot/tags.h"
#include "table/source.h"

enum { WIDEST_LONG_TABLE = 16 }; /* long exports have a handful of columns */

typedef struct {
    Keys keys;
    int time, value;
    Quality quality;
    bool is_paired; /* in place of all that: each column of readings follows one of its own times */
    int direction;  /* 1 or -1 if each tag's clock times run that way; otherwise 0 */
} LongColumns;

/* By its name alone. */
bool long_is_tag(const Column *column);
bool long_is_value(const Column *column);
bool long_is_flag(const Column *column);

/* There are no keys unless the table is long; nor are there if it is paired. */
bool detect_long_format(const Source *source, const Options *options, const Job *job,
                        LongColumns *columns, Error *error);
