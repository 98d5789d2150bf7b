#include "kernels/history.h"

#include "kernels/isa/vector.h"

static float smooth(float *averages, const float *row, const float *weights, int count,
                    float smoothing, float clip) {
    Floats squares = {0};
    for (int j = 0; j < count; j += FLOAT_LANES) {
        Floats *average = (Floats *)(averages + j);
        *average += smoothing * (floats_clamp(*(const Floats *)(row + j), clip) - *average);
        squares = floats_max(squares, *average * *average * *(const Floats *)(weights + j));
    }
    float largest = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        largest = squares[lane] > largest ? squares[lane] : largest;
    return largest;
}

INLINE Floats size_of(Floats x) {
    return floats_max(x, -x);
}

/* Moves each average that is `present` towards its target. */
INLINE void approach(float *averages, Ints present, float rate, Floats targets) {
    Floats *average = (Floats *)averages;
    *average = floats_select(present, *average + rate * (targets - *average), *average);
}

static void track(const Tracks *tracks, const float *errors) {
    const Tracks t = *tracks;
    for (int j = 0; j < t.count; j += FLOAT_LANES) {
        Floats error = floats_clamp(*(const Floats *)(errors + j), 1e15F), none = {0};
        Floats level = *(Floats *)(t.level + j), *last = (Floats *)(t.last + j);
        Floats scale = floats_max(*(Floats *)(t.scale + j), floats_of(t.least_scale));
        Floats usual_step = *(Floats *)(t.step + j);
        Floats offset = error - level, step = size_of(error - *last);
        Ints present = error != none;
        *(Floats *)(t.leap + j) = error - *last;
        offset = floats_min(t.clip * scale, floats_max(-t.clip * scale, offset));
        step = floats_min(step, t.clip * floats_max(usual_step, floats_of(t.least_step)));
        offset += 1e-20F, step += 1e-20F; /* no average may decay into slow, subnormal numbers */
        approach(t.level + j, present, t.level_rate, level + offset);
        approach(t.scale + j, present, t.level_rate, size_of(offset));
        approach(t.bias + j, present, t.level_rate, offset);
        approach(t.step + j, present, t.step_rate, step);
        *last = floats_select(present, error, *last);
    }
}

const HistoryKernels KERNELS_HERE(history_kernels) = {smooth, track};
