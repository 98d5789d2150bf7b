/* One line of a log as named cells, whether it is a JSON object or delimited text. */
#pragma once

#include "base/buffer.h"
#include "input/cells/cells.h"
#include "table/dictionary.h"

typedef struct {
    const char *key; /* "" if it has none */
    const char *text;
} Entry;

/* `Message message = {0}` is an empty one. Its arena notes a failure. */
typedef struct {
    Buffer entries; /* Entry */
    Arena arena;
} Message;

static inline int message_count(const Message *message) {
    return (int)BUFFER_COUNT(&message->entries, Entry);
}

static inline const Entry *message_entry(const Message *message, int k) {
    return (const Entry *)message->entries.data + k;
}

void message_free(Message *message);

/* Whether the line starts as a JSON object does. */
bool line_is_json(Text line);
/* A nested object's keys are joined with points. False, and empty, unless the line is an object. */
bool message_read_json(Message *message, Text line);
/* The keys are the texts of `header`, as far as it has any. */
void message_read_fields(Message *message, Text line, char delimiter, const Message *header);

/* The usual delimiter that cuts the line into most fields. */
char line_delimiter(Text line);

/* How many of its texts are among the names, or NONE if it has a value, as a header would not. */
int message_names_among(const Message *message, Dictionary *names);

/* Appends a line of delimited text. A NULL cell is empty. */
void put_cells(const char *const *cells, int count, char delimiter, Buffer *text);

/* Whether it is a header with most of these names, or with few others. */
bool message_is_header(const Message *message, Dictionary *names);
/* By their texts. */
bool message_equals(const Message *a, const Message *b);
