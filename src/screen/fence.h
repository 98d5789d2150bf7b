/* What a baseline says of one column by itself. A value beyond the fence is odd in its column. */
#pragma once

#include "screen/codes.h"

/* How a switch went on and off, in rows. */
typedef struct {
    double threshold;    /* above it, it is on */
    int shortest_cycle;  /* from one start to the next; 0 if the column has no rhythm */
    int longest_stay[2]; /* off, and on */
} Rhythm;

typedef struct {
    bool watched; /* the rest is set only if the column is part of the model */
    double low, high, typical;
    double usual_low, usual_high; /* the baseline's range; infinite for a counter */
    Codes codes;
    /* The rows without a reading, and the repeats of one, that raise an alarm; 0 for never. */
    int dead_rows, stuck_rows;
    Rhythm rhythm;
} Fence;

static inline bool fence_excludes(const Fence *fence, double value) {
    return fence->watched && (value < fence->low || value > fence->high);
}
