#include "model/score/tracks.h"

#include "base/common.h"

Tracks tracks_new(int dims, Arena *arena) {
    int padded = ROUND_UP(dims, HISTORY_PADDING);
    Tracks tracks = {.count = dims,
                     .level_rate = 1.0F / 32, /* a step is learned in about a hundred rows */
                     .step_rate = 1.0F / 64,
                     .clip = 3,
                     .least_scale = 0.8F, /* the mean size of a standard normal error */
                     .least_step = 0.02F, /* a sensor that drifts has errors as small */
                     .level = NEW(arena, float, padded),
                     .scale = NEW(arena, float, padded),
                     .bias = NEW(arena, float, padded),
                     .last = NEW(arena, float, padded),
                     .step = NEW(arena, float, padded),

                     .leap = NEW(arena, float, padded)};
    for (int j = 0; !arena->failed && j < dims; j++)
        tracks.step[j] = tracks.least_scale;
    return tracks;
}
