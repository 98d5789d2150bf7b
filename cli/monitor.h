/* The commands that make and use a model. */
#pragma once

#include "commands.h"

int run_fit(const Request *request);
int run_score(const Request *request);
