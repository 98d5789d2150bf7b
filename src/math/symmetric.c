#include "math/symmetric.h"

#include <math.h>
#include <string.h>

#include "kernels/factor.h"

static void scale(double *x, double factor, int count) {
    for (int i = 0; i < count; i++)
        x[i] *= factor;
}

/* Takes the rows above a panel off its rows. */
static void eliminate_above(const FactorKernels *kernels, double *matrix, int size, int first,
                            int end) {
    size_t n = (size_t)size;
    PanelProduct product = {.sums = matrix + first * n + first,
                            .left = matrix + first,
                            .right = matrix + first,
                            .stride = n,
                            .rows = end - first,
                            .columns = size - first,
                            .depth = first,
                            .sign = -1};
    kernels->add_product(&product);
    for (int i = first; i < end; i++)
        memset(matrix + i * n, 0, (size_t)i * sizeof *matrix);
    product.sums = matrix + first * n;
    product.right = matrix;
    product.columns = first;
    product.lower = true;
    kernels->add_product(&product);
}

static bool eliminate_within(const FactorKernels *kernels, double *matrix, int size, int first,
                             int end) {
    for (int i = first; i < end; i++) {
        double *row = matrix + (size_t)i * size;
        for (int k = first; k < i; k++) {
            const double *above = matrix + (size_t)k * size;
            kernels->add_multiple(row, above, -above[i], k + 1);
            kernels->add_multiple(row + i, above + i, -above[i], size - i);
        }
        double pivot = row[i];
        if (!(pivot > 0))
            return false;
        row[i] = 1;
        scale(row, 1 / sqrt(pivot), size);
    }
    return true;
}

/* The row operations that turn A into its Cholesky factor U, with A = U'U, turn the identity into
 * W. So each row holds W up to the diagonal, and U after it. 2 n^3 / 3 operations. */
bool symmetric_whiten(double *matrix, int size) {
    const FactorKernels *kernels = KERNELS_FOR(factor_kernels, isa_detect());
    symmetric_mirror(matrix, size);
    bool definite = true;
    for (int first = 0; definite && first < size; first += PANEL_ROWS) {
        int end = MIN(first + PANEL_ROWS, size);
        eliminate_above(kernels, matrix, size, first, end);
        definite = eliminate_within(kernels, matrix, size, first, end);
    }
    for (size_t n = (size_t)size, j = 0; j < n; j++)
        memset(matrix + j * n + j + 1, 0, (n - j - 1) * sizeof *matrix);
    return definite;
}

/* A row of W'W needs no row of W above it, so it can take its place. n^3 / 3 operations. */
void symmetric_invert_whitened(double *matrix, int size) {
    const FactorKernels *kernels = KERNELS_FOR(factor_kernels, isa_detect());
    size_t n = (size_t)size;
    for (int first = 0; first < size; first += PANEL_ROWS) {
        int end = MIN(first + PANEL_ROWS, size);
        for (int i = first; i < end; i++) {
            double *row = matrix + i * n;
            scale(row, row[i], i + 1);
            for (int k = i + 1; k < end; k++)
                kernels->add_multiple(row, matrix + k * n, matrix[k * n + i], i + 1);
        }
        if (end < size)
            kernels->add_product(&(PanelProduct){.sums = matrix + first * n,
                                                 .left = matrix + end * n + first,
                                                 .right = matrix + end * n,
                                                 .stride = n,
                                                 .rows = end - first,
                                                 .columns = end,
                                                 .depth = size - end,
                                                 .sign = 1});
    }
    symmetric_mirror(matrix, size);
}

void symmetric_mirror(double *matrix, int size) {
    enum { BAND = 8 }; /* rows, which fill a cache line when they become columns */
    for (size_t n = (size_t)size, first = 0; first < n; first += BAND)
        for (size_t k = 0, end = MIN(first + BAND, n); k < end; k++)
            for (size_t j = MAX(first, k + 1); j < end; j++)
                matrix[k * n + j] = matrix[j * n + k];
}
