/* Points against a few references, by city-block distance. Points are laid out as in algebra.h. */
#pragma once

#include <stddef.h>

#include "kernels/dispatch.h"

enum { REFERENCES_AT_ONCE = 4, HIGHEST_RANK = 32, NEIGHBOUR_TILE = 16 };

typedef struct {
    const float *cells; /* reference by reference */
    int count, dims;    /* the count is a multiple of REFERENCES_AT_ONCE */
    int rank;           /* of the neighbour that is wanted, from 1 */
    float clip;         /* as far from 0 as a coordinate counts */
} References;

typedef struct {
    /* Each point's distance from that neighbour, to the end of the last tile. `work` has room for
     * NEIGHBOUR_TILE points. */
    void (*reach)(const References *references, const double *z, size_t stride, int count,
                  float *work, float *distances);
} NeighbourKernels;

KERNELS_DECLARE(NeighbourKernels, neighbour_kernels);
