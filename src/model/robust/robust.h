/* One local model from one set of points, of which up to a third may be bad. */
#pragma once

#include "model/robust/estimate.h"

/* `steps` are the coordinates' rounding steps. The local's memory comes from `arena`, and
 * `fitted` is set, by point, to whether the point had a part in the fit. */
bool robust_fit(Estimator *estimator, const Points *points, const double *steps, Local *local,
                bool *fitted, Arena *arena);
