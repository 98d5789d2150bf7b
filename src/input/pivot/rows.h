/* Which readings make up each row of a pivoted table.
 *
 * Where tags share their times, a row is one time. Where each tag has times of its own, that would
 * leave one cell in each row, and no relation to see; a row is then one round of readings, which
 * ends when a tag comes again or after a pause. No reading is dropped, moved or averaged. */
#pragma once

#include "input/pivot/readings.h"

/* The tag with most readings, which sets the pace. */
typedef struct {
    int64_t readings;
    double span; /* from its first time to its last */
} TagPace;

/* Appends to `starts` the place (an int64_t) of each row's first reading, and then their count. */
bool rows_from_readings(const Spool *readings, int tags, TagPace pace, const Job *job,
                        Spool *starts, bool *in_rounds, Error *error);
