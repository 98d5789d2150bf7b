/* The first Gaussian, which the mixture grows from. */
#pragma once

#include "model/learn/fit.h"

/* Which points the first Gaussian rests on. */
typedef enum {
    START_TAME,     /* all but the wildest */
    START_BASELINE, /* those or, of few points, the tightest */
    START_SCAN      /* likewise, less any that a frequent fault in a sensor or two accounts for */
} Start;

/* Fits and calibrates one Gaussian. */
bool fit_start(Fit *fit, Start start);

/* From that one to one for each group. A group that was mostly left out starts from all its points.
 */
bool fit_each_group(Fit *fit);
