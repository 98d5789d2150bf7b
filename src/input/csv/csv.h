/* Delimited text as a source. */
#pragma once

#include "base/job.h"
#include "base/options.h"
#include "table/source.h"

/* Text that can be read at any offset: the user's own file, or a temporary one that holds it
 * unpacked and in UTF-8. */
typedef struct {
    const char *name; /* as the user gave it */
    int descriptor;
    int64_t size;
} TextFile;

/* Works out the file's layout and indexes its rows. Takes over the descriptor, even on failure. */
bool csv_open(TextFile file, const Options *options, const Job *job, Source **source, Error *error);
