/* From the core of the points to all that belong with it. */
#pragma once

#include "model/estimate.h"

/* Measures the local's calibration on the fit's distances. */
void fit_calibrate(Fit *fit);

static inline double fit_score(const Fit *fit, int i) {
    return calibration_score(&fit->local->calibration, fit->d2[i], fit_cells(fit, i));
}

/* Fits again, to the points that a normal cloud would hold. */
bool reweight(Estimator *estimator, Fit *fit);

/* For points in time order: takes in all that are under the limit, again and again, so that the
 * cloud follows drift and the ends of a cycle's curves. It does not follow a step. */
bool reweight_along(Estimator *estimator, Fit *fit, int most_rounds);
