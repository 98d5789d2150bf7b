/* Exponentially weighted averages of each signal's error. Each takes in a reading only up to a few
 * times its own scale, as Huber's estimators do, so a spike hardly moves it and a step is soon
 * learned. */
#pragma once

#include <math.h>

#include "base/arena.h"
#include "kernels/history.h"

/* The arena notes a failure. */
Tracks tracks_new(int dims, Arena *arena);

/* The latest error's departure from the level. */
static inline float tracks_offset(const Tracks *tracks, int j) {
    return tracks->last[j] - tracks->level[j];
}

/* How widely signal j swings about its level. A level that is on the move lags behind the errors,
 * which is no swing. */
static inline float tracks_swing(const Tracks *tracks, int j) {
    return tracks->scale[j] - 2 * fabsf(tracks->bias[j]);
}
