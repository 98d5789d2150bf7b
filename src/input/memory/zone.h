/* Times in a zone whose clocks change.
 *
 * Users read times on the wall, but those repeat an hour each autumn. So a table keeps its time
 * column in UTC while its rows are put in order, and is put on the wall's clock afterwards. */
#pragma once

#include "table/source.h"

typedef struct {
    const astray_clock_change *changes;
    int count; /* 0 for a table with no zone */
} Zone;

/* From UTC to what the zone's clocks showed. */
void zone_to_wall(Zone zone, double *times, int count);

/* Replaces `*source`, whose time column is in UTC, with one that shows it on the zone's clocks.
 * The zone is copied. On failure the source is closed. */
bool zone_wrap(Source **source, Zone zone, Error *error);

/* As astray_times_to_utc, for any source. */
bool zone_to_utc(const Source *source, const double *rows, double *times, int64_t count,
                 Error *error);
