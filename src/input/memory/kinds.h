/* What columns in memory hold: their types say some of it, and the rest is inferred from a sample,
 * as it is for a file. */
#pragma once

#include "input/memory/batches.h"

/* Completes the table's format from the batches that it has so far. */
bool kinds_settle(Batches *table, const Options *options, Error *error);
