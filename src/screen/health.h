/* What can be wrong with a sensor. */
#pragma once

#include "base/common.h"

typedef enum {
    HEALTH_STUCK,
    HEALTH_DEAD,
    HEALTH_DROPOUT,
    HEALTH_CODE,
    HEALTH_TIME,
    HEALTH_INTERPOLATED
} HealthKind;
typedef enum { TIME_GAP, TIME_REPEAT, TIME_BACKWARD } TimeTrouble;

/* Trouble with a sensor or the clock, as opposed to the process. One entry sums up a column's
 * trouble of one kind, and gives the place of its worst spell. */
typedef struct {
    int column;
    HealthKind kind;
    TimeTrouble trouble; /* for HEALTH_TIME */
    int64_t first_row, last_row;
    double start, end;    /* their times, or NaN */
    int64_t spells, rows; /* in all; for a gap in time, the rows that would have filled it */
    double value;         /* the stuck reading, the code, or the worst step in time */
} Health;
