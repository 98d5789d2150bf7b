#include "input/lines/json_file.h"

#include <inttypes.h>

#include "input/format.h"
#include "input/lines/lines.h"
#include "input/lines/message.h"

typedef struct {
    Lines lines;
    Message message;
    Dictionary *keys;
    int64_t skipped, first_skipped;
} JsonLines;

/* The message is empty at the end. */
static bool next_object(JsonLines *json, Error *error) {
    for (Text line; lines_next(&json->lines, &line, error);) {
        bool is_object = message_read_json(&json->message, line.at ? line : text_of(""));
        if (json->message.arena.failed)
            return FAIL_MEMORY(error);
        if (!line.at && json->lines.latest.offset < json->lines.file->size)
            return format_fail_long_line(json->lines.file->name, error);
        if (!line.at || message_count(&json->message) > 0)
            return true;
        if (!is_object && text_trim(line).length && !json->skipped++)
            json->first_skipped = json->lines.latest.line;
    }
    return false;
}

static bool gather_keys(JsonLines *json, Error *error) {
    do {
        if (!next_object(json, error))
            return false;
        for (int k = 0, code = 0; k < message_count(&json->message); k++) {
            const char *key = message_entry(&json->message, k)->key;
            if (!dictionary_add(json->keys, key, strlen(key), &code))
                return FAIL_MEMORY(error);
            if (code >= MOST_COLUMNS)
                return FAIL(error, ASTRAY_BAD_INPUT, "%s: more than the limit of %d keys",
                            json->lines.file->name, MOST_COLUMNS);
        }
    } while (message_count(&json->message) > 0);
    return dictionary_size(json->keys) > 0 ||
           FAIL(error, ASTRAY_BAD_INPUT,
                "%s: this is JSON, but not one whole object on each line; `jq -c` writes that",
                json->lines.file->name);
}

static bool write_rows(JsonLines *json, const char **cells, Staging *staging, Error *error) {
    int width = dictionary_size(json->keys);
    Buffer text = {0};
    bool ok = true;
    for (int j = 0; j < width; j++)
        cells[j] = dictionary_name(json->keys, j);
    do {
        text.size = 0;
        put_cells(cells, width, ',', &text);
        ok = (!text.failed || FAIL_MEMORY(error)) &&
             staging_write(staging, text.data, text.size, error) && next_object(json, error);
        memset((void *)cells, 0, (size_t)width * sizeof *cells);
        for (int k = 0; ok && k < message_count(&json->message); k++) {
            const Entry *entry = message_entry(&json->message, k);
            int j = dictionary_find(json->keys, entry->key, strlen(entry->key));
            if (j != NONE)
                cells[j] = entry->text;
        }
    } while (ok && message_count(&json->message) > 0);
    buffer_free(&text);
    return ok;
}

static bool stage_objects(JsonLines *json, Staging *staging, const char **warning, Arena *arena,
                          Error *error) {
    lines_seek(&json->lines, 0);
    if (!gather_keys(json, error))
        return false;
    if (json->skipped > 0)
        *warning = arena_format(
            arena, "%s, line %" PRId64 ": no JSON object; %" PRId64 " such line%s skipped",
            json->lines.file->name, json->first_skipped, json->skipped,
            json->skipped > 1 ? "s were" : " was");
    const char **cells = NEW(arena, const char *, dictionary_size(json->keys));
    lines_seek(&json->lines, 0);
    return cells ? write_rows(json, cells, staging, error) : FAIL_MEMORY(error);
}

bool json_lines_stage(TextFile *file, const Job *job, Staging *staging, bool *is_json,
                      const char **warning, Arena *arena, Error *error) {
    JsonLines json = {.lines = {.file = file, .job = job}, .keys = dictionary_new()};
    int64_t start = staging->size;
    Text line = text_of("");
    bool ok = json.keys || FAIL_MEMORY(error);
    while (ok && line.at && !text_trim(line).length)
        ok = lines_next(&json.lines, &line, error);
    *is_json = ok && line.at && line_is_json(line);
    ok = ok && (!*is_json || stage_objects(&json, staging, warning, arena, error));
    buffer_free(&json.lines.text);
    message_free(&json.message);
    dictionary_free(json.keys);
    if (!ok || !*is_json)
        return ok;
    text_file_close(file);
    return staging_finish(staging, start, file, error);
}
