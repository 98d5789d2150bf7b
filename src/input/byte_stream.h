/* Bytes that are read once, in order: from a file or a pipe, or decoded from another stream. */
#pragma once

#include "base/job.h"

typedef struct ByteStream ByteStream;

/* Opens a path, or standard input for "-". The job's progress can cancel a wait for a pipe. */
bool byte_stream_open(const char *path, const Job *job, ByteStream **stream, Error *error);
/* Closes the streams under it too. NULL is allowed. */
void byte_stream_close(ByteStream *stream);

/* What messages call it. */
const char *byte_stream_name(const ByteStream *stream);

/* Waits for one byte, then gives as many as have arrived; none at the end. */
bool byte_stream_read(ByteStream *stream, void *bytes, size_t room, size_t *got, Error *error);

typedef struct {
    char *data;
    size_t size;
} Bytes;

static inline void bytes_advance(Bytes *bytes, size_t count) {
    bytes->data += count;
    bytes->size -= count;
}

/* Shows what comes next without taking it: at least `least` bytes, unless the stream ends. */
bool byte_stream_peek(ByteStream *stream, size_t least, Bytes *next, Error *error);
/* Takes some of the bytes that were shown. */
void byte_stream_skip(ByteStream *stream, size_t count);

/* The descriptor and size of a regular file whose bytes are the stream's own; false for others. */
bool byte_stream_is_file(const ByteStream *stream, int *descriptor, int64_t *size);

/* Turns bytes into other bytes. Implementations embed it as their first member. */
typedef struct Decoder Decoder;
struct Decoder {
    /* Advances both as far as it can. `name` is for messages. */
    bool (*decode)(Decoder *decoder, const char *name, Bytes *in, Bytes *out, Error *error);
    void (*close)(Decoder *decoder);
    bool midway;  /* the input may not end here */
    bool has_all; /* it has ended, so nothing is to be held back */
};

/* Makes `*stream` the decoded stream. Takes over the decoder, even on failure; a NULL one is a
 * failed allocation. */
bool byte_stream_decode(ByteStream **stream, Decoder *decoder, Error *error);
