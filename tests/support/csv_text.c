#include "support/csv_text.h"

#include <string.h>

#include "base/text.h"
#include "support/inputs.h"
#include "support/testing.h"
#include "system/file.h"

TextFile csv_text_file(const void *bytes, size_t size) {
    TextFile file = {.name = "t.csv", .size = (int64_t)size};
    assert_ok(file_open_temporary(&file.descriptor, &error));
    assert_ok(file_write_at(file.descriptor, file.name, 0, bytes, size, &error));
    return file;
}

static const char *keep(Buffer *text, Arena *arena) {
    const char *kept = arena_text(arena, text->data, text->size);
    buffer_free(text);
    return kept;
}

CsvReading csv_text_read(const char *text, const Options *options) {
    static Arena arena;
    arena_free(&arena);
    Options defaults = options_default();
    Job job = test_job(2);
    Source *source = NULL;
    Error error;
    if (!csv_open(csv_text_file(text, strlen(text)), options ? options : &defaults, NULL, &job,
                  &source, &error))
        return (CsvReading){arena_format(&arena, "error: %s", error.message), "", "", "",
                            .rows = 0};

    CsvReading reading = {.rows = source->rows};
    reading.table = input_dump(source, 2, &reading.notes);
    Buffer kinds = {0}, units = {0}, said = {0};
    for (int j = 0; j < source->schema.width; j++) {
        text_format(&kinds, "%c", "NTCX"[source->schema.columns[j].kind]);
        text_format(&units, "%s%s", j ? "," : "", source->schema.columns[j].unit);
    }
    for (int i = 0; i < source->warnings.count; i++)
        text_format(&said, "%s\n", source->warnings.items[i]);
    for (int i = 0; i < MIN(reading.notes.rejected_rows, NOTED_REJECTIONS); i++)
        text_format(&said, "%s\n", reading.notes.rejections[i]);
    reading.kinds = keep(&kinds, &arena);
    reading.units = keep(&units, &arena);
    reading.said = keep(&said, &arena);
    source->close(source);
    return reading;
}
