/* One row's step of the evidence that builds up over time. */
#pragma once

#include "kernels/dispatch.h"

/* Every array is padded with zeros to a multiple of this. */
enum { HISTORY_PADDING = 8 };

typedef struct {
    /* Moves each level by `smoothing` towards the row's value, which counts for at most `clip`.
     * Returns the largest weighted square of a level. */
    double (*smooth)(double *levels, const double *row, const double *weights, int count,
                     double smoothing, double clip);
} HistoryKernels;

KERNELS_DECLARE(HistoryKernels, history_kernels);
