/* What columns in memory hold. A sample of rows is spelled out and surveyed as a file's would be,
 * so that every way in gives the same kinds, time column and warnings. */
#pragma once

#include "input/memory/batches.h"

/* Completes the table's format from the batches that it has so far. */
bool kinds_settle(Batches *table, const Options *options, Error *error);
