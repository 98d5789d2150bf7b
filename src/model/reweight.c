#include "model/reweight.h"

#include "math/sort.h"

enum { CALIBRATION_POINTS = 16384, STRETCH = 16 };

/* The 99% point of a normal cloud. */
static const double ORDINARY_SCORE = 2.33;
/* A stretch's level, its median score, is raised above the first, and has stepped if it rose by the
 * second within two stretches. Drift takes many times as long. */
static const double RAISED = 2, STEP = 2.5;
/* Growing by a smaller share than this changes nothing. */
static const double LEAST_GROWTH = 0.0005;

/* A direction that holds only its floor adds nothing to a distance. */
static double degrees_per_cell(const Local *local) {
    double granted = 0;
    for (int j = 0; j < local->gaussian.dims; j++)
        granted += local->floors[j] / gaussian_own_variance(&local->gaussian, j);
    return 1 - granted / local->gaussian.dims;
}

void fit_calibrate(Fit *fit) {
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
    calibration_measure(&local->calibration, &evidence, CORE_SHARE);
}

static bool is_ordinary(const Fit *fit, int i) {
    const Local *local = fit->local;
    return calibration_ideal_score(&local->calibration, fit->d2[i], fit_cells(fit, i),
                                   local_spare_rows(local)) < ORDINARY_SCORE;
}

bool reweight(Estimator *estimator, Fit *fit) {
    fit_calibrate(fit);
    fit_keep(fit, fit->remoteness, CORE_SHARE);
    for (int i = 0; i < fit->points.count; i++)
        fit->member[i] = fit->member[i] || is_ordinary(fit, i);
    return fit_update(estimator, fit);
}

static void hold_back(Fit *fit, int first_stretch, int end_stretch) {
    for (int i = MAX(first_stretch, 0) * STRETCH; i < MIN(end_stretch * STRETCH, fit->points.count);
         i++)
        fit->member[i] = fit->member[i] && is_ordinary(fit, i);
}

/* From a step up until the level is halfway down again, going forwards (`way` 1) or backwards,
 * only ordinary points may join. An event's mildest rows would otherwise let the rest in. */
static void hold_back_steps(Fit *fit, const double *levels, int stretches, int way) {
    double release = INFINITY;
    for (int n = 1; n < stretches; n++) {
        int k = way > 0 ? n : stretches - 1 - n;
        double before = fmin(levels[k - way], levels[n > 1 ? k - 2 * way : k - way]);
        if (levels[k] < release)
            release = levels[k] > fmax(before + STEP, RAISED)
                          ? fmax((before + levels[k]) / 2, RAISED)
                          : INFINITY;
        if (levels[k] >= release)
            hold_back(fit, k - 1, k + 2);
    }
}

static int choose_along(Fit *fit) {
    int count = fit->points.count, stretches = CEIL_DIV(count, STRETCH), members = 0;
    Calibration by_chance = fit->local->calibration; /* events inflate the measured spread */
    by_chance.excess = by_chance.power = 0;
    double *levels = fit->scratch;
    for (int k = 0; k < stretches; k++) {
        double scores[STRETCH];
        int first = k * STRETCH, size = MIN(STRETCH, count - first);
        for (int i = first; i < first + size; i++) {
            scores[i - first] = calibration_score(&by_chance, fit->d2[i], fit_cells(fit, i));
            fit->member[i] = fit_score(fit, i) < LEAST_LIMIT;
        }
        levels[k] = select_median(scores, size);
    }
    hold_back_steps(fit, levels, stretches, 1);
    hold_back_steps(fit, levels, stretches, -1);
    for (int i = 0; i < count; i++)
        members += fit->member[i];
    return members;
}

bool reweight_along(Estimator *estimator, Fit *fit, int most_rounds) {
    bool growing = true;
    for (int round = 0; growing && round < most_rounds; round++) {
        fit_calibrate(fit);
        growing = choose_along(fit) > fit->local->fitted_rows * (1 + LEAST_GROWTH);
        if (!fit_update(estimator, fit))
            return false;
    }
    return true;
}
