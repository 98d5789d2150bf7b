/* Files to read, and temporary files that cannot be left behind. Messages call each `name`. */
#pragma once

#include "base/common.h"
#include "base/error.h"

bool file_open(const char *path, int *descriptor, Error *error);
/* A file in TMPDIR with no name, readable by this user only, which vanishes when closed. */
bool file_open_temporary(int *descriptor, Error *error);
/* A second descriptor for a file that is read, which outlives the first. */
bool file_duplicate(int descriptor, const char *name, int *copy, Error *error);
void file_close(int descriptor);

/* Whether another run would find the same file there, as it would not a pipe. */
bool file_is_lasting(const char *path);

/* Reads exactly `size` bytes; a file that has become too short is an error. Several threads may do
 * this or the next at once. */
bool file_read_at(int descriptor, const char *name, int64_t offset, void *bytes, size_t size,
                  Error *error);
bool file_write_at(int descriptor, const char *name, int64_t offset, const void *bytes, size_t size,
                   Error *error);

/* A file or a pipe that is read once, from its start. */
typedef struct {
    int descriptor;
    int64_t size; /* NONE unless it can also be read at any offset */
    int64_t done;
    bool ended;
} FileStream;

/* "-" is standard input. After a failure too, close the descriptor unless it is negative. */
bool file_stream_open(FileStream *stream, const char *path, const char *name, Error *error);
/* Takes what arrives within a moment, which may be nothing, so that the wait can be cancelled. */
bool file_stream_read(FileStream *stream, const char *name, void *bytes, size_t room, size_t *got,
                      Error *error);

/* What messages call a temporary file. */
#define TEMPORARY_FILE "a temporary file (TMPDIR sets its folder)"
