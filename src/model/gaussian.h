/* A normal cloud, and Mahalanobis distances from it on whatever cells a row has. */
#pragma once

#include "model/points.h"

typedef struct {
    int dims;
    double *mean;
    double *covariance; /* dims x dims */
    double *precision;  /* its inverse */
    AffineMap whiten;   /* to independent standard normal coordinates; `outputs` is the rank */
} Gaussian;

bool gaussian_init(Gaussian *gaussian, int dims, Arena *arena);
void gaussian_copy(Gaussian *to, const Gaussian *from);

/* Derives the rest from the mean and the covariance's lower triangle. False if that is singular. */
bool gaussian_factor(Gaussian *gaussian);

/* Likewise for a covariance that may be singular, in the directions whose eigenvalue is above
 * `tolerance` times the largest. False if memory runs out. */
bool gaussian_factor_reduced(Gaussian *gaussian, const AlgebraKernels *kernels, double tolerance);

double gaussian_log_determinant(const Gaussian *gaussian);

/* One row against a cloud, with some of its cells set free to take their expected values: those
 * that are missing, and those under suspicion. */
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

bool residual_init(Residual *residual, int dims, const AlgebraKernels *kernels, Arena *arena);

/* Starts on point i, with its missing cells freed. Returns what that takes off its distance. */
double residual_start(Residual *residual, const Gaussian *gaussian, const Points *points, int i);

/* Frees cell j too; returns what that takes off the distance. */
double residual_free_cell(Residual *residual, int j);

/* Moves the freed cells of `offset` to their expected values. Only once after each start. */
void residual_settle(Residual *residual);

/* Adds the freed cells' covariance, given the others, to the lower triangle of `sums`. */
void residual_add_uncertainty(Residual *residual, double *sums);

/* Each point's squared distance. `d2` has room for whole tiles. */
void gaussian_distances(const Gaussian *gaussian, const Points *points, Residual *residual,
                        double *d2);
