#include "model/fences.h"

#include "math/sort.h"

/* Left out at each end of a sensor's range, since the baseline may hold outliers of its own. */
static const double TAIL_SHARE = 0.002;
/* In widths of that range, beyond either end: enough for a drifting sensor to drift on. */
static const double ROOM = 2;

static Fence fence_around(const Profile *profile) {
    double share = profile->role == ROLE_SENSOR ? TAIL_SHARE : 0;
    double low = sorted_quantile(profile->sorted, profile->count, share);
    double high = sorted_quantile(profile->sorted, profile->count, 1 - share);
    double room = ROOM * fmax(high - low, profile->step);
    return (Fence){true, low - room, high + room, profile->median, profile->codes};
}

bool fences_build(Model *model, const Training *training) {
    Fence *fences = model->fences = NEW(&model->arena, Fence, model->width);
    if (!fences)
        return false;
    for (int column = 0; column < model->width; column++)
        if (training->profiles[column].role == ROLE_CONSTANT)
            fences[column] = fence_around(&training->profiles[column]);
    for (int j = 0; j < model->signals.count; j++) {
        const Profile *profile = &training->profiles[model->signals.items[j].column];
        Fence *fence = &fences[model->signals.items[j].column];
        *fence = fence_around(profile);
        if (profile->role == ROLE_COUNTER || profile->role == ROLE_TOTAL) {
            fence->low = -INFINITY;
            fence->high = INFINITY;
        }
    }
    return true;
}

const Fence *model_fences(const Model *model) {
    return model->fences;
}
