#include "kernels/algebra.h"

#include "kernels/isa/vector.h"

static double dot(const double *a, const double *b, int count) {
    Vector sums = {0};
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += vector_load(a + i) * vector_load(b + i);
    double sum = vector_sum(sums);
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

const AlgebraKernels KERNELS_HERE(algebra_kernels) = {dot};
