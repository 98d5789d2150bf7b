/* The robust method, from a sample to a model. */
#pragma once

#include "model/fitted.h"

/* The model has its space already, with at least one axis. */
bool learn(const Job *job, const Options *options, const Training *training, Model *model,
           Error *error);
