/* Heavy-tailed noise, a held value and a curved relation all show as one column whose errors have
 * a long tail. Raising that column's floor quiets it, and the others keep their sensitivity. */
#pragma once

#include "model/robust/estimate.h"

/* Changes only the floors, which take effect at the next update. */
bool widen_long_tails(Estimator *estimator, Fit *fit);
