/* What each coordinate looks like by itself, within the rows of one local model. */
#pragma once

#include "model/local.h"

/* Gives the local its floors and a first cloud with no correlations, and proposes a bend for each
 * coordinate that is clearly skewed. `steps` are the coordinates' rounding steps, and `scratch`
 * has room for twice the points. Returns whether there is any bend. */
bool margins_measure(const Points *points, const double *steps, Local *local, Bend *bends,
                     double *scratch);
