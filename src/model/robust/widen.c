#include "model/robust/widen.h"

#include "math/sort.h"
#include "model/robust/reweight.h"

enum { FEWEST_POINTS = 1000, PARTS = 4, END_POINTS = 5, BANDS = 24, BANDS_PER_SD = 4 };

/* 1% of normal errors are larger than this; a column's must be clearly more to count as heavy. */
static const double NORMAL_TAIL = 2.576, HEAVY_TAIL = 1.15;
/* The share of its errors' variance that makes a column a curve. */
static const double CURVED = 0.5;
/* With this share of its variance granted already, a column is a flag or mostly one value, and its
 * errors have that shape. */
static const double GRANTED = 0.3;

/* One coordinate's errors, on the points of the bulk that have it. */
typedef struct {
    double *error, *expected;
    int count;
    double *scratch;
} Errors;

/* The size that 1% of errors pass in most parts of the table: an event is not a habit. */
static double usual_tail(const Errors *errors) {
    double tails[PARTS] = {0};
    for (int part = 0, i = 0; part < PARTS; part++) {
        int count = 0;
        for (; i < errors->count * (part + 1) / PARTS; i++)
            errors->scratch[count++] = fabs(errors->error[i]);
        tails[part] = select_rank(errors->scratch, count, count * 99 / 100);
    }
    return select_rank(tails, PARTS, (PARTS - 1) / 2);
}

/* Whether the errors are in good part a function of the expected value. */
static bool is_curved(const Errors *errors) {
    double sums[BANDS] = {0}, counts[BANDS] = {0}, total = 0, explained = 0;
    for (int i = 0; i < errors->count; i++) {

        int band = (int)CLAMP(BANDS / 2.0 + BANDS_PER_SD * errors->expected[i], 0, BANDS - 1);
        sums[band] += errors->error[i];
        counts[band]++;
        total += errors->error[i] * errors->error[i];
    }
    for (int band = 0; band < BANDS; band++)
        explained += sums[band] * sums[band] / fmax(counts[band], 1);
    return explained > CURVED * total;
}

/* The typical error where the expected value is highest (`side` 1) or lowest (-1). */
static double end_error(const Errors *errors, double side) {
    double ends[END_POINTS];
    for (int i = 0; i < errors->count; i++)
        errors->scratch[i] = -side * errors->expected[i];
    double edge = select_rank(errors->scratch, errors->count, END_POINTS - 1);
    for (int i = 0, found = 0; found < END_POINTS; i++)
        if (-side * errors->expected[i] <= edge)
            ends[found++] = errors->error[i];
    return fabs(select_median(ends, END_POINTS));
}

/* How many times its standard deviation a coordinate's errors call for. */
static double widening(const Errors *errors) {
    if (errors->count < FEWEST_POINTS)
        return 1;

    double heaviness = usual_tail(errors) / NORMAL_TAIL;
    double wanted = heaviness > HEAVY_TAIL ? heaviness : 1;
    /* A curve's errors go on growing beyond the bulk, so those at its ends are made the usual size.
     */
    if (is_curved(errors))
        wanted = fmax(wanted, fmax(end_error(errors, 1), end_error(errors, -1)));
    return wanted;
}

static void widen_each(const Fit *fit, const Points *all_errors, const bool *in_bulk,
                       Errors *errors) {
    Local *local = fit->local;
    for (int j = 0; j < fit->points.dims; j++) {
        const double *z = points_column(&fit->points, j), *error = points_column(all_errors, j);
        double variance = gaussian_own_variance(&local->gaussian, j);
        if (local->floors[j] > GRANTED * variance)
            continue;
        double spread = sqrt(gaussian_variance(&local->gaussian, j));
        errors->count = 0;
        for (int i = 0; i < fit->points.count; i++) {
            errors->error[errors->count] = error[i];
            errors->expected[errors->count] =
                (z[i] - error[i] * sqrt(variance) - local->gaussian.mean[j]) / spread;

            errors->count += in_bulk[i] && !is_absent(z[i]);
        }
        double times = widening(errors);
        local->floors[j] += (times * times - 1) * variance;
    }
}

bool widen_long_tails(Estimator *estimator, Fit *fit) {
    int count = fit->points.count;
    if (count < FEWEST_POINTS)
        return true;
    Arena arena = {0};
    Points completed, all_errors;
    Errors errors = {NEW(&arena, double, count), NEW(&arena, double, count), 0, fit->scratch};
    bool *in_bulk = NEW(&arena, bool, count);
    points_init(&completed, fit->points.dims, count, &arena);
    points_init(&all_errors, fit->points.dims, count, &arena);
    bool ok = arena.failed ? FAIL_MEMORY(estimator->error)
                           : fit_errors(estimator, fit, &completed, &all_errors);
    if (ok) {
        fit_calibrate(fit);
        for (int i = 0; i < count; i++)
            in_bulk[i] = fit_score(fit, i) < LEAST_LIMIT;
        widen_each(fit, &all_errors, in_bulk, &errors);
    }
    arena_free(&arena);
    return ok;
}
