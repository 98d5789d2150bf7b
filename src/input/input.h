/* The ways in which a table comes in. */
#pragma once

#include "base/job.h"
#include "base/options.h"
#include "table/source.h"

/* Files, in order, as one table; "-" is standard input. */
bool input_open_files(const char *const *paths, int count, const Options *options, const Job *job,
                      Source **source, Error *error);
