/* Factorisations of symmetric matrices, which are row-major and given by their lower triangle. */
#pragma once

#include "base/arena.h"

/* Replaces A by the lower triangular W with W A W' = I, and clears the upper triangle.
 * False if A is not positive definite. */
bool symmetric_whiten(double *matrix, int size);

/* Replaces such a W by all of W'W, which is the inverse of A. */
void symmetric_invert_whitened(double *matrix, int size);

/* Replaces A by its eigenvectors, one in each row, in ascending order of `values`.
 * False if memory runs out or the iteration fails. */
bool symmetric_eigen(double *matrix, int size, double *values);

/* Copies the lower triangle to the upper. */
void symmetric_mirror(double *matrix, int size);
