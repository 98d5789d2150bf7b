/* A cheap first guess at the local that a row is in, so that most rows are scored in only one. */
#pragma once

#include "model/fitted.h"

/* Builds the model's router from its locals. False if memory runs out. */
bool router_build(Model *model);
