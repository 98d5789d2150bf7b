#include "model/fences.h"

#include "math/sort.h"

/* Left out at each end of a sensor's range, since the baseline may hold outliers of its own. */
static const double TAIL_SHARE = 0.002;

/* As far again beyond the range as it is wide: about 9 standard deviations for a normal column. */
static Fence fence_around(const Profile *profile) {
    double share = profile->role == ROLE_SENSOR ? TAIL_SHARE : 0;
    double low = sorted_quantile(profile->sorted, profile->count, share);
    double high = sorted_quantile(profile->sorted, profile->count, 1 - share);
    double room = fmax(high - low, profile->step);
    return (Fence){true, low - room, high + room, profile->median, profile->codes};
}

bool fences_build(Model *model, const Training *training, const bool *drifting) {
    Fence *fences = model->fences = NEW(&model->arena, Fence, model->width);
    if (!fences)
        return false;
    for (int column = 0; column < model->width; column++)
        if (training->profiles[column].role == ROLE_CONSTANT)
            fences[column] = fence_around(&training->profiles[column]);
    for (int j = 0; j < model->space.dims; j++) {
        const Profile *profile = &training->profiles[model->space.axes[j].column];
        Fence *fence = &fences[model->space.axes[j].column];
        *fence = fence_around(profile);
        if (profile->role == ROLE_COUNTER || (drifting && drifting[j])) {
            fence->low = -INFINITY;
            fence->high = INFINITY;
        }
    }
    return true;
}

const Fence *model_fences(const Model *model) {
    return model->fences;
}
