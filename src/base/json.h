/* Builds a JSON document from the top down. Like an arena it remembers a failed allocation, so
 * only json_finish needs a test. `Json json = {0}` is an empty one.
 *
 * `key` is NULL for the top value and within an array. */
#pragma once

#include "base/buffer.h"

enum { JSON_DEEPEST = 8 };

typedef struct {
    struct json_t *root, *open[JSON_DEEPEST];
    int depth;
    bool failed;
    bool compact; /* written on one line */
} Json;

void json_open_object(Json *json, const char *key);
void json_open_array(Json *json, const char *key);
void json_close(Json *json);

void json_put_text(Json *json, const char *key, const char *text); /* null for NULL */
void json_put_number(Json *json, const char *key, double number);  /* null unless finite */
void json_put_count(Json *json, const char *key, int64_t count);
void json_put_flag(Json *json, const char *key, bool flag);

/* Appends the document as ASCII, each number in its shortest exact form, and frees it. */
bool json_finish(Json *json, Buffer *text);
