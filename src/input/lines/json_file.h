/* A file with a JSON object on each line, as a table with a column for each key. */
#pragma once

#include "base/arena.h"
#include "base/job.h"
#include "input/staging.h"

/* If the file is such, it is closed and becomes its CSV in `staging`. `warning` is then set if some
 * lines are no objects, and lives in the arena. */
bool json_lines_stage(TextFile *file, const Job *job, Staging *staging, bool *is_json,
                      const char **warning, Arena *arena, Error *error);
