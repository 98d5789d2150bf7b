/* The simplest curve that an outcome follows along one column. */
#pragma once

#include "base/common.h"

/* A column is cut into levels of about equal counts, so that a reading fits in a byte. */
enum { MOST_LEVELS = 63, NO_LEVEL = MOST_LEVELS, LEVEL_SLOTS = MOST_LEVELS + 1 };

typedef struct {
    int column, count;
    bool is_category;
    double values[LEVEL_SLOTS]; /* each level's median, or its category's code */
    double tops[LEVEL_SLOTS];   /* its highest reading; infinite from the last level on */
} Levels;

/* The cases at each level: their weight, and the weighted sum of their outcomes. */
typedef struct {
    struct {
        double weight, sum;
    } at[LEVEL_SLOTS];
} LevelSums;

typedef enum { CURVE_LINE, CURVE_PARABOLA, CURVE_STEPS, CURVE_CATEGORIES } CurveKind;

typedef struct {
    CurveKind kind;
    double effects[LEVEL_SLOTS]; /* on the outcome: 0 on average, and for a missing reading */
    double gain;                 /* the squared error that it removes, less its terms' cost */
} Curve;

/* `cost` is the squared error that each term must remove to be worth having. */
Curve curve_fit(const Levels *levels, const LevelSums *sums, double cost);

/* The slope of the least-squares line. */
double curve_slope(const Levels *levels, const LevelSums *sums);
