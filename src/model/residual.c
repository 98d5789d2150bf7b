#include "model/residual.h"

#include <string.h>

/* Keeps a pivot positive where a reduced precision says nothing about a cell. */
static const double LEAST_PIVOT = 1e-13;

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
    const double *precision = gaussian_precision_row(residual->gaussian, j);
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

static void add_doubt(Residual *residual, double *sums) {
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

void residual_fill(Residual *residual, const Gaussian *gaussian, Points *points, double *doubt) {
    for (int i = 0; i < points->count; i++) {
        if (points->absent[i] == 0)
            continue;
        residual_start(residual, gaussian, points, i);
        residual_settle(residual);
        for (int k = 0; k < residual->freed_count; k++) {
            int j = residual->freed[k];
            points_column(points, j)[i] = gaussian->mean[j] + residual->offset[j];
        }
        if (doubt)
            add_doubt(residual, doubt);
    }
}

void residual_distances(Residual *residual, const Gaussian *gaussian, const Points *points,
                        double *d2) {
    residual->kernels->apply(&gaussian->whiten, points->z, points->stride, points->count, d2, NULL);
    for (int i = 0; i < points->count; i++)
        if (points->absent[i] > 0)
            d2[i] = fmax(d2[i] - residual_start(residual, gaussian, points, i), 0);
}

void residual_errors(Residual *residual, const Gaussian *gaussian, Points *points,
                     const Points *errors, double *d2) {
    residual_fill(residual, gaussian, points, NULL);
    residual->kernels->apply(&gaussian->pull, points->z, points->stride, points->count, d2,
                             errors->z);
    memset(d2, 0, (size_t)points->count * sizeof *d2);
    for (int j = 0; j < points->dims; j++)
        residual->kernels->weigh(points_column(points, j), gaussian->mean[j],
                                 sqrt(gaussian_own_variance(gaussian, j)), points->count,
                                 points_column(errors, j), d2);
}
