/* A series' level and spread, and how much each of them wanders along it. */
#pragma once

#include "explain/differences.h"

typedef struct {
    double level, spread; /* NaN if there are too few values */
    double log_spread;    /* the mean over stretches, which a drift does not raise */
    double level_variance, log_spread_variance; /* the variances of those two means */
    double low, high;                           /* its range, without the ends */
} Wander;

/* In linear time. NaN is passed over. `scratch` has room for twice `count` values. */
Wander wander_of(const double *values, int count, double *scratch);

/* Where one step in level would fit the series best, leaving an eighth or more on each side. */
int likeliest_step(const double *values, int count);

/* The mean and standard deviation of equal parts of the series, for drawing. */
Track track_of(const double *values, int count, int cohort);
