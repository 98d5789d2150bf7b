/* What each coordinate looks like by itself, within the rows of one local model. */
#pragma once

#include "model/cloud/local.h"

/* Gives the local its floors and a first cloud with no correlations, and unless `bends` is NULL
 * proposes one for each coordinate that is clearly skewed. `steps` are the coordinates' rounding
 * steps, and `scratch` has room for twice the points.  */
void margins_measure(const Points *points, const double *steps, Local *local, Bend *bends,
                     double *scratch);
