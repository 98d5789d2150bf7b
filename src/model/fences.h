/* The range in which each of a baseline's columns is ordinary by itself. */
#pragma once

#include "model/fitted.h"

/* `drifting` is by coordinate, or NULL. False if memory runs out. */
bool fences_build(Model *model, const Training *training, const bool *drifting);
