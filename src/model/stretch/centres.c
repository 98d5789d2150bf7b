/* A recipe, a pump or an idle spell may move every sensor, and would drown what else they do. So a
 * row is taken about the mean of its mode, if the plant is often in that mode or a column names it.
 * Any other mode may be a fault that the mixture has learned, and takes the nearest such mean. */
#include "model/stretch/digest.h"

/* A visit is a separate run of the table's parts in which a mode is seen. It is routine if it has a
 * few, and their number times its share of the rows is enough: a tenth in four, or 3% in twelve.
 * Its longest visit is left out of that, and may be a fault. */
enum { PERIODS = 64, FEWEST_VISITS = 4 };
static const double ROUTINE_USE = 0.35;

typedef struct {
    double rows;
    int by_period[PERIODS]; /* rows of the sample */
    int group;
    bool is_routine;
} Usage;

static bool recurs(const Usage *usage, double all_rows) {
    int visits = 0, seen = 0, visit = 0, longest = 0;
    for (int period = 0; period < PERIODS; period++) {
        int rows = usage->by_period[period];
        visits += rows > 0 && visit == 0;
        visit = rows > 0 ? visit + rows : 0;
        longest = MAX(visit, longest);
        seen += rows * (2 * PERIODS) > usage->rows;
    }
    if (2 * seen > PERIODS) /* its visits are too close together to count */
        return PERIODS / 2.0 * usage->rows >= ROUTINE_USE * all_rows;
    return visits >= FEWEST_VISITS &&
           (visits - 1) * (usage->rows - longest) >= ROUTINE_USE * all_rows;
}

/* Each group's main mode is routine, and so is all that a baseline saw. */
static void survey_modes(const Model *model, Usage *usages) {
    const Component *components = model->mixture.components;
    double all_rows = 0;
    for (int k = 0; k < model->mixture.count; k++) {
        usages[components[k].mode].rows += components[k].rows;
        usages[components[k].mode].group = components[k].group;
        all_rows += components[k].rows;
    }
    for (int i = 0; i < model->sample_count; i++)
        usages[components[model->shaped[i]].mode]
            .by_period[(int64_t)i * PERIODS / model->sample_count]++;
    for (Usage *usage = usages; usage < usages + model->summary.mode_count; usage++) {
        bool is_main = true;
        for (const Usage *other = usages; other < usages + model->summary.mode_count; other++)
            is_main &= other->group != usage->group || other->rows <= usage->rows;
        usage->is_routine = is_main || model->for_new_rows || recurs(usage, all_rows);
    }
}

static float *centre_of(const Digest *digest, int mode) {
    return digest->centres + (size_t)mode * (size_t)digest->signals;
}

static int nearest_routine(const Digest *digest, const Usage *usages, int mode) {
    int nearest = mode;
    double least = INFINITY;
    for (int other = 0; other < digest->model->summary.mode_count; other++) {
        double distance = 0;
        for (int j = 0; j < digest->signals; j++)
            distance += fabsf(centre_of(digest, mode)[j] - centre_of(digest, other)[j]);
        if (usages[other].is_routine && distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

bool centres_learn(Digest *digest) {
    const Model *model = digest->model;
    Usage usages[MOST_MODES] = {0};
    int routine = 0;
    survey_modes(model, usages);
    for (int mode = 0; mode < model->summary.mode_count; mode++)
        routine += usages[mode].is_routine;
    if (routine < 2)
        return true;
    digest->centres = NEW(&digest->arena, float, model->summary.mode_count * digest->signals);
    if (!digest->centres)
        return false;
    const Component *components = model->mixture.components;
    for (const Component *one = components; one < components + model->mixture.count; one++)
        for (int j = 0; j < digest->signals; j++)
            if (!digest->channels[j].is_setting)
                centre_of(digest, one->mode)[j] +=
                    (float)(CLAMP(log_transform_undo(one->transforms, j, one->gaussian.mean[j]),
                                  -TRACE_CLIP, TRACE_CLIP) *
                            one->rows / usages[one->mode].rows);
    for (int k = 0; k < model->mixture.count; k++)
        digest->centres_by_component[k] =
            centre_of(digest, nearest_routine(digest, usages, components[k].mode));
    return true;
}
