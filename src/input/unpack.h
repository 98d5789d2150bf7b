/* From a path to UTF-8 text, whatever it is wrapped in. Formats are known by their content. */
#pragma once

#include "base/options.h"
#include "input/byte_stream.h"

/* Opens a path, undoes gzip or zstd and applies --encoding. A zip file is left as it is, and sets
 * `zipped`; any other binary file gets a message that says how to bring it in. */
bool unpack_open(const char *path, const Options *options, const Job *job, ByteStream **stream,
                 bool *zipped, Error *error);
