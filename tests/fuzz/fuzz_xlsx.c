/* Any workbook becomes text, or gets a message. Input that starts as a zip file does is used as it
 * is; otherwise its lines are the insides of the XML parts, which no checksum then hides. */
#include <stdlib.h>
#include <string.h>

#include "input/xlsx/xlsx.h"
#include "support/workbooks.h"

static Buffer from_lines(char *text) {
    TestWorkbook workbook = {0};
    workbook.book = strsep(&text, "\n");
    workbook.styles = strsep(&text, "\n");
    workbook.strings = strsep(&text, "\n");
    workbook.sheets[0] = strsep(&text, "\n");
    workbook.sheets[1] = text;
    return test_workbook(&workbook);
}

/* A few cells can span a vast sheet, which is no fault but is slow. */
static int cancel_late(void *calls, const char *stage, double done) {
    (void)stage, (void)done;
    return ++*(int *)calls > 40;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Buffer zip = {0};
    if (size > 2 && memcmp(data, "PK", 2) == 0)
        buffer_append(&zip, data, size);
    else
        zip = from_lines(arena_text(&arena, (const char *)data, size));

    int calls = 0;
    Job job = {.threads = 1, .progress = cancel_late, .progress_user = &calls};
    Staging staging = {0};
    TextFile file = {.name = "fuzz.xlsx"};
    SheetChoice choice;
    Error error = {0};
    if (!staging_write(&staging, zip.data, zip.size, &error) ||
        !staging_finish(&staging, 0, &file, &error))
        abort();
    Options options = {.sheet = size % 4 ? NULL : "2", .decimal = size % 3 ? '.' : ','};
    bool ok = xlsx_to_csv(&file, &options, &job, &staging, &choice, &arena, &error);
    if (ok ? staging.size == file.size : !error.message[0])
        abort();
    staging_free(&staging);
    buffer_free(&zip);
    arena_free(&arena);
    return 0;
}
