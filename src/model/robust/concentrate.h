/* The search for the tightest cloud that holds the core of the points: Rousseeuw's minimum
 * covariance determinant, by the concentration steps of Rousseeuw and Van Driessen, from a few
 * deterministic starts. */
#pragma once

#include "model/robust/estimate.h"

/* Starts from the local's cloud, which need only give each coordinate's own centre and spread. */
bool concentrate(Estimator *estimator, Fit *fit);
