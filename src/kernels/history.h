/* One row's step of the evidence that builds up over time. */
#pragma once

#include <stddef.h>

#include "kernels/dispatch.h"

/* Every array is padded with zeros to a multiple of this. */
enum { HISTORY_PADDING = 8 };

typedef struct {
    /* Copies each kept point k, stored column by column, to row `places[k]` of `rows`. */
    void (*transpose)(const double *points, size_t stride, int dims, const int *kept, int count,
                      const int *places, float *rows, size_t row_stride);

    /* Moves each level by `smoothing` towards the row's value, which counts for at most `clip`.
     * Returns the largest weighted square of a level. */
    double (*smooth)(double *levels, const float *row, const double *weights, int count,
                     double smoothing, double clip);
} HistoryKernels;

KERNELS_DECLARE(HistoryKernels, history_kernels);
