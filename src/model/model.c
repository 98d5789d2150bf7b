#include <stdlib.h>

#include "model/classic.h"
#include "model/fences.h"
#include "model/learn/learn.h"
#include "model/relations.h"
#include "model/score/router.h"

/* The false-alarm rates for each row, unless the user gives one. */
static const double CLASSIC_ALPHA = 0.05, BASELINE_ALPHA = 0.0005;
/* A fit holds this many columns x columns matrices of doubles at its peak. */
enum { PEAK_MATRICES = 24 };

static bool is_signal(const Profile *profile) {
    return profile->role == ROLE_SENSOR || profile->role == ROLE_STATE;
}

static bool check_width(const Job *job, Method method, const Training *training, Error *error) {
    size_t columns = 0;
    for (int j = 0; j < training->sample->width; j++)
        columns += method == METHOD_CLASSIC ? classic_surveys(training, j)
                                            : is_signal(&training->profiles[j]);
    size_t needed = PEAK_MATRICES * columns * columns * sizeof(double);
    if (needed <= MAX(job->memory, options_default().memory))
        return true;
    return FAIL(error, ASTRAY_BAD_INPUT,
                "%s: a model of %zu columns needs about %zu MB; allow that with --memory, or "
                "choose fewer with --columns or --ignore",
                training->view.source->name, columns, (needed >> 20) + 1);
}

static bool build_space(const Training *training, Model *model) {
    Axis *axes = NEW(&model->arena, Axis, model->width);
    int dims = 0;
    for (int column = 0; axes && column < model->width; column++) {
        const Profile *profile = &training->profiles[column];
        if (is_signal(profile))
            axes[dims++] = (Axis){column, profile->median, profile->spread};
    }
    model->space = (Space){axes, dims};
    return axes != NULL;
}

static bool describe_as_one_mode(Model *model) {
    model->summary.rank = model->locals[0].gaussian.whiten.outputs;
    Mode mode = {.name = "all rows", .rank = model->summary.rank};
    model->summary.modes = arena_copy(&model->arena, &mode, 1, sizeof mode);
    model->summary.mode_count = 1;
    return model->summary.modes != NULL;
}

static bool fit_classic(const Job *job, const Options *options, const Training *training,
                        Model *model, Error *error) {
    if (options->by)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--by: the classic method fits all rows together; --where chooses one mode's");
    model->alpha = options->alpha > 0 ? options->alpha : CLASSIC_ALPHA;
    return classic_fit(job, options, training, model, error) &&
           ((relations_find_exact(model) && describe_as_one_mode(model)) || FAIL_MEMORY(error));
}

static bool fit_robust(const Job *job, const Options *options, const Training *training,
                       Model *model, Error *error) {
    model->alpha = options->alpha > 0 || !model->for_new_rows ? options->alpha : BASELINE_ALPHA;
    if (!build_space(training, model))
        return FAIL_MEMORY(error);
    if (model->space.dims > 0)
        return learn(job, options, training, model, error);
    model->locals[model->local_count++] = (Local){.calibration = CHI_SQUARE};
    return describe_as_one_mode(model) || FAIL_MEMORY(error);
}

static bool list_columns(Model *model) {
    int *columns = NEW(&model->arena, int, model->space.dims);
    for (int j = 0; columns && j < model->space.dims; j++)
        columns[j] = model->space.axes[j].column;
    model->summary.columns = columns;
    model->summary.column_count = model->space.dims;
    return columns != NULL;
}

static bool complete(const Training *training, Model *model) {
    return list_columns(model) && router_build(model) &&
           (!model->for_new_rows || model->fences || fences_build(model, training, NULL));
}

bool model_fit(const Job *job, const Options *options, const Training *training, Model **fitted,
               Error *error) {
    Model *model = calloc(1, sizeof *model);
    if (!model)
        return FAIL_MEMORY(error);
    model->summary.method = options->method;
    model->width = training->sample->width;
    model->for_new_rows = training->for_new_rows;
    model->in_order = training->in_order;
    model->groups = (Groups){.column = NONE, .count = 1};
    bool classic = options->method == METHOD_CLASSIC;
    bool ok = check_width(job, options->method, training, error) &&
              (classic ? fit_classic(job, options, training, model, error)
                       : fit_robust(job, options, training, model, error)) &&
              (complete(training, model) || FAIL_MEMORY(error));
    if (ok)
        *fitted = model;
    else
        model_free(model);
    return ok;
}

void model_free(Model *model) {
    if (model)
        arena_free(&model->arena);
    free(model);
}

const ModelSummary *model_summary(const Model *model) {
    return &model->summary;
}

bool model_is_in_order(const Model *model) {
    return model->in_order;
}
