#include "model/learn/baseline.h"

#include <string.h>

#include "model/learn/habits.h"
#include "model/robust/reweight.h"
#include "model/score/router.h"
#include "model/score/scorer.h"

enum { FOLDS = 5, QUARTERS = 4, FEWEST_IN_ORDER = 100, FEWEST_HELD_OUT = 20 };

/* A column drifts if its quarters' means hold this share of its variance, unless the other columns
 * explain nearly all of it: what they leave over is then what is watched. */
static const double DRIFT_SHARE = 0.2, EXPLAINED = 0.05;
/* Lets a drifting column go a hundred times as far as it did. */
static const double DRIFT_ROOM = 1e4;

/* A fit to the local's own rows, but for those of the sample in first..end-1. */
static bool own_rows(Learner *learner, Local *local, int first, int end, Fit *fit, Arena *arena) {
    const Subset *all = &learner->all;
    bool *chosen = NEW(arena, bool, all->points.count);
    for (int i = 0; chosen && i < all->points.count; i++)
        chosen[i] = local->fitted[all->place[i]] && (all->place[i] < first || all->place[i] >= end);
    Subset rows;
    Points bent;
    const double *origin =
        arena_copy(arena, local->gaussian.mean, (size_t)all->points.dims, sizeof(double));
    if (arena->failed || !subset_choose(all, chosen, &rows, arena) ||
        !points_copy(&rows.points, &bent, arena) || !fit_init(fit, bent, origin, local, arena))
        return FAIL_MEMORY(learner->estimator.error);
    bend_points(local->bends, &fit->points);
    memset(fit->member, true, (size_t)bent.count);
    return true;
}

static bool drifts(const Fit *fit, int j) {
    const Gaussian *gaussian = &fit->local->gaussian;
    const double *z = points_column(&fit->points, j);
    double between = 0, variance = gaussian_variance(gaussian, j);
    for (int quarter = 0, i = 0; quarter < QUARTERS; quarter++) {
        double sum = 0, count = 0;
        for (; i < fit->points.count * (quarter + 1) / QUARTERS; i++) {
            sum += is_absent(z[i]) ? 0 : z[i] - gaussian->mean[j];
            count += !is_absent(z[i]);
        }
        between += sum * sum / fmax(count * count, 1) / QUARTERS;
    }
    return between > DRIFT_SHARE * variance &&
           gaussian_own_variance(gaussian, j) > EXPLAINED * variance;
}

/* A column that wandered through the baseline will go on wandering, so only its jumps can count. */
static bool allow_for_drift(Learner *learner, Local *local, Arena *arena) {
    Fit fit;
    if (!own_rows(learner, local, 0, 0, &fit, arena))
        return false;
    bool any = false;
    for (int j = 0; j < fit.points.dims; j++) {
        /* The first local is the largest; a smaller one has too few visits to tell drift from
         * chance. */
        if (local == learner->model->locals ? drifts(&fit, j) : learner->drifting[j]) {
            local->floors[j] += DRIFT_ROOM * gaussian_variance(&local->gaussian, j);
            any = learner->drifting[j] = true;
            if (local->bends)
                local->bends[j] = (Bend){0}; /* it would magnify the noise further out */
        }
    }
    if (any &&
        !(own_rows(learner, local, 0, 0, &fit, arena) && fit_update(&learner->estimator, &fit)))
        return false;
    fit_calibrate(&fit);
    return true;
}

/* Refits a copy of a local without one fold, unless that has most of its rows. */
static bool refit_without(Learner *learner, Local *local, int first, int end, Arena *arena) {
    Gaussian whole = local->gaussian;
    Fit fit;
    if (!own_rows(learner, local, first, end, &fit, arena))
        return false;
    if (2 * fit.points.count < local->fitted_rows)
        return true;
    if (!gaussian_init(&local->gaussian, whole.dims, arena))
        return FAIL_MEMORY(learner->estimator.error);
    memcpy(local->gaussian.mean, whole.mean, (size_t)whole.dims * sizeof(double));
    memcpy(local->gaussian.covariance, whole.covariance,
           (size_t)whole.dims * whole.dims * sizeof(double));
    if ((fit.incomplete && !fit_measure(&learner->estimator, &fit)) ||
        !fit_update(&learner->estimator, &fit))
        return false;
    gaussian_invert(&local->gaussian);
    return true;
}

static bool score_rows(const Learner *learner, const Model *model, int first, int end,
                       Series *series) {
    Scorer *scorer = scorer_new(model, learner->estimator.job.isa);
    if (!scorer)
        return FAIL_MEMORY(learner->estimator.error);
    size_t stride = (size_t)history_stride(model->space.dims);
    for (int i = first; i < end; i += block_rows_for(model->width)) {
        Block part =
            block_part(learner->training->sample, i, MIN(block_rows_for(model->width), end - i));
        scorer_score(scorer, &part, series->scores + i);
        if (model->has_history)
            memcpy(series->traces + (size_t)i * stride, scorer->traces,
                   (size_t)part.count * stride * sizeof(float));
        scorer->traced = 0;
    }
    scorer_free(scorer);
    return true;
}

static bool score_held_out(Learner *learner, Series *series) {
    bool ok = true;
    for (int fold = 0; ok && fold < FOLDS; fold++) {
        int first = series->count * fold / FOLDS, end = series->count * (fold + 1) / FOLDS;
        Arena arena = {0};
        Model *rest = arena_copy(&arena, learner->model, 1, sizeof *rest);
        ok = rest || FAIL_MEMORY(learner->estimator.error);
        for (int k = 0; ok && k < rest->local_count; k++)
            ok = refit_without(learner, &rest->locals[k], first, end, &arena);
        ok = ok && score_rows(learner, rest, first, end, series);
        series->breaks[first] = true;
        arena_free(&arena);
    }
    return ok;
}

static void recalibrate(Local *local, int index, Series *series) {
    Evidence evidence = {series->scratch, series->scratch + series->count,
                         .spare_rows = local_spare_rows(local)};
    for (const RowScore *row = series->scores; row < series->scores + series->count; row++) {
        if (row->local == index && row->cells > 0) {
            evidence.log_ratios[evidence.count++] =
                calibration_log_ratio(&local->calibration, row->d2, row->cells);
            evidence.mean_cells += row->cells;
        }
    }
    if (evidence.count < FEWEST_HELD_OUT)
        return;
    evidence.mean_cells /= evidence.count;
    calibration_measure(&local->calibration, &evidence, CORE_SHARE);
    for (RowScore *row = series->scores; row < series->scores + series->count; row++)
        if (row->local == index)
            row->score = (float)calibration_score(&local->calibration, row->d2, row->cells);
}

static bool validate(Learner *learner, Series *series) {
    Model *model = learner->model;
    for (int k = 0; model->has_history && k < model->local_count; k++) {
        Arena arena = {0};
        bool ok = allow_for_drift(learner, &model->locals[k], &arena);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    if (!router_build(model))
        return FAIL_MEMORY(learner->estimator.error);

    if (!score_held_out(learner, series))
        return false;
    for (int k = 0; k < model->local_count; k++)
        recalibrate(&model->locals[k], k, series);
    return !model->has_history ||
           habits_learn(model, series, learner->drifting, learner->estimator.job.isa) ||
           FAIL_MEMORY(learner->estimator.error);
}

bool baseline_validate(Learner *learner) {
    Model *model = learner->model;
    Series series;
    model->sample_count = 0; /* from here on, no row that is scored was fitted */
    model->has_history = model->in_order && learner->all.points.count >= FEWEST_IN_ORDER;
    if (!series_init(&series, model, learner->training->sample, &learner->arena))
        return FAIL_MEMORY(learner->estimator.error);
    return validate(learner, &series);
}
