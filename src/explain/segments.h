/* Cases cut into segments, each of which counts as one piece of evidence however many it has. */
#pragma once

#include "base/common.h"

enum { MOST_SEGMENTS = 64, BOTH_HALVES = 2 };

typedef struct {
    int count; /* of cases */
    const double *weights;
    int segments;
    bool in_order; /* otherwise the cases are dealt out in turn */
} Segments;

static inline int segment_of(const Segments *cases, int i) {
    return cases->in_order ? i * cases->segments / cases->count : i % cases->segments;
}

/* Alternate segments make a half: 0 or 1. */
static inline int half_of(const Segments *cases, int i) {
    return segment_of(cases, i) % 2;
}

/* Takes from each value the mean of its segment and the two beside it. Any two series that drift
 * are correlated, so only what is left can show that they are related. */
void segments_detrend(const Segments *cases, double *values);

/* The logarithm of the one-sided p-value that two detrended series rise together. Each of one
 * half's segments gives a covariance, and a t-test on those allows for any dependence within a
 * segment (Ibragimov and Mueller, "t-statistic based correlation and heterogeneity robust
 * inference"). It costs one pass over the cases. */
double segments_log_p(const Segments *cases, int half, const double *a, const double *b);
