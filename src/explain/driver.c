#include "explain/driver.h"

#include <math.h>

#include "base/number.h"

/* A curve has a best range if it comes back from its turn by this share of its height on both
 * sides, and the range is where it stays within that share of the turn. */
static const double TURN_SHARE = 0.25;
/* On a plot, a change of less than this share of the height looks flat. */
static const double FLAT_SHARE = 0.1;

/* The roundest number that parts the bin from the next about as well as its top does. */
static double edge_above(const Bins *bins, int bin) {
    enum { MOST_DIGITS = 9 };
    double low = bins->values[bin], high = bins->values[bin + 1];
    for (int digits = 1; digits < MOST_DIGITS; digits++) {
        double edge = number_round(bins->tops[bin], digits);
        if (edge >= low && edge < high)
            return edge;
    }
    return bins->tops[bin];
}

/* "Between 4 and 5" would not say whether a 4 is meant, so an edge avoids a value that is common.
 */
static double range_edge_above(const Bins *bins, int bin) {
    double edge = edge_above(bins, bin);
    return edge == bins->values[bin] ? (edge + bins->values[bin + 1]) / 2 : edge;
}

/* The mean outcome from bin `first` to `last`, less that at the others. */
static double contrast(const Bins *bins, const BinSums *sums, int first, int last) {
    double weight[2] = {0}, sum[2] = {0};
    for (int k = 0; k < bins->count; k++) {
        weight[k >= first && k <= last] += sums->at[k].weight;
        sum[k >= first && k <= last] += sums->at[k].sum;
    }
    return sum[1] / weight[1] - sum[0] / weight[0];
}

static int extreme_bin(const Bins *bins, const Curve *curve, double sign) {
    int extreme = 0;
    for (int k = 1; k < bins->count; k++)
        extreme = sign * curve->effects[k] > sign * curve->effects[extreme] ? k : extreme;
    return extreme;
}

static bool describe_range(const Bins *bins, const BinSums *sums, const Curve *curve, int turn,
                           double height, Driver *driver) {
    int first = turn, last = turn;
    const double *effects = curve->effects;
    while (first > 0 && fabs(effects[first - 1] - effects[turn]) < TURN_SHARE * height)
        first--;
    while (last + 1 < bins->count && fabs(effects[last + 1] - effects[turn]) < TURN_SHARE * height)
        last++;
    if (first == 0 || last + 1 == bins->count)
        return false;
    driver->shape = SHAPE_RANGE;
    driver->low = range_edge_above(bins, first - 1);
    driver->high = range_edge_above(bins, last);
    driver->size = contrast(bins, sums, first, last);
    return true;
}

/* Whether half of the bins are at about the height of one end, so that no slope would be true. */
static bool flattens(const Bins *bins, const Curve *curve, double height) {
    double middle = curve->effects[bins->count / 2];
    return fmin(fabs(middle - curve->effects[0]), fabs(middle - curve->effects[bins->count - 1])) <
           FLAT_SHARE * height;
}

/* At the first bin that is past half of the curve's height. */
static void describe_threshold(const Bins *bins, const BinSums *sums, const Curve *curve,
                               double halfway, Driver *driver) {
    const double *effects = curve->effects;
    int below = 0;
    while (below + 2 < bins->count && (effects[below + 1] > halfway) == (effects[0] > halfway))
        below++;
    driver->shape = SHAPE_THRESHOLD;
    driver->low = edge_above(bins, below);
    driver->size = -contrast(bins, sums, 0, below);
}

void driver_describe(const Bins *bins, const BinSums *sums, const Curve *curve, Driver *driver) {
    int lowest = extreme_bin(bins, curve, -1), highest = extreme_bin(bins, curve, 1);
    double height = curve->effects[highest] - curve->effects[lowest];
    driver->low = driver->high = NAN;
    if (bins->is_category || bins->count == 2) {
        driver->shape = SHAPE_CATEGORY;
        driver->low = bins->values[lowest];
        driver->high = bins->values[highest];
        driver->size = height;
    } else if (describe_range(bins, sums, curve, lowest, height, driver) ||
               describe_range(bins, sums, curve, highest, height, driver)) {
        return;
    } else if (curve->kind == CURVE_STEPS ||
               (curve->kind == CURVE_PARABOLA && flattens(bins, curve, height))) {
        describe_threshold(bins, sums, curve, curve->effects[lowest] + height / 2, driver);
    } else {
        driver->shape = SHAPE_SLOPE;
        driver->size = curve_slope(bins, sums);
    }
}

/* ---- For drawing ---- */

static double mean_of(const BinSums *sums, int first, int end) {
    double weight = 0, sum = 0;
    for (int k = first; k < end; k++) {
        weight += sums->at[k].weight;
        sum += sums->at[k].sum;
    }
    return sum / weight;
}

/* The net outcome is moved to the level of the outcome itself. */
static void add_point(const Bins *bins, const PlotSums *sums, int first, int end, Driver *driver) {
    double net = mean_of(&sums->net, first, end), value = 0, cases = 0;
    for (int k = first; k < end; k++) {
        value += (bins->values[k] - bins->values[first]) * sums->counts[k];
        cases += sums->counts[k];
    }
    if (cases > 0 && driver->point_count < COUNT_OF(driver->points))
        driver->points[driver->point_count++] = (DriverPoint){
            .value = bins->values[first] + (value == 0 ? 0 : number_round(value / cases, 4)),
            .outcome = mean_of(&sums->plain, first, end),
            .net =
                net + mean_of(&sums->plain, 0, bins->count) - mean_of(&sums->net, 0, bins->count),
            .spread = sqrt(fmax(mean_of(&sums->squares, first, end) - net * net, 0)),
            .cases = cases};
}

/* The two that the sentence names, and then the commonest. */
static void plot_categories(const Bins *bins, const PlotSums *sums, Driver *driver) {
    double sizes[BIN_SLOTS];
    for (int k = 0; k < bins->count; k++)
        sizes[k] = bins->values[k] == driver->low || bins->values[k] == driver->high
                       ? INFINITY
                       : sums->net.at[k].weight;
    for (int k = 0; k < bins->count; k++) {
        int larger = 0;
        for (int other = 0; other < bins->count; other++)
            larger += sizes[other] > sizes[k] || (sizes[other] == sizes[k] && other < k);
        if (larger < DRIVER_POINTS)
            add_point(bins, sums, k, k + 1, driver);
    }
}

static bool has_edge_before(const Bins *bins, int bin, const Driver *driver) {
    double before = bins->values[bin - 1], own = bins->values[bin];
    return (driver->low >= before && driver->low < own) ||
           (driver->high >= before && driver->high < own);
}

void driver_plot(const Bins *bins, const PlotSums *sums, Driver *driver) {
    if (driver->shape == SHAPE_CATEGORY) {
        plot_categories(bins, sums, driver);
        return;
    }
    int merged = CEIL_DIV(bins->count, DRIVER_POINTS);
    for (int first = 0, end = 1; first < bins->count; first = end++) {
        while (end < MIN(first + merged, bins->count) && !has_edge_before(bins, end, driver))
            end++;
        add_point(bins, sums, first, end, driver);
    }
}

/* Each point is the best of its neighbouring lags, so the chosen one is among them. */
void driver_plot_delays(const int *lags, const double *gains, int count, Driver *driver) {
    double most = 0;
    for (int k = 0; k < count; k++)
        most = fmax(most, gains[k]);
    for (int first = 0, step = CEIL_DIV(count, DELAY_POINTS); most > 0 && first < count;
         first += step) {
        int best = first;
        for (int k = first; k < MIN(first + step, count) && lags[best] != driver->lag; k++)
            best = gains[k] > gains[best] || lags[k] == driver->lag ? k : best;
        driver->delays[driver->delay_count++] =
            (DelayPoint){lags[best], (float)(fmax(gains[best], 0) / most)};
    }
}
