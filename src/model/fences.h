/* The range in which each of a baseline's columns is ordinary by itself. */
#pragma once

#include "model/fitted.h"

/* False if memory runs out. */
bool fences_build(Model *model, const Training *training);

/* The baseline's own range, without its tails: what the fence was put around. */
void fence_range(const Fence *fence, double *low, double *high);
