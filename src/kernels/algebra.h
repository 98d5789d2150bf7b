/* The arithmetic that distances and fits spend their time in. */
#pragma once

#include "kernels/dispatch.h"

typedef struct {
    double (*dot)(const double *a, const double *b, int count);
} AlgebraKernels;

KERNELS_DECLARE(AlgebraKernels, algebra_kernels);
