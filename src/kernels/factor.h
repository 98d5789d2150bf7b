/* The row operations that factorisations are made of. Each cell's sum is taken in one fixed order,
 * and without fused multiplication, so every instruction set gives the same bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "kernels/dispatch.h"

enum { PANEL_ROWS = 48 };

/* sums += sign * left' right. All three are row-major blocks whose rows are `stride` apart. */
typedef struct {
    double *sums;               /* rows by columns, with at most PANEL_ROWS rows */
    const double *left, *right; /* depth by rows, and depth by columns */
    size_t stride;
    int rows, columns, depth;
    double sign;
    bool lower; /* what `right` has above its diagonal counts as zero */
} PanelProduct;

typedef struct {
    void (*add_product)(const PanelProduct *product);

    /* y += factor * x, which BLAS calls axpy. */
    void (*add_multiple)(double *y, const double *x, double factor, int count);

    /* A Givens rotation: (x, y) becomes (c x + s y, c y - s x). */
    void (*rotate)(double *x, double *y, double c, double s, int count);
} FactorKernels;

KERNELS_DECLARE(FactorKernels, factor_kernels);
