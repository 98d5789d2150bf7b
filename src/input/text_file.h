/* Text that can be read at any offset: the user's own file, or a stretch of a temporary one that
 * holds it unpacked and in UTF-8. */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct {
    const char *name; /* as the user gave it */
    int descriptor;   /* NONE to open `name` for each read, so that thousands can be in use */
    int64_t size;
    int64_t start; /* of the text in the file */
    bool borrowed; /* somebody else closes the descriptor */
} TextFile;

/* Reads exactly `size` bytes. Several threads may read at once. */
bool text_file_read(const TextFile *file, int64_t offset, void *bytes, size_t size, Error *error);
void text_file_close(TextFile *file);
