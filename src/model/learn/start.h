/* The first Gaussian, which the mixture grows from. */
#pragma once

#include "model/learn/fit.h"

/* Fits one to nearly all of the points. Where they are too few to tell a state from a fault by its
 * recurring, it starts from the tightest 65% instead: Rousseeuw's minimum covariance determinant,
 * by the concentration steps of Rousseeuw and Van Driessen (1999). */
bool fit_start(Fit *fit, bool few);

/* From that one to one for each group. A group that was mostly left out starts from all its points.
 */
bool fit_each_group(Fit *fit);
