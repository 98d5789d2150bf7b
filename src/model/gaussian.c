#include "model/gaussian.h"

#include <string.h>

#include "math/symmetric.h"

/* Keeps a pivot positive where a reduced precision says nothing about a cell. */
static const double LEAST_PIVOT = 1e-13;

static size_t cells_of(const Gaussian *gaussian) {
    return (size_t)gaussian->dims * (size_t)gaussian->dims;
}

bool gaussian_init(Gaussian *gaussian, int dims, Arena *arena) {
    gaussian->dims = dims;
    gaussian->mean = NEW(arena, double, dims);
    gaussian->covariance = NEW(arena, double, cells_of(gaussian));
    gaussian->precision = NEW(arena, double, cells_of(gaussian));
    return affine_init(&gaussian->whiten, dims, dims, arena);
}

void gaussian_copy(Gaussian *to, const Gaussian *from) {
    size_t vector = (size_t)from->dims * sizeof(double), matrix = cells_of(from) * sizeof(double);
    memcpy(to->mean, from->mean, vector);
    memcpy(to->covariance, from->covariance, matrix);
    memcpy(to->precision, from->precision, matrix);
    memcpy(to->whiten.weights, from->whiten.weights, matrix);
    memcpy(to->whiten.bias, from->whiten.bias, vector);
    to->whiten.outputs = from->whiten.outputs;
    to->whiten.triangular = from->whiten.triangular;
}

static void centre_whitening(Gaussian *gaussian) {
    const double *weight = gaussian->whiten.weights;
    for (int j = 0; j < gaussian->dims; j++) {
        double sum = 0;
        for (int k = 0; k < gaussian->dims; k++)
            sum += *weight++ * gaussian->mean[k];
        gaussian->whiten.bias[j] = -sum;
    }
}

bool gaussian_factor(Gaussian *gaussian) {
    size_t bytes = cells_of(gaussian) * sizeof(double);
    symmetric_mirror(gaussian->covariance, gaussian->dims);
    memcpy(gaussian->whiten.weights, gaussian->covariance, bytes);
    if (!symmetric_whiten(gaussian->whiten.weights, gaussian->dims))
        return false;
    gaussian->whiten.triangular = true;
    centre_whitening(gaussian);
    memcpy(gaussian->precision, gaussian->whiten.weights, bytes);
    symmetric_invert_whitened(gaussian->precision, gaussian->dims);
    return true;
}

bool gaussian_factor_reduced(Gaussian *gaussian, const AlgebraKernels *kernels, double tolerance) {
    int dims = gaussian->dims, rank = 0;
    Arena arena = {0};
    symmetric_mirror(gaussian->covariance, dims);
    double *vectors = arena_copy(&arena, gaussian->covariance, cells_of(gaussian), sizeof(double));
    double *values = NEW(&arena, double, dims);
    Points directions; /* the rows of the whitening, as points whose scatter is the precision */
    bool ok =
        points_init(&directions, dims, dims, &arena) && symmetric_eigen(vectors, dims, values);
    for (int e = dims - 1; ok && e >= 0 && values[e] > tolerance * values[dims - 1]; e--, rank++)
        for (int k = 0; k < dims; k++)
            gaussian->whiten.weights[(size_t)rank * dims + k] =
                points_column(&directions, k)[rank] =
                    vectors[(size_t)e * dims + k] / sqrt(values[e]);
    if (ok) {
        gaussian->whiten.outputs = rank;
        centre_whitening(gaussian);
        kernels->scatter(directions.z, directions.stride, rank, dims, gaussian->precision);
        symmetric_mirror(gaussian->precision, dims);
    }
    arena_free(&arena);
    return ok;
}

double gaussian_log_determinant(const Gaussian *gaussian) {
    double sum = 0;
    for (size_t dims = (size_t)gaussian->dims, j = 0; j < dims; j++)
        sum -= 2 * log(gaussian->whiten.weights[j * dims + j]);
    return sum;
}

static size_t triangle(int rows) {
    return (size_t)rows * (size_t)(rows + 1) / 2;
}

bool residual_init(Residual *residual, int dims, const AlgebraKernels *kernels, Arena *arena) {
    *residual = (Residual){.kernels = kernels,
                           .offset = NEW(arena, double, dims),
                           .freed = NEW(arena, int, dims),
                           .factor = NEW(arena, double, triangle(dims)),
                           .relief = NEW(arena, double, dims),
                           .scratch = NEW(arena, double, dims)};
    return !arena->failed;
}

double residual_start(Residual *residual, const Gaussian *gaussian, const Points *points, int i) {
    residual->gaussian = gaussian;
    residual->freed_count = 0;
    int absent = 0;
    for (int j = 0; j < points->dims; j++) {
        double z = points_column(points, j)[i];
        residual->offset[j] = z - gaussian->mean[j];
        residual->freed[absent] = j;
        absent += is_absent(z);
    }
    double relief = 0;
    for (int k = 0; k < absent; k++)
        relief += residual_free_cell(residual, residual->freed[k]);
    return relief;
}

double residual_free_cell(Residual *residual, int j) {
    int dims = residual->gaussian->dims, n = residual->freed_count++;
    const double *precision = residual->gaussian->precision + (size_t)j * dims;
    double *row = residual->factor + triangle(n);
    double pivot = precision[j], pull = residual->kernels->dot(precision, residual->offset, dims);
    for (int k = 0; k < n; k++) {
        const double *earlier = residual->factor + triangle(k);
        double entry = precision[residual->freed[k]];
        for (int m = 0; m < k; m++)
            entry -= row[m] * earlier[m];
        row[k] = entry / earlier[k];
        pivot -= row[k] * row[k];
        pull -= row[k] * residual->relief[k];
    }
    residual->freed[n] = j;
    row[n] = sqrt(fmax(pivot, LEAST_PIVOT * (1 + precision[j])));
    residual->relief[n] = pull / row[n];
    return residual->relief[n] * residual->relief[n];
}

/* Solves L' x = b in place, for the first `count` freed cells. */
static void solve_transposed(const Residual *residual, double *x, int count) {
    for (int k = count - 1; k >= 0; k--) {
        const double *row = residual->factor + triangle(k);
        x[k] /= row[k];
        for (int m = 0; m < k; m++)
            x[m] -= row[m] * x[k];
    }
}

void residual_settle(Residual *residual) {
    double *move = residual->scratch;
    memcpy(move, residual->relief, (size_t)residual->freed_count * sizeof *move);
    solve_transposed(residual, move, residual->freed_count);
    for (int k = 0; k < residual->freed_count; k++)
        residual->offset[residual->freed[k]] -= move[k];
}

void residual_add_uncertainty(Residual *residual, double *sums) {
    /* (L L')^-1 is the sum of the outer products of the columns of L'^-1. */
    double *column = residual->scratch;
    for (int n = 1; n <= residual->freed_count; n++) {
        memset(column, 0, (size_t)n * sizeof *column);
        column[n - 1] = 1;
        solve_transposed(residual, column, n);
        for (int a = 0; a < n; a++) {
            double *row = sums + (size_t)residual->freed[a] * residual->gaussian->dims;
            for (int b = 0; b <= a; b++)
                row[residual->freed[b]] += column[a] * column[b];
        }
    }
}

void gaussian_distances(const Gaussian *gaussian, const Points *points, Residual *residual,
                        double *d2) {
    residual->kernels->apply(&gaussian->whiten, points->z, points->stride, points->count, d2, NULL);
    for (int i = 0; i < points->count; i++)
        if (points->absent[i] > 0)
            d2[i] = fmax(d2[i] - residual_start(residual, gaussian, points, i), 0);
}
