/* From the core of the points to all that belong with it. */
#pragma once

#include "model/robust/estimate.h"

/* Measures the local's calibration on the fit's distances. Returns the bulk's share of them. */
double fit_calibrate(Fit *fit);

static inline double fit_score(const Fit *fit, int i) {
    return calibration_score(&fit->local->calibration, fit->d2[i], fit_cells(fit, i));
}

/* Whether a normal cloud would hold the point. */
bool fit_is_ordinary(const Fit *fit, int i);

/* Fits again, to the ordinary points. */
bool reweight(Estimator *estimator, Fit *fit);
