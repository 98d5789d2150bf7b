#include "explain/driver.h"

#include <math.h>

#include "base/number.h"

/* A curve has a best range if it comes back from its turn by this share of its height on both
 * sides, and the range is where it stays within that share of the turn. */
static const double TURN_SHARE = 0.25;
/* On a plot, a change of less than this share of the height looks flat. */
static const double FLAT_SHARE = 0.1;

/* The roundest number that parts the level from the next about as well as its top does. */
static double edge_above(const Levels *levels, int level) {
    enum { MOST_DIGITS = 9 };
    double low = levels->values[level], high = levels->values[level + 1];
    for (int digits = 1; digits < MOST_DIGITS; digits++) {
        double edge = number_round(levels->tops[level], digits);
        if (edge >= low && edge < high)
            return edge;
    }
    return levels->tops[level];
}

/* The mean outcome from level `first` to `last`, less that at the others. */
static double contrast(const Levels *levels, const LevelSums *sums, int first, int last) {
    double weight[2] = {0}, sum[2] = {0};
    for (int k = 0; k < levels->count; k++) {
        weight[k >= first && k <= last] += sums->at[k].weight;
        sum[k >= first && k <= last] += sums->at[k].sum;
    }
    return sum[1] / weight[1] - sum[0] / weight[0];
}

static int extreme_level(const Levels *levels, const Curve *curve, double sign) {
    int extreme = 0;
    for (int k = 1; k < levels->count; k++)
        extreme = sign * curve->effects[k] > sign * curve->effects[extreme] ? k : extreme;
    return extreme;
}

static bool describe_range(const Levels *levels, const LevelSums *sums, const Curve *curve,
                           int turn, double height, Driver *driver) {
    int first = turn, last = turn;
    const double *effects = curve->effects;
    while (first > 0 && fabs(effects[first - 1] - effects[turn]) < TURN_SHARE * height)
        first--;
    while (last + 1 < levels->count &&
           fabs(effects[last + 1] - effects[turn]) < TURN_SHARE * height)
        last++;
    if (first == 0 || last + 1 == levels->count)
        return false;
    driver->shape = SHAPE_RANGE;
    driver->low = edge_above(levels, first - 1);
    driver->high = edge_above(levels, last);
    driver->size = contrast(levels, sums, first, last);
    return true;
}

/* Whether half of the levels are at about the height of one end, so that no slope would be true. */
static bool levels_off(const Levels *levels, const Curve *curve, double height) {
    double middle = curve->effects[levels->count / 2];
    return fmin(fabs(middle - curve->effects[0]),
                fabs(middle - curve->effects[levels->count - 1])) < FLAT_SHARE * height;
}

/* At the first level that is past half of the curve's height. */
static void describe_threshold(const Levels *levels, const LevelSums *sums, const Curve *curve,
                               double halfway, Driver *driver) {
    const double *effects = curve->effects;
    int below = 0;
    while (below + 2 < levels->count && (effects[below + 1] > halfway) == (effects[0] > halfway))
        below++;
    driver->shape = SHAPE_THRESHOLD;
    driver->low = edge_above(levels, below);
    driver->size = -contrast(levels, sums, 0, below);
}

void driver_describe(const Levels *levels, const LevelSums *sums, const Curve *curve,
                     Driver *driver) {
    int lowest = extreme_level(levels, curve, -1), highest = extreme_level(levels, curve, 1);
    double height = curve->effects[highest] - curve->effects[lowest];
    driver->low = driver->high = NAN;
    if (levels->is_category || levels->count == 2) {
        driver->shape = SHAPE_CATEGORY;
        driver->low = levels->values[lowest];
        driver->high = levels->values[highest];
        driver->size = height;
    } else if (describe_range(levels, sums, curve, lowest, height, driver) ||
               describe_range(levels, sums, curve, highest, height, driver)) {
        return;
    } else if (curve->kind == CURVE_STEPS ||
               (curve->kind == CURVE_PARABOLA && levels_off(levels, curve, height))) {
        describe_threshold(levels, sums, curve, curve->effects[lowest] + height / 2, driver);
    } else {
        driver->shape = SHAPE_SLOPE;
        driver->size = curve_slope(levels, sums);
    }
}

void driver_plot(const Levels *levels, const LevelSums *sums, Driver *driver) {
    int merged = levels->is_category ? 1 : CEIL_DIV(levels->count, DRIVER_POINTS);
    for (int first = 0; first < levels->count && driver->point_count < DRIVER_POINTS;
         first += merged) {
        double weight = 0, sum = 0;
        int end = MIN(first + merged, levels->count);
        for (int k = first; k < end; k++) {
            weight += sums->at[k].weight;
            sum += sums->at[k].sum;
        }
        if (weight > 0)
            driver->points[driver->point_count++] =
                (DriverPoint){levels->values[(first + end) / 2], sum / weight};
    }
}
