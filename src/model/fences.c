#include "model/fences.h"

#include "math/sort.h"

/* Left out at each end of a sensor's range, since the baseline may hold outliers of its own. */
static const double TAIL_SHARE = 0.002;
/* In widths of that range, beyond either end: enough for a drifting sensor to drift on. */
static const double ROOM = 2;

/* Of a reading: what passing through single precision can change it by. */
static const double FLOAT_SLACK = 2e-7;

/* A spell raises an alarm at this many times the baseline's longest, and at no fewer rows than the
 * second. One that fills much of a sample's run may have been far longer. */
enum { SPELL_MULTIPLE = 3, SHORTEST_SPELL = 20, LONGEST_SEEN = 128 };

static int alarming_length(int longest, bool whole) {
    return whole || longest < LONGEST_SEEN ? MAX(SPELL_MULTIPLE * longest, SHORTEST_SPELL) : 0;
}

static void measure_spells(const Training *training, int column, Fence *fence) {
    const Block *sample = training->sample;
    const double *x = block_column(sample, column);
    int blanks = 0, repeats = 0, most_blanks = 0, most_repeats = 0;
    double last = NAN;
    for (int i = 0; i < sample->count; i++) {
        blanks = isnan(x[i]) ? blanks + 1 : 0;
        repeats = isnan(x[i]) ? repeats : x[i] == last && x[i] != 0 ? repeats + 1 : 0;
        last = isnan(x[i]) ? last : x[i];
        most_blanks = MAX(most_blanks, blanks);
        most_repeats = MAX(most_repeats, repeats);
    }
    bool whole = sample->count == view_count(training->view);
    fence->dead_rows = alarming_length(most_blanks, whole);
    if (training->profiles[column].role == ROLE_SENSOR)
        fence->stuck_rows = alarming_length(most_repeats, whole);
}

static Fence fence_around(const Training *training, int column) {
    const Profile *profile = &training->profiles[column];
    double share = profile->role == ROLE_SENSOR ? TAIL_SHARE : 0;
    double low = sorted_quantile(profile->sorted, profile->count, share);
    double high = sorted_quantile(profile->sorted, profile->count, 1 - share);
    double room = ROOM * fmax(high - low, profile->step) + FLOAT_SLACK * fabs(profile->median);
    if (profile->role == ROLE_COUNTER || profile->role == ROLE_TOTAL)
        room = INFINITY;
    Fence fence = {true, low - room, high + room, profile->median, .codes = profile->codes};
    measure_spells(training, column, &fence);
    return fence;
}

void fence_range(const Fence *fence, double *low, double *high) {
    double room = (fence->high - fence->low) * ROOM / (1 + 2 * ROOM);
    *low = fence->low + room;
    *high = fence->high - room;
}

bool fences_build(Model *model, const Training *training) {
    Fence *fences = model->fences = NEW(&model->arena, Fence, model->width);
    if (!fences)
        return false;
    for (int column = 0; column < model->width; column++)
        if (training->profiles[column].role == ROLE_CONSTANT)
            fences[column] = fence_around(training, column);
    for (int j = 0; j < model->signals.count; j++)
        fences[model->signals.items[j].column] =
            fence_around(training, model->signals.items[j].column);
    return true;
}

const Limits *model_limits(const Model *model) {
    return model->limits;
}

void model_set_limits(Model *model, const Limits *limits) {
    model->limits = limits;
}

void model_set_spacing(Model *model, int64_t spacing) {
    model->longest_skip = 2 * spacing - 1;
}

bool model_mute(Model *model, const bool *muted) {
    int heard = 0;
    for (int column = 0; column < model->width; column++)
        model->fences[column].watched &= !muted[column];
    for (Signal *signal = model->signals.items;
         signal < model->signals.items + model->signals.count; signal++) {
        signal->is_muted = muted[signal->column];
        signal->turns_with =
            signal->turns_with != NONE && muted[signal->turns_with] ? NONE : signal->turns_with;
        heard += !signal->is_muted;
    }
    return heard > 0;
}

const Fence *model_fences(const Model *model) {
    return model->fences;
}
