/* Cells that may be off by a stated amount: by the user's tolerance, or by their own rounding. */
#pragma once

#include "model/gaussian/points.h"
#include "model/mixture/mixture.h"

/* Moves each cell of point i towards its expected value, by at most its coordinate's room. This is
 * coordinate descent on the distance, within a box. Costs columns for each cell that has room.
 * `scratch` has three numbers for each coordinate. */
void component_tolerate(const Component *component, const AlgebraKernels *kernels,
                        const double *room, double *scratch, Points *points, int i);
