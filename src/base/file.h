/* Whole reads and writes on file descriptors, and temporary files that cannot be left behind. */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* A file in TMPDIR with no name, readable by this user only, which vanishes when closed. */
bool file_open_temporary(int *descriptor, Error *error);

/* Reads exactly `size` bytes; a file that has become too short is an error. */
bool file_read_at(int descriptor, const char *name, int64_t offset, void *bytes, size_t size,
                  Error *error);
bool file_write(int descriptor, const char *name, const void *bytes, size_t size, Error *error);
/* Several threads may do this at once. */
bool file_write_at(int descriptor, const char *name, int64_t offset, const void *bytes, size_t size,
                   Error *error);

/* What messages call a temporary file. */
#define TEMPORARY_FILE "a temporary file (TMPDIR sets its folder)"
