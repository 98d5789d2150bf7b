/* The range in which each of a baseline's columns is ordinary by itself. */
#pragma once

#include "model/fitted.h"

/* False if memory runs out. */
bool fences_build(Model *model, const Training *training);

/* For a model file that gives the fence alone. */
void fence_infer_range(Fence *fence);
