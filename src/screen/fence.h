/* What a baseline says of one column by itself. A value beyond the fence is odd in its column. */
#pragma once

#include "screen/codes.h"

typedef struct {
    bool watched; /* the rest is set only if the column is part of the model */
    double low, high, typical;
    Codes codes;
    /* The rows without a reading, and the repeats of one, that raise an alarm; 0 for never. */
    int dead_rows, stuck_rows;
} Fence;

static inline bool fence_excludes(const Fence *fence, double value) {
    return fence->watched && (value < fence->low || value > fence->high);
}
