/* The ways in which the features of usual batches depart together: their principal components. */
#pragma once

#include "batch/reference.h"

/* Sets the reference's factors and rank, from the departures of each of its batches. False if
 * memory runs out. */
bool batch_factors_find(BatchReference *reference, const double *const *departures);
