/* Long format, with a row for each reading (tag, time, value), as a table with a column a tag. */
#pragma once

#include "base/job.h"
#include "table/source.h"

/* Replaces `*source` with its pivot if it is in long format. On failure it is closed. */
bool pivot_if_long(Source **source, const Options *options, const Job *job, Error *error);
