/* Arithmetic along one signal's readings, in single precision. NaN stands for a missing one. */
#pragma once

#include <stdbool.h>

#include "kernels/dispatch.h"

/* Arrays need so many spare values for `narrow` and `subtract`. */
enum { SERIES_PADDING = 32, TERMS_AT_ONCE = 4 };

typedef struct {
    /* Coordinates (see algebra.h) as floats within `clip` of 0. Returns whether any is missing. */
    bool (*narrow)(const double *z, int count, float clip, float *out);

    /* out = x less the weighted sum of up to TERMS_AT_ONCE others. `out` may be `x`. */
    void (*subtract)(const float *x, const float *const *others, const float *weights, int terms,
                     int count, float *out);

    /* The mean of each `size` values, and of any that are left over. Returns how many means. */
    int (*means)(const float *x, int count, int size, float *out);

    /* Likewise for the square root of each value's distance from the one before, which weighs a
     * lasting tremor above one large step. The first takes the second's, so there must be two. */
    int (*roughness)(const float *x, int count, int size, float *out);
} SeriesKernels;

KERNELS_DECLARE(SeriesKernels, series_kernels);
