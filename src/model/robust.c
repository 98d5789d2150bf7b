#include "model/robust.h"

#include <string.h>

#include "math/sort.h"
#include "model/concentrate.h"
#include "model/margins.h"

enum {
    SEARCH_ROWS = 4096, /* enough to find the core; all the rows then refine it */
    SEARCH_ROWS_PER_COLUMN = 6,
    CALIBRATION_ROWS = 16384,
    REWEIGHTINGS = 2,
    TAIL_PARTS = 4,
    FEWEST_FOR_TAILS = 1000
};

/* Rows are taken back into the fit up to the normal model's 99% point. */
static const double ORDINARY_SCORE = 2.33;
/* The least gain in log likelihood for each row that is worth a bend. */
static const double BEND_GAIN = 0.02;
/* 1% of normal errors are larger than this; a column's must be clearly more to count as heavy. */
static const double NORMAL_TAIL = 2.576, HEAVY_TAIL = 1.15;

typedef struct {
    Estimator *estimator;
    Local *local;
    Fit all, search; /* the second has every `step`-th point of the first */
    int step;
    double *origin, *scratch;
    Arena arena;
} Robust;

static double spare_rows(const Local *local) {
    int dims = local->gaussian.dims;
    return fmax(local->fitted_rows - dims, dims / 2.0 + 2); /* shrinkage steadies a wide fit */
}

/* Needs the precision. A direction that holds only its floor adds nothing to a distance. */
static double degrees_per_cell(const Local *local) {
    double granted = 0;
    for (int j = 0; j < local->gaussian.dims; j++)
        granted += local->floors[j] / gaussian_own_variance(&local->gaussian, j);
    return 1 - granted / local->gaussian.dims;
}

static void calibrate(const Robust *robust, const Fit *fit) {
    Local *local = robust->local;
    if (!fit->incomplete)
        gaussian_invert(&local->gaussian);
    local->calibration.degrees_per_cell = degrees_per_cell(local);
    Evidence evidence = {fit->scratch, robust->scratch, .spare_rows = spare_rows(local)};
    for (int i = 0; i < fit->points.count; i += CEIL_DIV(fit->points.count, CALIBRATION_ROWS) | 1) {
        evidence.log_ratios[evidence.count++] =
            calibration_log_ratio(&local->calibration, fit->d2[i], fit_cells(fit, i));
        evidence.mean_cells += fit_cells(fit, i);
    }
    evidence.mean_cells /= evidence.count;
    calibration_measure(&local->calibration, &evidence, CORE_SHARE);
}

static bool reweight(const Robust *robust, Fit *fit) {
    const Local *local = robust->local;
    double spare = spare_rows(local);
    calibrate(robust, fit);
    fit_keep(fit, fit->remoteness, CORE_SHARE);
    for (int i = 0; i < fit->points.count; i++)
        fit->member[i] =
            fit->member[i] || calibration_ideal_score(&local->calibration, fit->d2[i],
                                                      fit_cells(fit, i), spare) < ORDINARY_SCORE;
    return fit_update(robust->estimator, fit);
}

static bool in_bulk(const Fit *fit, int i) {
    return calibration_score(&fit->local->calibration, fit->d2[i], fit_cells(fit, i)) < LEAST_LIMIT;
}

/* Fits the search rows from scratch. Sets `bends` to those that their margins call for. */
static bool search_core(Robust *robust, Bend *bends, bool *any_bend, const double *steps) {
    Fit *fit = &robust->search;
    *any_bend = margins_measure(&fit->points, steps, robust->local, bends, robust->scratch);
    memcpy(robust->origin, robust->local->gaussian.mean, (size_t)fit->points.dims * sizeof(double));
    memset(fit->member, 0, (size_t)fit->points.count * sizeof(bool));
    return concentrate(robust->estimator, fit) && reweight(robust, fit);
}

/* Points that are bent in place must first be the fit's own. */
static bool bend_copy(Robust *robust, Fit *fit, const Points *points, const Bend *bends) {
    if (!points_copy(points, &fit->points, &robust->arena))
        return FAIL_MEMORY(robust->estimator->error);
    bend_points(bends, &fit->points);
    return true;
}

/* Fits the members, and gives each coordinate's log likelihood given the others. */
static bool own_likelihoods(const Robust *robust, Fit *fit, const Points *unbent, const Bend *bends,
                            double *likelihoods) {
    if (!fit_update(robust->estimator, fit))
        return false;
    gaussian_invert(&robust->local->gaussian);
    for (int j = 0; j < unbent->dims; j++) {
        double slopes = 0, count = 0;
        for (int i = 0; bends && bends[j].rate != 0 && i < unbent->count; i++) {
            double z = points_column(unbent, j)[i];
            if (fit->member[i] && !is_absent(z)) {
                slopes += bend_log_slope(bends[j], z);
                count++;
            }
        }
        likelihoods[j] =
            slopes / fmax(count, 1) - log(gaussian_own_variance(&robust->local->gaussian, j)) / 2;
    }
    return true;
}

/* A skewed column may still be a straight line of others, which a bend would spoil. So a bend is
 * kept only where it makes the column easier to predict. */
static bool keep_helpful_bends(Robust *robust, Bend *bends, bool *any_bend) {
    Fit *fit = &robust->search;
    Points unbent = fit->points;
    double *before = NEW(&robust->arena, double, unbent.dims);
    double *after = NEW(&robust->arena, double, unbent.dims);
    if (robust->arena.failed)
        return FAIL_MEMORY(robust->estimator->error);
    calibrate(robust, fit);
    for (int i = 0; i < unbent.count; i++)
        fit->member[i] = fit->member[i] || in_bulk(fit, i);
    if (!own_likelihoods(robust, fit, &unbent, NULL, before) ||
        !bend_copy(robust, fit, &unbent, bends) ||
        !own_likelihoods(robust, fit, &unbent, bends, after))
        return false;
    fit->points = unbent;
    *any_bend = false;
    for (int j = 0; j < unbent.dims; j++) {
        if (after[j] < before[j] + BEND_GAIN)
            bends[j] = (Bend){0};
        *any_bend |= bends[j].rate != 0;
    }
    return true;
}

/* The size that 1% of a coordinate's errors pass in most parts of the table: an event is not a
 * habit of the column. */
static double usual_tail(const Fit *fit, const double *errors, int j, double *scratch) {
    double tails[TAIL_PARTS] = {0};
    for (int part = 0, i = 0; part < TAIL_PARTS; part++) {
        int count = 0;
        for (; i < fit->points.count * (part + 1) / TAIL_PARTS; i++) {
            scratch[count] = fabs(errors[i]);
            count += fit->member[i] && !is_absent(points_column(&fit->points, j)[i]);
        }
        if (count > 0)
            tails[part] = select_rank(scratch, count, count * 99 / 100);
    }
    return select_rank(tails, TAIL_PARTS, (TAIL_PARTS - 1) / 2);
}

/* Heavy-tailed noise, a curved relation and a held value all show as errors with a long tail in
 * one column. Such a column's floor is raised, so that the rest keep their sensitivity. */
static bool widen_heavy_tails(Robust *robust) {
    Fit *fit = &robust->search;
    Local *local = robust->local;
    int count = fit->points.count;
    if (count < FEWEST_FOR_TAILS)
        return true;
    Points completed, errors;
    points_init(&completed, fit->points.dims, count, &robust->arena);
    points_init(&errors, fit->points.dims, count, &robust->arena);
    bool *members = arena_copy(&robust->arena, fit->member, (size_t)count, sizeof(bool));
    if (robust->arena.failed)
        return FAIL_MEMORY(robust->estimator->error);
    calibrate(robust, fit);
    if (!fit_errors(robust->estimator, fit, &completed, &errors))
        return false;
    for (int i = 0; i < count; i++)
        fit->member[i] = in_bulk(fit, i);
    for (int j = 0; j < errors.dims; j++) {
        double heaviness =
            usual_tail(fit, points_column(&errors, j), j, robust->scratch) / NORMAL_TAIL;
        /* Squared, since the tail that reaches the limit lies as far again beyond the 1% point. */
        double widening = heaviness * heaviness;
        if (heaviness > HEAVY_TAIL)
            local->floors[j] +=
                (widening * widening - 1) * gaussian_own_variance(&local->gaussian, j);
    }
    memcpy(fit->member, members, (size_t)count * sizeof(bool));
    return true;
}

static bool refine_on_all(Robust *robust) {
    Fit *fit = &robust->all;
    for (int i = 0; i < robust->search.points.count; i++)
        fit->member[i * robust->step] = robust->search.member[i];
    if (!fit_measure(robust->estimator, fit))
        return false;
    for (int round = 0; round < REWEIGHTINGS; round++)
        if (!reweight(robust, fit))
            return false;
    calibrate(robust, fit);
    return true;
}

static bool run_fit(Robust *robust, const double *steps, Bend *bends) {
    bool bent = false, still_skewed = false;
    if (!search_core(robust, bends, &bent, steps))
        return false;
    if (bent) {
        Bend *further = NEW(&robust->arena, Bend, robust->all.points.dims);
        Points all = robust->all.points, search = robust->search.points;
        if (!keep_helpful_bends(robust, bends, &bent))
            return false;
        if (bent && !(bend_copy(robust, &robust->all, &all, bends) &&
                      bend_copy(robust, &robust->search, &search, bends)))
            return false;
        if (!search_core(robust, further, &still_skewed, steps))
            return false;
    }
    robust->local->bends = bent ? bends : NULL;
    return widen_heavy_tails(robust) && refine_on_all(robust);
}

bool robust_fit(Estimator *estimator, const Points *points, const double *steps, Local *local,
                bool *fitted, Arena *arena) {
    int dims = points->dims;
    Robust robust = {.estimator = estimator, .local = local};
    Bend *bends = NEW(arena, Bend, dims);
    *local = (Local){.floors = NEW(arena, double, dims)};
    gaussian_init(&local->gaussian, dims, arena);

    Points few;
    int most = MAX(SEARCH_ROWS, SEARCH_ROWS_PER_COLUMN * dims);
    robust.step = points_thin(points, most, &few, &robust.arena);
    robust.origin = NEW(&robust.arena, double, dims);
    robust.scratch = NEW(&robust.arena, double, 2 * points->count);
    bool ok = !arena->failed && !robust.arena.failed &&
              fit_init(&robust.all, *points, robust.origin, local, &robust.arena) &&
              fit_init(&robust.search, few, robust.origin, local, &robust.arena);
    ok = ok ? run_fit(&robust, steps, bends) : FAIL_MEMORY(estimator->error);
    if (ok)
        memcpy(fitted, robust.all.member, (size_t)points->count * sizeof(bool));
    arena_free(&robust.arena);
    return ok;
}
