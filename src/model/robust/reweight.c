#include "model/robust/reweight.h"

enum { CALIBRATION_POINTS = 16384 };

/* The 99% point of a normal cloud. */
static const double ORDINARY_SCORE = 2.33;

/* A direction that holds only its floor adds nothing to a distance. */
static double degrees_per_cell(const Local *local) {
    double granted = 0;
    for (int j = 0; j < local->gaussian.dims; j++)
        granted += local->floors[j] / gaussian_own_variance(&local->gaussian, j);
    return 1 - granted / local->gaussian.dims;
}

double fit_calibrate(Fit *fit) {
    Local *local = fit->local;
    int count = fit->points.count;
    gaussian_invert(&local->gaussian);
    local->calibration.degrees_per_cell = degrees_per_cell(local);
    Evidence evidence = {fit->scratch, fit->scratch + count, .spare_rows = local_spare_rows(local)};
    for (int i = 0; i < count; i += CEIL_DIV(count, CALIBRATION_POINTS) | 1) {
        evidence.log_ratios[evidence.count++] =
            calibration_log_ratio(&local->calibration, fit->d2[i], fit_cells(fit, i));
        evidence.mean_cells += fit_cells(fit, i);
    }
    evidence.mean_cells /= MAX(evidence.count, 1);
    return calibration_measure(&local->calibration, &evidence, CORE_SHARE);
}

bool fit_is_ordinary(const Fit *fit, int i) {
    const Local *local = fit->local;
    return calibration_ideal_score(&local->calibration, fit->d2[i], fit_cells(fit, i),
                                   local_spare_rows(local)) < ORDINARY_SCORE;
}

bool reweight(Estimator *estimator, Fit *fit) {
    fit_calibrate(fit);
    fit_keep(fit, fit->remoteness, CORE_SHARE);
    for (int i = 0; i < fit->points.count; i++)
        fit->member[i] = fit->member[i] || fit_is_ordinary(fit, i);
    return fit_update(estimator, fit);
}
