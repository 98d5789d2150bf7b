/* Signs of a fault that no single row shows. Two are smoothed exponentially (Roberts 1959): the
 * distance, and the largest of the columns' errors from their expected values. The third is a jump
 * in a column whose level drifts, and so cannot be watched. */
#pragma once

#include "kernels/history.h"
#include "model/monitor.h"

typedef enum { SIGN_DISTANCE, SIGN_SHIFT, SIGN_JUMP, SIGN_COUNT } Sign;

/* Where a sign's logarithm lies on rows that the model has not seen. */
typedef struct {
    double centre, spread;
} Gauge;

typedef struct {
    int coordinate;
    double weight; /* 1 / the mean square of its moves from row to row */
} Drifter;

/* How the baseline's rows follow one another. */
typedef struct {
    double *shift_weights; /* by coordinate: 1 / the variance of its smoothed level */
    Drifter *drifters;
    int drifter_count;
    Gauge gauges[SIGN_COUNT];
} Habits;

static inline Sign habits_sign_count(const Habits *habits) {
    return habits->drifter_count > 0 ? SIGN_COUNT : SIGN_JUMP;
}

struct History {
    const Model *model;
    const HistoryKernels *kernels;
    double signs[SIGN_COUNT];
    double most_distance, per_usual[MOST_MODES]; /* the second by local */
    bool was_notable;                            /* the last row, by itself */
    double *levels;
    double *last, *before_last; /* by drifter */
    bool primed;                /* there is a last row */
    int jumper;                 /* the coordinate behind that sign */
    Arena arena;
};

/* The weight of each new row: evidence builds over about twenty. */
static const double SMOOTHING = 0.1;

static inline int history_stride(int dims) {
    return ROUND_UP(dims, HISTORY_PADDING);
}

/* Takes in one row, unless it is empty or so far out that it needs no help and would only raise
 * the rows after it. Returns whether it did. */
bool history_step(History *history, const float *errors, RowScore score);
