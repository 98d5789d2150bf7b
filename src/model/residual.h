/* One row against a cloud, with some of its cells set free to take their expected values: those
 * that are missing, and those under suspicion. What is left of the distance is exactly that of
 * the other cells on their own. */
#pragma once

#include "model/gaussian.h"

typedef struct {
    const AlgebraKernels *kernels;
    const Gaussian *gaussian;
    double *offset; /* the row less the mean */
    int *freed;
    int freed_count;
    /* With F the freed cells: the Cholesky factor L of the precision's F x F part, row by row, and
     * L^-1 (precision offset)_F, whose squares are what each cell takes off the distance. */
    double *factor, *relief;
    double *scratch;
} Residual;

/* The entries in the first `rows` rows of a triangle. */
static inline size_t triangle(int rows) {
    return (size_t)rows * (size_t)(rows + 1) / 2;
}

bool residual_init(Residual *residual, int dims, const AlgebraKernels *kernels, Arena *arena);

/* Starts on point i, with its missing cells freed. Returns what that takes off its distance. */
double residual_start(Residual *residual, const Gaussian *gaussian, const Points *points, int i);

/* Frees cell j too; returns what that takes off the distance. */
double residual_free_cell(Residual *residual, int j);

/* Moves the freed cells of `offset` to their expected values. Only once after each start. */
void residual_settle(Residual *residual);

/* Fills in every missing cell with its expected value. Unless `doubt` is NULL, adds those values'
 * covariance, given the other cells, to its lower triangle. */
void residual_fill(Residual *residual, const Gaussian *gaussian, Points *points, double *doubt);

/* Each point's squared distance, on the cells that it has. `d2` has room for whole tiles. */
void residual_distances(Residual *residual, const Gaussian *gaussian, const Points *points,
                        double *d2);

/* Likewise at twice the cost, and also each cell's error from what the others imply, in standard
 * deviations. Fills in the points' missing cells. `errors` has the points' stride. */
void residual_errors(Residual *residual, const Gaussian *gaussian, Points *points,
                     const Points *errors, double *d2);
