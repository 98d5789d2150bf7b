/* Tells long format from an ordinary table that happens to have a category column.
 *
 * A table is long if it has one column of readings, pivoting loses no other measurement, and its
 * tags run side by side in time, as sensors do and the states of one machine do not. */
#pragma once

#include "base/job.h"
#include "table/source.h"

/* The columns of a long table. Its time is the schema's. */
typedef struct {
    int tag, value;
    int quality; /* a category such as Good or Bad, or NONE */
} LongColumns;

/* `columns->tag` is NONE unless the table is long. */
bool detect_long_format(const Source *source, const Options *options, const Job *job,
                        LongColumns *columns, Error *error);
