#include "model/robust/robust.h"

#include <string.h>

#include "model/robust/concentrate.h"
#include "model/robust/follow.h"
#include "model/robust/margins.h"
#include "model/robust/reweight.h"
#include "model/robust/widen.h"

enum {
    SEARCH_POINTS = 4096, /* enough to find the cloud; all the points then refine it */
    SEARCH_POINTS_PER_COLUMN = 6,

    REFINING_ROUNDS = 2
};

/* The least gain in log likelihood for each row that is worth a bend. */
static const double BEND_GAIN = 0.02;
/* A column that the others explain to this share is left alone. If it had a twin, both would bend
 * alike and still agree, while any sum that they are part of came apart. */
static const double STRAIGHT = 1e-4;

/* The share of rows beyond the bulk that calls for a second round of widening. */
static const double MANY_BEYOND = 0.1;

typedef struct {
    Estimator *estimator;
    const double *steps;
    Local *local;
    Fit all, search;
    const int *searched; /* the places of the second's points among the first's */
    double *origin;
    double *plain, *bent; /* each coordinate's log likelihood given the others */
    Arena arena;
} Robust;

/* Fits the search points from scratch. Unless NULL, `bends` is set to those that they call for. */
static bool search_core(Robust *robust, Bend *bends) {
    Fit *fit = &robust->search;
    margins_measure(&fit->points, robust->steps, robust->local, bends, fit->scratch);
    memcpy(robust->origin, robust->local->gaussian.mean, (size_t)fit->points.dims * sizeof(double));
    memset(fit->member, 0, (size_t)fit->points.count * sizeof(bool));
    return concentrate(robust->estimator, fit) && reweight(robust->estimator, fit);
}

static bool any_bend(const Bend *bends, int dims) {
    for (int j = 0; j < dims; j++)
        if (bends[j].rate != 0)
            return true;
    return false;
}

/* The points are the caller's, so this bends a copy. */
static bool bend_fit(Robust *robust, Fit *fit, const Bend *bends) {
    Points plain = fit->points;
    if (!points_copy(&plain, &fit->points, &robust->arena))
        return FAIL_MEMORY(robust->estimator->error);
    bend_points(bends, &fit->points);
    return true;
}

static bool own_likelihoods(Robust *robust, double *likelihoods) {
    Gaussian *gaussian = &robust->local->gaussian;
    if (!fit_update(robust->estimator, &robust->search))
        return false;
    gaussian_invert(gaussian);
    for (int j = 0; j < gaussian->dims; j++)
        likelihoods[j] = -log(gaussian_own_variance(gaussian, j)) / 2;
    return true;
}

static double mean_log_slope(const Fit *fit, int j, Bend bend) {
    const double *z = points_column(&fit->points, j);
    double sum = 0, count = 0;
    for (int i = 0; i < fit->points.count; i++) {
        if (fit->member[i] && !is_absent(z[i])) {
            sum += bend_log_slope(bend, z[i]);
            count++;
        }
    }
    return sum / fmax(count, 1);
}

/* A skewed column may still be a straight line of others, which a bend would spoil. So a bend is
 * kept only where it makes the column easier to predict. */
static bool drop_unhelpful(Robust *robust, Bend *bends) {
    Fit *fit = &robust->search;
    Points plain = fit->points;
    fit_calibrate(fit);
    for (int i = 0; i < plain.count; i++)
        fit->member[i] = fit->member[i] || fit_score(fit, i) < LEAST_LIMIT;
    if (!own_likelihoods(robust, robust->plain))
        return false;
    const Gaussian *gaussian = &robust->local->gaussian;
    for (int j = 0; j < plain.dims; j++)
        if (gaussian_own_variance(gaussian, j) < STRAIGHT * gaussian_variance(gaussian, j))
            bends[j] = (Bend){0};
    if (!bend_fit(robust, fit, bends) || !own_likelihoods(robust, robust->bent))
        return false;
    fit->points = plain;
    for (int j = 0; j < plain.dims; j++)
        if (bends[j].rate != 0 &&
            robust->bent[j] + mean_log_slope(fit, j, bends[j]) < robust->plain[j] + BEND_GAIN)
            bends[j] = (Bend){0};
    return true;
}

static bool search_straightened(Robust *robust, Bend *bends) {
    int dims = robust->all.points.dims;
    if (!search_core(robust, bends))
        return false;
    if (!any_bend(bends, dims))
        return true;
    Fit *fit = &robust->search;
    bool *core = arena_copy(&robust->arena, fit->member, (size_t)fit->points.count, sizeof *core);
    if (!(core ? drop_unhelpful(robust, bends) : FAIL_MEMORY(robust->estimator->error)))
        return false;
    if (!any_bend(bends, dims)) {
        fit->member = core;
        return fit_update(robust->estimator, fit);
    }
    robust->local->bends = bends;
    return bend_fit(robust, &robust->all, bends) && bend_fit(robust, fit, bends) &&
           search_core(robust, NULL);
}

static bool refine_on_all(Robust *robust) {
    Estimator *estimator = robust->estimator;
    Fit *fit = &robust->all;
    for (int i = 0; i < robust->search.points.count; i++)
        fit->member[robust->searched[i]] = robust->search.member[i];
    if (!fit_measure(estimator, fit))
        return false;
    for (int round = 0; round < REFINING_ROUNDS; round++)
        if (!(estimator->in_order ? follow_once(estimator, fit) : reweight(estimator, fit)))
            return false;
    fit_calibrate(fit);
    return true;
}

static double share_beyond_bulk(Fit *fit) {
    int beyond = 0;
    fit_calibrate(fit);
    for (int i = 0; i < fit->points.count; i++)
        beyond += fit_score(fit, i) > LEAST_LIMIT;
    return (double)beyond / fit->points.count;
}

/* A sharp peak with broad shoulders leaves a great many rows just beyond the bulk, and a second
 * round of widening takes them in. Rows that stand apart gain nothing from it, and stay out. */
static bool widen(Robust *robust) {
    Estimator *estimator = robust->estimator;
    Fit *fit = &robust->search;
    if (share_beyond_bulk(fit) > MANY_BEYOND &&
        !(widen_long_tails(estimator, fit) && reweight(estimator, fit)))
        return false;
    return widen_long_tails(estimator, fit);
}

static bool run_fit(Robust *robust, Bend *bends) {
    Estimator *estimator = robust->estimator;
    return search_straightened(robust, bends) &&
           (!estimator->in_order || follow_fully(estimator, &robust->search)) && widen(robust) &&
           refine_on_all(robust);
}

bool robust_fit(Estimator *estimator, const Points *points, const double *steps, Local *local,
                bool *fitted, Arena *arena) {
    int dims = points->dims;
    Bend *bends = NEW(arena, Bend, dims);
    *local = (Local){.floors = NEW(arena, double, dims)};
    gaussian_init(&local->gaussian, dims, arena);

    Robust robust = {.estimator = estimator, .steps = steps, .local = local};
    Points few;
    robust.searched = points_thin(points, MAX(SEARCH_POINTS, SEARCH_POINTS_PER_COLUMN * dims), &few,
                                  &robust.arena);
    robust.origin = NEW(&robust.arena, double, dims);
    robust.plain = NEW(&robust.arena, double, dims);
    robust.bent = NEW(&robust.arena, double, dims);
    bool ok = !arena->failed && !robust.arena.failed &&
              fit_init(&robust.all, *points, robust.origin, local, &robust.arena) &&
              fit_init(&robust.search, few, robust.origin, local, &robust.arena);
    ok = ok ? run_fit(&robust, bends) : FAIL_MEMORY(estimator->error);
    if (ok)
        memcpy(fitted, robust.all.member, (size_t)points->count * sizeof(bool));
    arena_free(&robust.arena);
    return ok;
}
