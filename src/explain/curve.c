#include "explain/curve.h"

#include <math.h>

/* Two make a best range, and a third lets a curve flatten. */
enum { MOST_CUTS = 3 };

/* A further term must also add this share to the gain. Neighbouring rows are alike, so a cost that
 * is set by their noise alone is too low. */
static const double TERM_SHARE = 0.05;

typedef struct {
    const Bins *bins;
    const BinSums *sums;
    double cost;
    double weight[BIN_SLOTS], sum[BIN_SLOTS]; /* of all the bins below each */
} Fitting;

static double total_weight(const Fitting *fit) {
    return fit->weight[fit->bins->count];
}

static double mean_of(const Fitting *fit, int first, int end) {
    double weight = fit->weight[end] - fit->weight[first];
    return weight > 0 ? (fit->sum[end] - fit->sum[first]) / weight : 0;
}

static double squares_of(const Fitting *fit, int first, int end) {
    return mean_of(fit, first, end) * (fit->sum[end] - fit->sum[first]);
}

static Fitting fitting_of(const Bins *bins, const BinSums *sums, double cost) {
    Fitting fit = {bins, sums, cost, {0}, {0}};
    for (int k = 0; k < bins->count; k++) {
        fit.weight[k + 1] = fit.weight[k] + sums->at[k].weight;
        fit.sum[k + 1] = fit.sum[k] + sums->at[k].sum;
    }
    return fit;
}

static double product(const Fitting *fit, const double *a, const double *b) {
    double sum = 0;
    for (int k = 0; k < fit->bins->count; k++)
        sum += fit->sums->at[k].weight * a[k] * b[k];
    return sum;
}

static void centre(const Fitting *fit, const double *from, double *to) {
    double mean = 0;
    for (int k = 0; k < fit->bins->count; k++)
        mean += fit->sums->at[k].weight * from[k];
    mean /= total_weight(fit);
    for (int k = 0; k < fit->bins->count; k++)
        to[k] = from[k] - mean;
}

/* Adds a term that is orthogonal to the curve's others, and returns its coefficient. */
static double add_term(const Fitting *fit, const double *term, Curve *curve) {
    double squares = product(fit, term, term), cross = 0;
    for (int k = 0; k < fit->bins->count; k++)
        cross += fit->sums->at[k].sum * term[k];
    double coefficient = squares > 0 ? cross / squares : 0;
    for (int k = 0; k < fit->bins->count; k++)
        curve->effects[k] += coefficient * term[k];
    curve->gain += coefficient * cross - fit->cost;
    return coefficient;
}

static void keep_better(Curve *best, const Curve *rival, double margin) {
    if (rival->gain > best->gain + margin * fabs(best->gain))
        *best = *rival;
}

static void try_parabola(const Fitting *fit, const double *x, Curve *line) {
    double square[BIN_SLOTS] = {0}, squares = product(fit, x, x);
    for (int k = 0; k < fit->bins->count; k++)
        square[k] = x[k] * x[k];
    double tilt = squares > 0 ? product(fit, square, x) / squares : 0;
    for (int k = 0; k < fit->bins->count; k++)
        square[k] -= tilt * x[k];
    centre(fit, square, square);
    Curve parabola = *line;
    parabola.kind = CURVE_PARABOLA;
    add_term(fit, square, &parabola);
    keep_better(line, &parabola, TERM_SHARE);
}

/* `starts` marks the bins at which a step begins. Adds the best one more, and gives its gain. */
static double add_cut(const Fitting *fit, bool *starts) {
    double best = 0;
    int place = 0;
    for (int first = 0, end = 1; end <= fit->bins->count; end++) {
        if (!starts[end])
            continue;
        double whole = squares_of(fit, first, end);
        for (int cut = first + 1; cut < end; cut++) {
            double gain = squares_of(fit, first, cut) + squares_of(fit, cut, end) - whole;
            place = gain > best ? cut : place;
            best = MAX(gain, best);
        }
        first = end;
    }
    starts[place] = true;
    return best;
}

static void fill_step(const Fitting *fit, int first, int end, Curve *curve) {
    bool is_seen = fit->weight[end] > fit->weight[first];
    double effect = mean_of(fit, first, end) - mean_of(fit, 0, fit->bins->count);
    for (int k = first; k < end; k++)
        curve->effects[k] = is_seen ? effect : 0;
}

static Curve fit_steps(const Fitting *fit) {
    bool starts[BIN_SLOTS] = {0};
    starts[fit->bins->count] = true;
    Curve best = {.gain = -fit->cost}, steps = {.kind = CURVE_STEPS};
    for (int cuts = 0; cuts < MOST_CUTS && steps.gain >= 0; cuts++) {
        steps.gain += add_cut(fit, starts) - 2 * fit->cost; /* for its place and its height */
        for (int first = 0, end = 1; end <= fit->bins->count; end++)
            if (starts[end]) {
                fill_step(fit, first, end, &steps);
                first = end;
            }
        keep_better(&best, &steps, TERM_SHARE);
    }
    return best;
}

static Curve fit_categories(const Fitting *fit) {
    /* Unlike a cut, a category's mean is not picked as the best of many. */
    static const double COST_SHARE = 0.25;
    int count = fit->bins->count;
    Curve curve = {.kind = CURVE_CATEGORIES, .gain = -squares_of(fit, 0, count)};
    for (int k = 0; k < count; k++) {
        fill_step(fit, k, k + 1, &curve);
        curve.gain += squares_of(fit, k, k + 1) - COST_SHARE * fit->cost;
    }
    return curve;
}

/* A line joins any two clusters, but no reading bears out its slope. */
static bool has_wide_gap(const Bins *bins) {
    double range = bins->values[bins->count - 1] - bins->values[0];
    for (int k = 1; k < bins->count; k++)
        if (3 * (bins->values[k] - bins->values[k - 1]) > range)
            return true;
    return false;
}

Curve curve_fit(const Bins *bins, const BinSums *sums, double cost) {
    Fitting fit = fitting_of(bins, sums, cost);
    Curve best = {.kind = CURVE_LINE};
    if (total_weight(&fit) <= 0)
        return best;
    if (bins->is_category)
        return fit_categories(&fit);
    double x[BIN_SLOTS] = {0};
    centre(&fit, bins->values, x);
    add_term(&fit, x, &best);
    if (bins->count > 2) {
        try_parabola(&fit, x, &best);
        Curve steps = fit_steps(&fit);
        keep_better(&best, &steps, has_wide_gap(bins) ? -TERM_SHARE : TERM_SHARE);
    }
    return best;
}

double curve_slope(const Bins *bins, const BinSums *sums) {
    Fitting fit = fitting_of(bins, sums, 0);
    double x[BIN_SLOTS] = {0};
    centre(&fit, bins->values, x);
    return add_term(&fit, x, &(Curve){0});
}
