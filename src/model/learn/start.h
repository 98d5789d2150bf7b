/* The first Gaussian, which the mixture grows from. */
#pragma once

#include "model/learn/fit.h"

/* Which points the first Gaussian rests on. */
typedef enum {
    START_TAME,     /* all but the wildest */
    START_BASELINE, /* those or, in a small table, the tightest */
    START_SCAN      /* likewise, less any that a frequent fault in a sensor or two accounts for */
} Start;

/* Fits and calibrates one Gaussian. The points are from a table of so many rows. */
bool fit_start(Fit *fit, Start start, int64_t rows);

/* From that one to one for each group. A group that was mostly left out starts from all its points.
 */
bool fit_each_group(Fit *fit);
