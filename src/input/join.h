/* A table with the columns of a second file, such as a laboratory's results, added at its right. */
#pragma once

#include "base/job.h"
#include "table/source.h"

/* Each result goes to the last row of its batch if both tables have the --batch column, and
 * otherwise to the last row at or before its time. On success the new source takes the
 * place of the old one, and owns it. */
bool join_results(Source **source, const Options *options, const Job *job, Error *error);
