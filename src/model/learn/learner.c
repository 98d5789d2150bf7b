#include "model/learn/learner.h"

#include "model/robust/robust.h"

enum { FEWEST_ROWS = 40, FEWEST_ROWS_PER_COLUMN = 3 };

bool subset_choose(const Subset *from, const bool *chosen, Subset *subset, Arena *arena) {
    int *indices = NEW(arena, int, from->points.count + 1), count = 0;
    for (int i = 0; indices && i < from->points.count; i++) {
        indices[count] = i;
        count += chosen[i];
    }
    *subset = *from;
    if (count == from->points.count)
        return true;
    if (!points_init(&subset->points, from->points.dims, count, arena))
        return false;
    points_gather(&subset->points, &from->points, indices, count);
    for (int k = 0; k < count; k++)
        indices[k] = from->place[indices[k]];
    subset->place = indices;
    return true;
}

bool learner_fit(Learner *learner, const Subset *subset, Local *local) {
    Arena *arena = &learner->model->arena;
    bool *member = NEW(&learner->arena, bool, subset->points.count);
    bool *fitted = NEW(arena, bool, learner->model->sample_count);
    if (!member || !fitted)
        return FAIL_MEMORY(learner->estimator.error);
    if (!robust_fit(&learner->estimator, &subset->points, learner->steps, local, member, arena))
        return false;
    for (int i = 0; i < subset->points.count; i++)
        fitted[subset->place[i]] = member[i];
    local->fitted = fitted;
    return true;
}

bool learner_score(Learner *learner, const Subset *subset, const Local *local, double *scores) {
    Arena arena = {0};
    Local copy = *local;
    Points points = subset->points;
    Fit fit;
    bool ok = (!local->bends || points_copy(&subset->points, &points, &arena)) &&
              fit_init(&fit, points, NULL, &copy, &arena);
    if (ok) {
        bend_points(local->bends, &points);
        for (int i = 0; i < points.count; i++)
            fit.member[i] = local->fitted[subset->place[i]];
    }
    ok = ok ? fit_measure(&learner->estimator, &fit) : FAIL_MEMORY(learner->estimator.error);
    for (int i = 0; ok && i < points.count; i++)
        scores[i] = calibration_score(&local->calibration, fit.d2[i], fit_cells(&fit, i));
    arena_free(&arena);
    return ok;
}

int learner_fewest_rows(const Learner *learner) {
    return MAX(FEWEST_ROWS, FEWEST_ROWS_PER_COLUMN * learner->model->space.dims);
}
