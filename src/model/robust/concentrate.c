#include "model/robust/concentrate.h"

#include <string.h>

#include "model/robust/reweight.h"

enum { TRIAL_STEPS = 2, FINAL_STEPS = 2, MOST_EM_STEPS = 25, POWER_STEPS = 8 };

/* All but the wildest points, whose pull would drown a group that is merely shifted. */
static const double TAME_SHARE = 0.9;
/* Five standard errors of a skewness, times the root of the count. */
static const double CLEAR_SKEW = 12;
/* EM has settled when a step shrinks the average direction's variance by less than this share. */
static const double EM_SETTLED = 0.02;

typedef struct {
    Estimator *estimator;
    Fit *fit;
    double *best; /* each point's remoteness from the tightest cloud so far */
    double best_volume;
    double *from_medians, *start, *rival; /* by point */
    Points completed, errors;
    AffineMap direction;
    double *moment; /* by coordinate */
} Search;

static bool take_steps(const Search *search, const double *start, int steps) {
    Fit *fit = search->fit;
    for (int step = 0; step < steps; step++) {
        fit_keep(fit, step == 0 ? start : fit->remoteness, CORE_SHARE);
        if (!fit_update(search->estimator, fit))
            return false;
    }
    return true;
}

/* The log volume of the cloud at the size of its bulk, plus the price of leaving the rest out. The
 * core's own volume would mislead: with many columns, trimming the rim of a cloud that has a
 * shifted group inside it shrinks it more than leaving that group out does. */
static double looseness(Fit *fit) {
    const Local *local = fit->local;
    double share = fit_calibrate(fit);
    double degrees = local->gaussian.dims * local->calibration.degrees_per_cell;
    return gaussian_log_determinant(&local->gaussian) + degrees * local->calibration.centre -
           2 * log(share);
}

static bool try_start(Search *search, const double *start) {
    Fit *fit = search->fit;
    if (!take_steps(search, start, TRIAL_STEPS))
        return false;
    double volume = looseness(fit);
    if (volume < search->best_volume) {
        search->best_volume = volume;
        memcpy(search->best, fit->remoteness, (size_t)fit->points.count * sizeof(double));
    }
    return true;
}

static double skewness(const Fit *fit, const double *along) {
    double squares = 0, cubes = 0;
    for (int i = 0; i < fit->points.count; i++) {
        double t = fit->member[i] ? along[i] : 0;
        squares += t * t;
        cubes += t * t * t;
    }
    return squares > 0 ? cubes / squares * sqrt(fit->local->fitted_rows / squares) : 0;
}

/* Replaces a weight for each point by its place along the direction in which the weight lies. */
static void project_towards(Search *search, double *weights) {
    const Fit *fit = search->fit;
    const Gaussian *gaussian = &fit->local->gaussian;
    const AlgebraKernels *kernels = search->estimator->kernels;
    int dims = gaussian->dims, count = fit->points.count;
    double total = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = fit->member[i] ? weights[i] : 0;
        total += weights[i];
    }
    for (int j = 0; j < dims; j++)
        search->moment[j] = kernels->dot(points_column(&search->completed, j), weights, count) -
                            total * gaussian->mean[j];
    double *direction = search->direction.weights;
    for (int j = 0; j < dims; j++)
        direction[j] = kernels->dot(gaussian_precision_row(gaussian, j), search->moment, dims);
    double length = sqrt(kernels->dot(direction, search->moment, dims));
    for (int j = 0; j < dims; j++)
        direction[j] = length > 0 ? direction[j] / length : 0;
    search->direction.bias[0] = -kernels->dot(direction, gaussian->mean, dims);
    kernels->apply(&search->direction, search->completed.z, search->completed.stride, count,
                   fit->scratch, weights);
}

/* Power iteration on the third moment, as in Hyvarinen's FastICA. */
static void climb_skewness(Search *search, double *along) {
    for (int step = 0; step < POWER_STEPS; step++) {
        for (int i = 0; i < search->fit->points.count; i++)
            along[i] *= along[i];
        project_towards(search, along);
    }
}

static const double *most_skewed_errors(const Search *search) {
    const double *best = points_column(&search->errors, 0);
    double most = 0;
    for (int j = 0; j < search->errors.dims; j++) {
        double skew = fabs(skewness(search->fit, points_column(&search->errors, j)));
        if (skew > most) {
            most = skew;
            best = points_column(&search->errors, j);
        }
    }
    return best;
}

/* A large shifted group pulls the cloud over itself, and then no distance shows it. But it leaves
 * the cloud lopsided, so this starts from the points on the other side. Among many columns that
 * direction is hard to find unaided, so a column whose errors are lopsided gives a second start. */
static bool try_lopsided(Search *search) {
    Fit *fit = search->fit;
    if (!fit_errors(search->estimator, fit, &search->completed, &search->errors))
        return false;
    memcpy(search->rival, most_skewed_errors(search), (size_t)fit->points.count * sizeof(double));
    bool one_column =
        fabs(skewness(fit, search->rival)) > CLEAR_SKEW / sqrt(fit->local->fitted_rows);
    for (int i = 0; i < fit->points.count; i++)
        search->start[i] = sqrt(fit->remoteness[i]);
    climb_skewness(search, search->start);
    if (one_column)
        climb_skewness(search, search->rival);
    return try_start(search, search->start) && (!one_column || try_start(search, search->rival));
}

static bool fit_share(const Search *search, const double *remoteness, double share) {
    Fit *fit = search->fit;
    const Gaussian *gaussian = &fit->local->gaussian;
    fit_keep(fit, remoteness, share);
    bool settled = false;
    for (int step = 0; step < MOST_EM_STEPS && !settled; step++) {
        double before = gaussian_log_determinant(gaussian);
        if (!fit_update(search->estimator, fit))
            return false;
        settled = !fit->incomplete ||
                  fabs(before - gaussian_log_determinant(gaussian)) < EM_SETTLED * gaussian->dims;
    }
    return true;
}

static bool run_search(Search *search) {
    Fit *fit = search->fit;
    size_t bytes = (size_t)fit->points.count * sizeof(double);
    if (!fit_measure(search->estimator, fit))
        return false;
    const double *from_medians = memcpy(search->from_medians, fit->remoteness, bytes);
    return fit_share(search, from_medians, 1) && try_lopsided(search) &&
           try_start(search, from_medians) && fit_share(search, search->best, TAME_SHARE) &&
           try_lopsided(search) && take_steps(search, search->best, FINAL_STEPS);
}

bool concentrate(Estimator *estimator, Fit *fit) {
    int dims = fit->points.dims, room = ROUND_UP(fit->points.count, TILE_POINTS);
    Arena arena = {0};
    Search search = {.estimator = estimator,
                     .fit = fit,
                     .best = NEW(&arena, double, room),
                     .best_volume = INFINITY,
                     .start = NEW(&arena, double, room),
                     .rival = NEW(&arena, double, room),
                     .from_medians = NEW(&arena, double, room),
                     .moment = NEW(&arena, double, dims)};
    points_init(&search.completed, dims, room, &arena);
    points_init(&search.errors, dims, room, &arena);
    affine_init(&search.direction, dims, 1, &arena);
    bool ok = arena.failed ? FAIL_MEMORY(estimator->error) : run_search(&search);
    arena_free(&arena);
    return ok;
}
