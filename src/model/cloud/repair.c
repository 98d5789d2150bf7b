#include "model/cloud/repair.h"

#include <string.h>

/* A reading of 1e30 leaves this share of its distance behind as rounding error. */
static const double CANCELLATION = 1e-9;
/* Followers that agree take at most about 1 each off a distance; this allows for chance. */
static const double AGREEMENT_EACH = 2, AGREEMENT_SLACK = 15;

/* Of a row's score, what may be left once it is mended. */
static const double MENDED_SHARE = 0.4;

bool repair_init(Repair *repair, int dims, const AlgebraKernels *kernels, Arena *arena) {
    *repair = (Repair){.pull = NEW(arena, double, dims),
                       .pivot = NEW(arena, double, dims),
                       .sweeps = NEW(arena, double, (size_t)dims *dims)};
    return residual_init(&repair->residual, dims, kernels, arena);
}

/* Takes the n-th freed cell out of the pulls and pivots: one step of Cholesky's elimination. */
static void sweep(Repair *repair, int n) {
    const Residual *residual = &repair->residual;
    size_t dims = (size_t)residual->gaussian->dims;
    const double *factor = residual->factor + triangle(n);
    double *restrict column = repair->sweeps + (size_t)n * dims;
    memcpy(column, gaussian_precision_row(residual->gaussian, residual->freed[n]),
           dims * sizeof *column);
    for (size_t k = 0; k < (size_t)n; k++)
        for (size_t j = 0; j < dims; j++)
            column[j] -= factor[k] * repair->sweeps[k * dims + j];
    double scale = 1 / factor[n], relief = residual->relief[n];
    for (size_t j = 0; j < dims; j++) {
        column[j] *= scale;
        repair->pull[j] -= column[j] * relief;
        repair->pivot[j] -= column[j] * column[j];
    }
    repair->pivot[residual->freed[n]] = 0;
    repair->d2 -= relief * relief;
}

void repair_start(Repair *repair, const Local *local, const Points *points, int i) {
    Residual *residual = &repair->residual;
    const Gaussian *gaussian = &local->gaussian;
    repair->local = local;
    residual_start(residual, gaussian, points, i);
    for (int j = 0; j < gaussian->dims; j++) {
        const double *precision = gaussian_precision_row(gaussian, j);
        repair->pull[j] = residual->kernels->dot(precision, residual->offset, gaussian->dims);
        repair->pivot[j] = precision[j];
    }
    repair->d2 = residual->kernels->dot(repair->pull, residual->offset, gaussian->dims);
    for (int n = 0; n < residual->freed_count; n++)
        sweep(repair, n);
    repair->first_d2 = repair->d2;
}

void repair_free_cell(Repair *repair, int j) {
    residual_free_cell(&repair->residual, j);
    sweep(repair, repair->residual.freed_count - 1);
}

int repair_best(const Repair *repair) {
    int best = NONE;
    double most = -1;
    for (int j = 0; j < repair->local->gaussian.dims; j++) {
        double relief = repair_relief(repair, j);
        if (repair->pivot[j] > 0 && relief > most) {
            most = relief;
            best = j;
        }
    }
    return best;
}

double repair_score(const Repair *repair, double relief, int freed) {
    int cells = repair->local->gaussian.whiten.outputs - repair->residual.freed_count - freed;
    double left = repair->d2 - relief - CANCELLATION * repair->first_d2;
    return calibration_score(&repair->local->calibration, left, MAX(cells, 0));
}

double repair_target(const Repair *repair, double limit) {
    return fmin(limit, repair_score(repair, 0, 0) * MENDED_SHARE);
}

void repair_free_followers(Repair *repair, const int *followers, int count, const Points *points,
                           int i) {
    for (int k = 0; k < count; k++)
        if (repair->pivot[followers[k]] > 0)
            repair_free_cell(repair, followers[k]);
    double allowed = AGREEMENT_EACH * count + AGREEMENT_SLACK + CANCELLATION * repair->first_d2;
    if (repair->first_d2 - repair->d2 > allowed)
        repair_start(repair, repair->local, points, i);
}

bool repair_until(Repair *repair, double limit, int most) {
    for (int freed = 0; repair_score(repair, 0, 0) >= limit; freed++) {
        int best = freed < most ? repair_best(repair) : NONE;
        if (best == NONE)
            return false;
        repair_free_cell(repair, best);
    }
    return true;
}
