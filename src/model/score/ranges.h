/* The range that a column's readings have lately kept to. It starts as the baseline's, widens
 * towards readings beyond it, and returns once they stop. It needs no model, so it still holds when
 * a standing fault has made the model's errors meaningless. */
#pragma once

#include <math.h>

#include "base/common.h"
#include "screen/fence.h"

typedef struct {
    double low, high;
} Range;

static inline bool range_excludes(Range range, double value) {
    return value < range.low || value > range.high;
}

/* The end that a reading beyond it is nearer to. */
static inline double *range_end(Range *range, double value) {
    return value < range->low ? &range->low : &range->high;
}

/* A switch or a coarse sensor has at least one step, which its fence allows for. */
static inline double range_width(Range range, const Fence *fence) {
    return fmax(range.high - range.low, (fence->high - fence->low) / 5);
}

/* By these shares of the way. */
static inline void range_widen(Range *range, double value, double share) {
    double *end = range_end(range, value);
    *end += share * (value - *end);
}

static inline void range_return(Range *range, const Fence *fence, const double *reading,
                                double share) {
    if (range->low<fence->usual_low && * reading> range->low)
        range->low += share * (MIN(fence->usual_low, *reading) - range->low);
    if (range->high > fence->usual_high && *reading < range->high)
        range->high += share * (MAX(fence->usual_high, *reading) - range->high);
}
