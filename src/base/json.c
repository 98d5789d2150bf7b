#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "base/number.h"
#include "base/text.h"

/* Takes over `value`, which is NULL if it could not be made. */
static void put(Json *json, const char *key, json_t *value) {
    if (json->failed || !value) {
        json_decref(value);
        json->failed = true;
    } else if (json->depth == 0) {
        json->root = value;
    } else {
        json_t *parent = json->open[json->depth - 1];
        json->failed = key ? json_object_set_new(parent, key, value) != 0
                           : json_array_append_new(parent, value) != 0;
    }
}

static void open_value(Json *json, const char *key, json_t *value) {
    put(json, key, value);
    json->open[json->depth++] = value;
}

void json_open_object(Json *json, const char *key) {
    open_value(json, key, json_object());
}

void json_open_array(Json *json, const char *key) {
    open_value(json, key, json_array());
}

void json_close(Json *json) {
    json->depth--;
}

void json_put_text(Json *json, const char *key, const char *text) {
    if (!text) {
        put(json, key, json_null());
        return;
    }
    char *valid = strdup(text);
    if (valid)
        text_make_valid(valid);
    put(json, key, json_string(valid));
    free(valid);
}

void json_put_number(Json *json, const char *key, double number) {
    put(json, key, isfinite(number) ? json_real(number) : json_null());
}

void json_put_count(Json *json, const char *key, int64_t count) {
    put(json, key, json_integer(count));
}

void json_put_flag(Json *json, const char *key, bool flag) {
    put(json, key, json_boolean(flag));
}

static size_t string_length(const char *quoted) {
    size_t length = 1;
    while (quoted[length] != '"')
        length += quoted[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* jansson writes every real with 17 digits, so that 24.22 comes out as 24.219999999999999. */
static void append_with_short_reals(Buffer *text, const char *dump) {
    while (*dump) {
        size_t length = *dump == '"' ? string_length(dump) : MAX(strcspn(dump, "\" ,\n:[]{}"), 1);
        double number = 0;
        char shortest[NUMBER_TEXT_SIZE];
        if (memchr(dump, '.', length) && number_parse(dump, length, '.', &number) &&
            number != trunc(number))
            buffer_append(text, shortest, (size_t)number_format(number, 0, shortest));
        else
            buffer_append(text, dump, length);
        dump += length;
    }
}

static int collect(const char *bytes, size_t size, void *buffer) {
    return buffer_append(buffer, bytes, size) ? 0 : -1;
}

bool json_finish(Json *json, Buffer *text) {
    Buffer dump = {0};
    /* As ASCII, a document cannot carry a control sequence to a terminal. */
    size_t flags = (json->compact ? JSON_COMPACT : JSON_INDENT(2)) | JSON_ENSURE_ASCII;
    bool ok = !json->failed && json_dump_callback(json->root, collect, &dump, flags) == 0 &&
              buffer_append(&dump, "\n", sizeof "\n") && !dump.failed;
    json_decref(json->root);
    *json = (Json){0};
    if (ok)
        append_with_short_reals(text, dump.data);
    buffer_free(&dump);
    return ok && !text->failed;
}
