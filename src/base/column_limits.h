/* What an engineer says of one column, whatever the data do. */
#pragma once

#include <math.h>

#include "base/common.h"

typedef struct {
    double low, high; /* a reading beyond them is an outlier; infinite for no bound */
    double tolerance; /* a reading this near its expected value is none */
} Limits;

static const Limits NO_LIMITS = {-INFINITY, INFINITY, 0};

static inline bool limits_are_set(const Limits *limits) {
    return isfinite(limits->low) || isfinite(limits->high);
}

static inline bool limits_exclude(const Limits *limits, double value) {
    return value < limits->low || value > limits->high;
}

typedef struct {
    const char *column;
    Limits limits;
} NamedLimits;
