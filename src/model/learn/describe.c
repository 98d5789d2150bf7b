#include "model/learn/describe.h"

#include "base/number.h"
#include "math/ranking.h"
#include "model/relations.h"

/* A column sets a mode apart if it is this many standard deviations from its value elsewhere. */
static const double LEAST_CONTRAST = 1;

typedef struct {
    const Local *local[MOST_MODES]; /* the first of each mode's, which is fitted to all of it */
    int count;
} Bases;

static bool lies_within(Learner *learner, const Local *inner, const Local *outer) {
    for (int j = 0; j < inner->gaussian.dims; j++) {
        bool by = learner->model->space.axes[j].column == learner->model->groups.column;
        *points_column(&learner->row, j) = by ? ABSENT : as_present(inner->gaussian.mean[j]);
    }
    repair_start(&learner->repair, outer, &learner->row, 0);
    return repair_score(&learner->repair, 0, 0) < 0;
}

/* A machine idles alike under every recipe, and that is one mode. */
static int same_mode_elsewhere(Learner *learner, const Bases *bases, const bool *is_main,
                               const Local *local) {
    for (int mode = 0; mode < bases->count; mode++)
        if (!is_main[mode] && bases->local[mode]->group != local->group &&
            lies_within(learner, local, bases->local[mode]))
            return mode;
    return NONE;
}

static const char *group_name(Learner *learner, int group) {
    Model *model = learner->model;
    const Column *column = &learner->training->view.source->schema.columns[model->groups.column];
    double value = model->groups.values[group];
    char number[NUMBER_TEXT_SIZE];
    number_format(value, 0, number);
    return arena_format(&model->arena, "%s = %s", column->name,
                        column->categories ? dictionary_name(column->categories, (int)value)
                                           : number);
}

/* The other mode that is most typical of them all in coordinate j: their weighted median. */
static const Gaussian *typical_other(const Bases *bases, int mode, int j) {
    const Gaussian *best = NULL;
    double least = INFINITY;
    for (int a = 0; a < bases->count; a++) {
        const Gaussian *gaussian = &bases->local[a]->gaussian;
        double total = 0;
        for (int b = 0; b < bases->count; b++)
            if (b != mode)
                total += bases->local[b]->fitted_rows *
                         fabs(bases->local[b]->gaussian.mean[j] - gaussian->mean[j]);
        if (a != mode && total < least) {
            least = total;
            best = gaussian;
        }
    }
    return best;
}

static void find_traits(const Model *model, const Bases *bases, int index, Mode *mode) {
    const Gaussian *own = &bases->local[index]->gaussian;
    Ranking ranking = RANKING(mode->traits, MOST_TRAITS);
    for (int j = 0; bases->count > 1 && j < own->dims; j++) {
        const Gaussian *other = typical_other(bases, index, j);
        const Axis *axis = &model->space.axes[j];
        double contrast = fabs(own->mean[j] - other->mean[j]) /
                          sqrt(gaussian_variance(own, j) + gaussian_variance(other, j));
        if (contrast < LEAST_CONTRAST || axis->column == model->groups.column)
            continue;
        Trait trait = {axis->column, axis_value(axis, own->mean[j]),
                       axis_value(axis, other->mean[j])};
        ranking_offer(&ranking, contrast, &trait);
    }
    mode->trait_count = ranking.count;
}

static const char *mode_name(Learner *learner, const Bases *bases, int mode, bool is_main) {
    if (is_main && learner->model->groups.column != NONE)
        return group_name(learner, bases->local[mode]->group);
    return bases->count == 1 ? "all rows"
                             : arena_format(&learner->model->arena, "mode %d", mode + 1);
}

bool describe_modes(Learner *learner) {
    Model *model = learner->model;
    Bases bases = {0};
    bool is_main[MOST_MODES] = {0}; /* the largest of its group */
    for (int k = 0, first = 0; k < model->local_count; k++) {
        Local *local = &model->locals[k];
        first = local->group == model->locals[first].group ? first : k;
        int base = first + local->mode;
        local->mode = base < k     ? model->locals[base].mode
                      : k == first ? NONE
                                   : same_mode_elsewhere(learner, &bases, is_main, local);
        if (local->mode == NONE) {
            is_main[bases.count] = k == first;
            local->mode = bases.count;
            bases.local[bases.count++] = local;
        }
    }
    Mode *modes = NEW(&model->arena, Mode, bases.count);
    for (int mode = 0; modes && mode < bases.count; mode++) {
        modes[mode].name = mode_name(learner, &bases, mode, is_main[mode]);
        modes[mode].rank = relations_rank(bases.local[mode]);
        find_traits(model, &bases, mode, &modes[mode]);
    }
    model->summary.modes = modes;
    model->summary.mode_count = bases.count;
    return !model->arena.failed || FAIL_MEMORY(learner->estimator.error);
}
