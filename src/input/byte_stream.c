#include "input/byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HELD_SIZE = 1 << 17,
    PIPE_SIZE = 1 << 20,
    CANCEL_POLL_MS = 100,
    UNKNOWN_SIZE = -1,
};

struct ByteStream {
    char *name;
    Bytes held; /* read ahead, in `storage` */
    bool ended;

    /* Either a descriptor, */
    int descriptor;
    int64_t size, done;
    Job job;
    /* or a decoder of another stream. */
    Decoder *decoder;
    ByteStream *inner;

    char storage[];
};

static ByteStream *new_stream(const char *name) {
    size_t name_size = strlen(name) + 1;
    ByteStream *stream = malloc(sizeof *stream + HELD_SIZE + name_size);
    if (stream)
        *stream = (ByteStream){.name = memcpy(stream->storage + HELD_SIZE, name, name_size),
                               .held = {stream->storage, 0},
                               .descriptor = NONE,
                               .size = UNKNOWN_SIZE};
    return stream;
}

static bool attach(ByteStream *stream, const char *path, Error *error) {
    /* Without O_NONBLOCK, the wait for a named pipe's writer could not be cancelled. */
    stream->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0)
        return FAIL_SYSTEM(error, "open", stream->name);
    if (S_ISDIR(status.st_mode))
        return FAIL(error, ASTRAY_BAD_INPUT, "%s: is a folder; name its files, as in %s/*.csv",
                    stream->name, stream->name);
    if (S_ISREG(status.st_mode) && status.st_size > 0 &&
        lseek(stream->descriptor, 0, SEEK_CUR) == 0)
        stream->size = status.st_size;
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode))
        fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* only faster, so it may fail */
#endif
    return true;
}

bool byte_stream_open(const char *path, const Job *job, ByteStream **stream, Error *error) {
    *stream = new_stream(strcmp(path, "-") == 0 ? "standard input" : path);
    if (!*stream)
        return FAIL_MEMORY(error);
    (*stream)->job = *job;
    if (attach(*stream, path, error))
        return true;
    byte_stream_close(*stream);
    *stream = NULL;
    return false;
}

void byte_stream_close(ByteStream *stream) {
    while (stream) {
        ByteStream *inner = stream->inner;
        if (stream->decoder)
            stream->decoder->close(stream->decoder);
        if (stream->descriptor >= 0)
            close(stream->descriptor);
        free(stream);
        stream = inner;
    }
}

const char *byte_stream_name(const ByteStream *stream) {
    return stream->name;
}

bool byte_stream_is_file(const ByteStream *stream, int *descriptor, int64_t *size) {
    *descriptor = stream->descriptor;
    *size = stream->size;
    return stream->size != UNKNOWN_SIZE;
}

bool byte_stream_decode(ByteStream **stream, Decoder *decoder, Error *error) {
    ByteStream *outer = decoder ? new_stream((*stream)->name) : NULL;
    if (!outer) {
        if (decoder)
            decoder->close(decoder);
        return FAIL_MEMORY(error);
    }
    outer->decoder = decoder;
    outer->inner = *stream;
    *stream = outer;
    return true;
}

static bool pull_descriptor(ByteStream *stream, Bytes *out, Error *error) {
    for (;;) {
        double done = stream->size > 0 ? (double)stream->done / (double)stream->size : 0;
        if (!job_progress(&stream->job, "Reading", MIN(done, 1), error))
            return false;
        struct pollfd wait = {.fd = stream->descriptor, .events = POLLIN};
        int ready = poll(&wait, 1, CANCEL_POLL_MS);
        if (ready == 0)
            continue;
        ssize_t got = ready > 0 ? read(stream->descriptor, out->data, out->size) : -1;
        if (got >= 0) {
            stream->ended = got == 0;
            stream->done += got;
            bytes_advance(out, (size_t)got);
            return got > 0 || stream->done >= stream->size ||
                   FAIL(error, ASTRAY_IO_FAILURE, "%s: the file shrank while it was read",
                        stream->name);
        }
        if (errno != EINTR && errno != EAGAIN)
            return FAIL_SYSTEM(error, "read", stream->name);
    }
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the streams are stacked */
static bool hold_more(ByteStream *stream, Error *error);

static bool pull_decoder(ByteStream *stream, Bytes *out, Error *error) {
    ByteStream *inner = stream->inner;
    for (size_t room = out->size;;) {
        size_t before = inner->held.size;
        if (!stream->decoder->decode(stream->decoder, stream->name, &inner->held, out, error))
            return false;
        if (out->size < room)
            return true;
        if (inner->held.size < before)
            continue;
        if (stream->decoder->has_all)
            break;
        stream->decoder->has_all = inner->ended;
        if (!inner->ended && !hold_more(inner, error))
            return false;
    }
    stream->ended = true;
    return (!stream->decoder->midway && !inner->held.size) ||
           FAIL(error, ASTRAY_BAD_INPUT, "%s: the file is cut off; copy or export it again",
                stream->name);
}

/* Adds at least one byte to what is held, unless the stream ends. */
static bool hold_more(ByteStream *stream, Error *error) {
    stream->held.data = memmove(stream->storage, stream->held.data, stream->held.size);
    Bytes out = {stream->storage + stream->held.size, HELD_SIZE - stream->held.size};
    bool ok =
        stream->decoder ? pull_decoder(stream, &out, error) : pull_descriptor(stream, &out, error);
    stream->held.size = HELD_SIZE - out.size;
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

bool byte_stream_peek(ByteStream *stream, size_t least, Bytes *next, Error *error) {
    while (stream->held.size < least && !stream->ended)
        if (!hold_more(stream, error))
            return false;
    *next = stream->held;
    return true;
}

void byte_stream_skip(ByteStream *stream, size_t count) {
    bytes_advance(&stream->held, count);
}

bool byte_stream_read(ByteStream *stream, void *bytes, size_t room, size_t *got, Error *error) {
    Bytes next;
    if (!byte_stream_peek(stream, 1, &next, error))
        return false;
    *got = MIN(room, next.size);
    memcpy(bytes, next.data, *got);
    byte_stream_skip(stream, *got);
    return true;
}
