/* The limits of the two tests. Each is drawn from its statistic's own tail, but is never under the
 * F quantile that normal theory gives, so that a clean normal table yields next to nothing. Costs
 * points x columns. */
#include "math/sort.h"
#include "math/tails.h"
#include "model/learn/empirical_null.h"
#include "model/learn/widths.h"

/* The fewest degrees of freedom that a covariance rests on. Choosing its rows costs some, and
 * shrinkage steadies a wide one. */
static double spare_rows(const Fit *fit) {
    const Mixture *mixture = &fit->mixture;
    double rows = 0;
    for (int k = 0; k < mixture->count; k++)
        rows += mixture->components[k].rows;
    return fmax((rows - mixture->dims) * rows / fit->points.count, mixture->dims / 2.0 + 2);
}

static void calibrate_distances(Fit *fit, double *values) {
    Mixture *mixture = &fit->mixture;
    const Points *points = &fit->points;
    const Measure *measures = fit->measured.measures;
    for (int i = 0; i < points->count; i++)
        values[i] = measures[i].d2 / (points->dims - points->absent[i]);
    double usual = select_median(values, points->count), spare = spare_rows(fit);
    int count = 0;
    for (int i = 0; i < points->count; i++) {
        values[count] = measures[i].d2 + points->absent[i] * usual;
        count += !fit->barred[i];
    }
    /* A direction that holds only its floor adds nothing, so the median gives the degrees. */
    double median = fmax(usual * points->dims, 1), degrees = fmin(median + 2.0 / 3, points->dims);
    double least = median * f_quantile(log_normal_tail(fit->limit), degrees, spare) /
                   f_quantile(-LN_2, degrees, spare);
    Calibration calibration = calibrate_tail(values, count, fit->rule.clean_share,
                                             fit->rule.distance_reach, least, fit->limit);
    for (int k = 0; k < mixture->count; k++)
        mixture->components[k].distance = calibration;
}

static void find_worst_cells(void *context, int worker, int64_t chunk) {
    (void)worker;
    const Fit *fit = context;
    int first = (int)chunk * FIT_CHUNK, count = MIN(FIT_CHUNK, fit->points.count - first);
    float worst[FIT_CHUNK] = {0};
    for (int j = 0; j < fit->points.dims; j++) {
        const float *squares = cell_table_at(fit->measured.squares, (size_t)first, (size_t)j);
        float above = fit->mixture.weights[2 * j], below = -fit->mixture.weights[2 * j + 1];
        for (int i = 0; i < count; i++) {
            float weighted = MAX(squares[i] * above, squares[i] * below);
            worst[i] = MAX(worst[i], weighted);
        }
    }
    for (int i = 0; i < count; i++)
        fit->measured.measures[first + i].worst = worst[i];
}

static void calibrate_cells(Fit *fit, double *values) {
    Mixture *mixture = &fit->mixture;
    int count = 0;
    for (int i = 0; i < fit->points.count; i++) {
        values[count] = fit->measured.measures[i].worst;
        count += !fit->barred[i];
    }
    double least = f_quantile(log_normal_tail(fit->limit) - log(mixture->dims), 1, spare_rows(fit));
    mixture->cell = calibrate_tail(values, count, fit->rule.clean_share, fit->rule.cell_reach,
                                   least, fit->limit);
}

static void calibrate_test(void *context, int worker, int64_t test) {
    (void)worker;
    Fit *fit = context;
    if (test == 0)
        calibrate_cells(fit, fit->scratch);
    else
        calibrate_distances(fit, fit->scratch + 2 * fit->points.count);
}

void fit_calibrate(Fit *fit) {
    fit_weigh_cells(fit);
    job_share(&fit->job, CEIL_DIV(fit->points.count, FIT_CHUNK), find_worst_cells, fit);
    job_share(&fit->job, fit->rule.distance_reach > 0 ? 2 : 1, calibrate_test, fit);
    fit_score(fit);
}
