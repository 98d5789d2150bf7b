#include "input/staging.h"

#include <unistd.h>

#include "base/file.h"

enum { WRITE_SIZE = 1 << 17 };

static bool flush(Staging *staging, Error *error) {
    staging->open = staging->open || file_open_temporary(&staging->descriptor, error);
    size_t size = staging->unwritten.size;
    staging->unwritten.size = 0;
    return staging->open &&
           file_write(staging->descriptor, TEMPORARY_FILE, staging->unwritten.data, size, error);
}

bool staging_write(Staging *staging, const void *bytes, size_t size, Error *error) {
    if (!buffer_append(&staging->unwritten, bytes, size))
        return FAIL_MEMORY(error);
    staging->size += (int64_t)size;
    return staging->unwritten.size < WRITE_SIZE || flush(staging, error);
}

bool staging_copy(Staging *staging, ByteStream *stream, Error *error) {
    for (;;) {
        Bytes next;
        if (!byte_stream_peek(stream, 1, &next, error))
            return false;
        if (!next.size)
            return true;
        if (!staging_write(staging, next.data, next.size, error))
            return false;
        byte_stream_skip(stream, next.size);
    }
}

bool staging_finish(Staging *staging, int64_t start, TextFile *file, Error *error) {
    if (!flush(staging, error))
        return false;
    *file = (TextFile){file->name, staging->descriptor, staging->size - start, start, true};
    return true;
}

void staging_free(Staging *staging) {
    if (staging->open)
        close(staging->descriptor);
    buffer_free(&staging->unwritten);
}
