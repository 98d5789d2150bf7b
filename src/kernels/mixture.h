/* Many points against the Gaussians of a mixture, in single precision. Points are laid out as in
 * algebra.h. Each has a lane to itself, so its results are the same on every instruction set. */
#pragma once

#include <stdint.h>

#include "kernels/algebra.h"

/* A Gaussian as two triangular maps, each dims wide and padded with zero rows to whole tiles. */
typedef struct {
    const double *mean;
    float *whiten; /* lower: from a point less the mean to independent standard coordinates */
    float *errors; /* upper: from those to each cell's error given the others, in its own sd */
} Whitening;

typedef struct {
    const double *z, *absent; /* the cells, and each point's count of missing ones */
    size_t stride;
    int dims, count;
    float *work; /* 2 TILE_POINTS (dims + TILE_OUTPUTS) */
} PointBatch;

/* Each cell's squared error is studentised: divided by the variance that Student's t distribution
 * would give it, (degrees + the rest of d2) / (degrees + the other cells). Where all of a row is
 * unsettled, no one cell then stands out. */
typedef struct {
    float degrees;
    const float *weights; /* by coordinate: one for errors above 0, then one for those below */
    float *worst;         /* by point: its largest weighted square */
    int32_t *cell;        /* by point: the coordinate that has it */
    float *errors,
        *squares; /* column by column; the second has the error's sign, and may be NULL */
    size_t stride;
} CellErrors;

/* Each Gaussian with its correlations left out: enough for a guess at the likeliest. */
typedef struct {
    int count;
    float *scales, *centres; /* count x dims: a cell's standard value is z scale - centre */
    float *penalties;
    int32_t *groups;
} Router;

typedef struct {
    /* Each point's squared distance and, unless `cells` is NULL, its cells' errors. */
    void (*measure)(const Whitening *whitening, const PointBatch *points, const CellErrors *cells,
                    float *d2);

    /* Each point's choice among the Gaussians of its group, or among all if that is negative. */
    void (*route)(const Router *router, const PointBatch *points, const int32_t *groups,
                  int32_t *choices);
} MixtureKernels;

KERNELS_DECLARE(MixtureKernels, mixture_kernels);
