/* One row's step of the evidence that builds up over time. */
#pragma once

#include "kernels/dispatch.h"

/* Every array is padded with zeros to a multiple of this. */
enum { HISTORY_PADDING = 16 };

/* Running averages of each signal's error: see model/score/tracks.h. The arrays are by signal. */
typedef struct {
    int count;
    float level_rate, step_rate; /* the weight of each new row */
    float clip;                  /* in scales: the most that a row counts for */
    float least_scale, least_step;
    float *level;
    float *scale, *bias; /* the mean size of the departures from the level, and their mean */
    float *last, *step;  /* the latest error, and the mean size of a step from row to row */
    float *leap;         /* the latest step */
} Tracks;

typedef struct {
    /* Moves each average by `smoothing` towards the row's value, which counts for at most `clip`.
     * Returns the largest weighted square of an average. */
    float (*smooth)(float *averages, const float *row, const float *weights, int count,
                    float smoothing, float clip);
    /* Takes in a row's errors. That of a missing cell is 0, and changes nothing. */
    void (*track)(const Tracks *tracks, const float *errors);
} HistoryKernels;

KERNELS_DECLARE(HistoryKernels, history_kernels);
