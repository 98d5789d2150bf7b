#include "math/symmetric.h"

#include <string.h>

#include "math/blas_threads.h"

/* LAPACK is column-major, so our lower triangle is its upper one. Fortran passes the length of
 * each text argument after the others. */
void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);
void dtrtri_(const char *, const char *, const int *, double *, const int *, int *, size_t, size_t);
void dlauum_(const char *, const int *, double *, const int *, int *, size_t);
void dsyevd_(const char *, const char *, const int *, double *, const int *, double *, double *,
             const int *, int *, const int *, int *, size_t, size_t);

bool symmetric_whiten(double *matrix, int size) {
    int info = 0, lead = MAX(size, 1);
    blas_threads_hold();
    dpotrf_("U", &size, matrix, &lead, &info, 1);
    if (info == 0)
        dtrtri_("U", "N", &size, matrix, &lead, &info, 1, 1);
    blas_threads_release();
    for (size_t n = (size_t)size, j = 0; j < n; j++)
        memset(matrix + j * n + j + 1, 0, (n - j - 1) * sizeof *matrix);
    return info == 0;
}

void symmetric_invert_whitened(double *matrix, int size) {
    int info = 0, lead = MAX(size, 1);
    blas_threads_hold();
    dlauum_("U", &size, matrix, &lead, &info, 1);
    blas_threads_release();
    symmetric_mirror(matrix, size);
}

bool symmetric_eigen(double *matrix, int size, double *values) {
    Arena arena = {0};
    int info = 1, lead = MAX(size, 1);
    int work_size = 1 + 6 * size + 2 * size * size, index_size = 3 + 5 * size;
    double *work = NEW(&arena, double, work_size);
    int *index = NEW(&arena, int, index_size);
    blas_threads_hold();
    if (!arena.failed)
        dsyevd_("V", "U", &size, matrix, &lead, values, work, &work_size, index, &index_size, &info,
                1, 1);
    blas_threads_release();
    arena_free(&arena);
    return info == 0;
}

void symmetric_mirror(double *matrix, int size) {
    for (size_t n = (size_t)size, j = 0; j < n; j++)
        for (size_t k = 0; k < j; k++)
            matrix[k * n + j] = matrix[j * n + k];
}
