/* How one column's text becomes values. */
#pragma once

#include "base/options.h"
#include "input/cells/cells.h"

typedef enum {
    TIME_DATE,  /* with or without a time of day */
    TIME_CLOCK, /* a time of day alone */
    TIME_COUNT  /* a number, such as seconds since 1970 */
} TimeForm;

typedef struct {
    NumberStyle number;
    const char *unit; /* that cells with a unit beside them are converted to, or NULL */
    bool is_duration; /* such as 0:01:39, in seconds */

    TimeForm time;
    DateOrder order;
    bool order_guessed;
    int clock_column;           /* for a date: where its time of day is, or NONE */
    int millisecond_column;     /* or NONE */
    double per_second, at_1970; /* for a count */
    bool packed;                /* the count is a date's digits, as in 20260105 */
} CellRule;

bool rule_equals(const CellRule *a, const CellRule *b);

bool rule_read_number(const CellRule *rule, Text cell, double *value);

/* A date or a clock. `clock` is the cell in `clock_column`, if there is one. */
bool rule_read_time(const CellRule *rule, Text cell, Text clock, int utc_offset, double *seconds);
double rule_count_seconds(const CellRule *rule, double count, int utc_offset);

/* What a cell of `millisecond_column` adds: 0 if it is missing, as the rest of the time is good. */
static inline int rule_milliseconds(double cell) {
    return cell >= 0 && cell < 1000 ? (int)cell : 0;
}
