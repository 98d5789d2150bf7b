/* Where an output's bytes go. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    void *context;
    bool (*write)(void *context, const void *bytes, size_t size, Error *error);
} Sink;

/* Writes what `text` holds, unless building it ran out of memory, and empties it. */
static inline bool sink_drain(const Sink *sink, Buffer *text, Error *error) {
    size_t size = text->size;
    text->size = 0;
    if (text->failed)
        return FAIL_MEMORY(error);
    return size == 0 || sink->write(sink->context, text->data, size, error);
}
