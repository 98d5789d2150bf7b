/* One private temporary file that holds, end to end, all input that cannot be read where it is.
 * `Staging staging = {0}` is an empty one. */
#pragma once

#include "base/buffer.h"
#include "input/byte_stream.h"
#include "input/text_file.h"
#include "system/thread.h"

/* The bytes that are on their way to the file. */
typedef struct {
    Buffer bytes;
    int64_t offset;
    Thread thread;
    bool running, failed;
    Error error;
} Outgoing;

typedef struct {
    int64_t size;
    bool open;
    int descriptor;
    Buffer unwritten;
    bool may_use_thread; /* which has ended when staging_finish or staging_free returns */
    Outgoing outgoing;
} Staging;

bool staging_write(Staging *staging, const void *bytes, size_t size, Error *error);
/* Writes all that is left of a stream. */
bool staging_copy(Staging *staging, ByteStream *stream, Error *error);

/* Makes `file`, which keeps its name, all that was written since the size was `start`. */
bool staging_finish(Staging *staging, int64_t start, TextFile *file, Error *error);
void staging_free(Staging *staging);
