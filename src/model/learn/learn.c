#include "model/learn/learn.h"

#include "math/sort.h"
#include "model/fences.h"
#include "model/learn/baseline.h"
#include "model/learn/describe.h"
#include "model/learn/groups.h"
#include "model/learn/modes.h"
#include "model/relations.h"

/* Locals may take a quarter of the job's memory. */
enum { MATRICES_PER_LOCAL = 3, LOCALS_SHARE = 4 };

enum { FEWEST_FOR_MODES = 100 };

/* The share of a column's values left outside its usual range at each end. */
static const double RANGE_TAIL = 0.005;

/* Flags and set-points are left out of the map of modes, which they would cut into squares. */
static void measure_axis(Learner *learner, int j) {
    const Axis *axis = &learner->model->space.axes[j];
    const Profile *profile = &learner->training->profiles[axis->column];
    learner->steps[j] = profile->step / axis->spread;
    if (profile->role == ROLE_SENSOR)
        learner->ranges[j] = (Range){
            axis_coordinate(axis, sorted_quantile(profile->sorted, profile->count, RANGE_TAIL)),
            axis_coordinate(axis,
                            sorted_quantile(profile->sorted, profile->count, 1 - RANGE_TAIL))};
}

static bool project_sample(Learner *learner) {
    Model *model = learner->model;
    const Block *sample = learner->training->sample;
    Arena *arena = &learner->arena;
    int dims = model->space.dims, *place = NEW(arena, int, sample->count);
    bool *has_cells = NEW(arena, bool, sample->count);
    Subset all = {.place = place};
    learner->steps = NEW(arena, double, dims);
    learner->drifting = NEW(arena, bool, dims);
    learner->ranges = NEW(arena, Range, dims);
    model->sample_rows =
        arena_copy(&model->arena, sample->row, (size_t)sample->count, sizeof *sample->row);
    model->sample_count = sample->count;
    points_init(&all.points, dims, sample->count, arena);
    points_init(&learner->row, dims, 1, arena);
    if (!repair_init(&learner->repair, dims, learner->estimator.kernels, arena) ||
        !model->sample_rows)
        return false;
    for (int j = 0; j < dims; j++)
        measure_axis(learner, j);
    space_project(&model->space, learner->estimator.kernels, sample, &all.points);
    for (int i = 0; i < sample->count; i++) {
        place[i] = i;
        has_cells[i] = all.points.absent[i] < dims;
    }
    return subset_choose(&all, has_cells, &learner->all, arena);
}

static bool fit_group(Learner *learner, const Options *options, int group, const Local *whole,
                      Arena *arena) {
    Model *model = learner->model;
    Subset rows;
    Local single = *whole;
    bool *chosen = NEW(arena, bool, learner->all.points.count);
    for (int i = 0; chosen && i < learner->all.points.count; i++)
        chosen[i] =
            groups_find(&model->groups, learner->training->sample, learner->all.place[i]) == group;
    if (!chosen || !subset_choose(&learner->all, chosen, &rows, arena))
        return FAIL_MEMORY(learner->estimator.error);
    if (model->groups.column != NONE && rows.points.count > 0 &&
        !learner_fit(learner, &rows, &single))
        return false;

    int first = model->local_count,
        room = (learner->most_locals - first) / MAX(model->groups.count - group, 1);
    if (options->modes == MODES_OFF || rows.points.count < FEWEST_FOR_MODES)
        model->locals[model->local_count++] = single;
    else if (!modes_find(learner, &rows, &single, room))
        return false;
    for (int k = first; k < model->local_count; k++)
        model->locals[k].group = group;
    return true;
}

static bool fit_all(Learner *learner, const Options *options) {
    Model *model = learner->model;
    Local whole;
    if (!learner_fit(learner, &learner->all, &whole))
        return false;
    if (!relations_find(model, &whole))
        return FAIL_MEMORY(learner->estimator.error);
    model->summary.rank =
        MIN(model->space.dims - model->follower_count, learner->all.points.count - 1);
    if (options->by ? !groups_given(learner, options->by)
                    : options->modes == MODES_AUTO && !groups_search(learner, &whole))
        return false;
    for (int group = 0; group < model->groups.count; group++) {
        Arena arena = {0};
        bool ok = fit_group(learner, options, group, &whole, &arena);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    for (int i = 0; i < model->sample_count; i++) {
        bool fitted = false;
        for (int k = 0; k < model->local_count; k++)
            fitted |= model->locals[k].fitted[i];
        model->summary.fitted_rows += fitted;
    }
    return describe_modes(learner);
}

static bool make_baseline(Learner *learner) {
    Model *model = learner->model;
    if (!baseline_validate(learner))
        return false;
    int *drifting = NEW(&model->arena, int, model->space.dims);
    for (int j = 0; drifting && j < model->space.dims; j++)
        if (learner->drifting[j])
            drifting[model->summary.drifting_count++] = model->space.axes[j].column;
    model->summary.drifting = drifting;
    return (drifting && fences_build(model, learner->training, learner->drifting)) ||
           FAIL_MEMORY(learner->estimator.error);
}

bool learn(const Job *job, const Options *options, const Training *training, Model *model,
           Error *error) {
    Learner learner = {.training = training, .model = model};
    size_t dims = (size_t)model->space.dims,
           local_bytes = MATRICES_PER_LOCAL * dims * dims * sizeof(double);
    learner.most_locals = (int)CLAMP(job->memory / LOCALS_SHARE / local_bytes, 1, MOST_LOCALS);
    bool ok = estimator_init(&learner.estimator, job, model->space.dims, &learner.arena, error);
    learner.estimator.in_order = training->in_order;
    ok = ok && (project_sample(&learner) || FAIL_MEMORY(error)) && fit_all(&learner, options) &&
         (!model->for_new_rows || make_baseline(&learner));
    arena_free(&learner.arena);
    return ok;
}
