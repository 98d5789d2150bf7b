/* Makes one plain table of whatever a live pipe brings: JSON lines; a line for each reading, with
 * its tag; or a table whose header changes on the way. A plain table passes as it is. */
#pragma once

#include "base/options.h"
#include "input/byte_stream.h"
#include "table/schema.h"

/* `like` has the columns that are expected, and outlives it. NULL if memory runs out. */
Decoder *tabulator_new(const Schema *like, const Options *options);
