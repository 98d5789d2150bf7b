#include "model/robust/follow.h"

#include "math/sort.h"
#include "math/spread.h"
#include "model/robust/reweight.h"

enum { STRETCH = 16, MOST_ROUNDS = 30 };

/* A stretch's level, its median score, is raised above the first, and has stepped if it rose by the
 * second within two stretches. Drift takes many times as long. */
static const double RAISED = 2, STEP = 2.5;
/* Growing by a smaller share than this changes nothing. */
static const double LEAST_GROWTH = 0.0005;
/* A column has run away where a stretch's mean error is this many times the usual one. Drift
 * makes the usual one large, and so is let go further. */
static const double RUNAWAY = 15;

static void hold_back(Fit *fit, int first_stretch, int end_stretch) {
    for (int i = MAX(first_stretch, 0) * STRETCH; i < MIN(end_stretch * STRETCH, fit->points.count);
         i++)
        fit->member[i] = fit->member[i] && fit_is_ordinary(fit, i);
}

/* From a step up until the level is halfway down again, going forwards (`way` 1) or backwards,
 * only ordinary points may join. An event's mildest rows would otherwise let the rest in. */
static void hold_back_steps(Fit *fit, const double *levels, int stretches, int way) {
    double release = INFINITY;
    for (int n = 1; n < stretches; n++) {
        int k = way > 0 ? n : stretches - 1 - n;
        double before = fmin(levels[k - way], levels[n > 1 ? k - 2 * way : k - way]);
        if (levels[k] < release)
            release = levels[k] > fmax(before + STEP, RAISED)
                          ? fmax((before + levels[k]) / 2, RAISED)
                          : INFINITY;
        if (levels[k] >= release)
            hold_back(fit, k - 1, k + 2);
    }
}

static void choose_members(Fit *fit) {
    fit_calibrate(fit);
    int count = fit->points.count, stretches = CEIL_DIV(count, STRETCH);
    Calibration by_chance = fit->local->calibration; /* events inflate the measured spread */
    by_chance.excess = by_chance.power = 0;
    double *levels = fit->scratch;
    for (int k = 0; k < stretches; k++) {
        double scores[STRETCH];
        int first = k * STRETCH, size = MIN(STRETCH, count - first);
        for (int i = first; i < first + size; i++) {
            scores[i - first] = calibration_score(&by_chance, fit->d2[i], fit_cells(fit, i));
            fit->member[i] = fit_score(fit, i) < LEAST_LIMIT;
        }
        levels[k] = select_median(scores, size);
    }
    hold_back_steps(fit, levels, stretches, 1);
    hold_back_steps(fit, levels, stretches, -1);
}

static void mark_runaways(const double *errors, int count, bool *runaway, double *scratch) {
    int stretches = count / STRETCH;
    double *means = scratch, *sorted = scratch + stretches;
    for (int k = 0; k < stretches; k++) {
        means[k] = 0;
        for (int i = k * STRETCH; i < (k + 1) * STRETCH; i++)
            means[k] += errors[i] / STRETCH;
        sorted[k] = means[k];
    }
    sort_doubles(sorted, stretches, sorted + stretches);
    double usual = stretches > 0 ? fmax(sorted_spread(sorted, stretches, 0), 1 / sqrt(STRETCH)) : 0;
    for (int k = 0; k < stretches; k++)
        runaway[k] |= fabs(means[k]) > RUNAWAY * usual;
}

/* By stretch, as seen from the cloud before it grows. NULL on failure. */
static const bool *find_runaways(Estimator *estimator, Fit *fit, Arena *arena) {
    int count = fit->points.count;
    Points completed, errors;
    bool *runaway = NEW(arena, bool, CEIL_DIV(count, STRETCH));
    points_init(&completed, fit->points.dims, count, arena);
    points_init(&errors, fit->points.dims, count, arena);
    if (!(arena->failed ? FAIL_MEMORY(estimator->error)
                        : fit_errors(estimator, fit, &completed, &errors)))
        return NULL;
    for (int j = 0; j < errors.dims; j++)
        mark_runaways(points_column(&errors, j), count, runaway, fit->scratch);
    return runaway;
}

bool follow_fully(Estimator *estimator, Fit *fit) {
    Arena arena = {0};
    const bool *runaway = find_runaways(estimator, fit, &arena);
    bool ok = runaway != NULL, growing = true;
    for (int round = 0; ok && growing && round < MOST_ROUNDS; round++) {
        int before = fit->local->fitted_rows;
        choose_members(fit);
        for (int k = 0; k * STRETCH < fit->points.count; k++)
            if (runaway[k])
                hold_back(fit, k, k + 1);
        ok = fit_update(estimator, fit);
        growing = fit->local->fitted_rows > before * (1 + LEAST_GROWTH);
    }
    arena_free(&arena);
    return ok;
}

bool follow_once(Estimator *estimator, Fit *fit) {
    choose_members(fit);
    return fit_update(estimator, fit);
}
