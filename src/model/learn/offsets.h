/* A sensor that is off in a tenth of the rows widens the Gaussian until they pass. Its error given
 * the others still falls in two separate clusters, whatever their sizes, and the rows of the
 * smaller cluster are a fault if that sensor sets them apart, alone or with one more. The rows may
 * be scattered, so no stretch need show them. Costs a step of the fit, and another if there is such
 * a cluster. */
#pragma once

#include "model/learn/fit.h"

/* Takes such rows out of the labels of a fit of one Gaussian. `distances` are from that. */
bool leave_out_offsets(Fit *fit, const double *distances);
