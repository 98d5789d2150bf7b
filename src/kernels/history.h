/* One row's step of the evidence that builds up over time. */
#pragma once

#include "kernels/dispatch.h"

/* Every array is padded with zeros to a multiple of this. */
enum { HISTORY_PADDING = 16 };

typedef struct {
    /* Moves each average by `smoothing` towards the row's value, which counts for at most `clip`.
     * Returns the largest weighted square of an average. */
    float (*smooth)(float *averages, const float *row, const float *weights, int count,
                    float smoothing, float clip);
} HistoryKernels;

KERNELS_DECLARE(HistoryKernels, history_kernels);
