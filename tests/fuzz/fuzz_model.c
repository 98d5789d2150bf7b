/* Any text is refused with a message, or is a model that can score rows and report on them. */
#include <math.h>
#include <stdlib.h>

#include "astray/astray.h"

enum { ROWS = 24, MOST_COLUMNS = 16 };

static int discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return 0;
}

static void score_some_rows(const astray_model *model) {
    static const double values[] = {20, 60, 100, 1, 0, NAN, 21, -999, 1e300, 101, 2};
    double cells[MOST_COLUMNS][ROWS];
    astray_column columns[MOST_COLUMNS];
    int count = 0;
    for (; count < MOST_COLUMNS && astray_model_column(model, count); count++) {
        for (int i = 0; i < ROWS; i++)
            cells[count][i] = values[(i / 2 + count * (i % 3)) % (sizeof values / sizeof *values)];
        columns[count] =
            (astray_column){.name = astray_model_column(model, count), .cells = cells[count]};
    }
    astray_input input = {.columns = columns, .column_count = count, .row_count = ROWS};
    astray_options *options = astray_options_new(ASTRAY_SCORE);
    astray_result *result = NULL;
    astray_error error;
    astray_options_set(options, "threads", "1", &error);
    if (astray_score(model, &input, options, &result, &error) == ASTRAY_OK)
        for (astray_format format = ASTRAY_SUMMARY; format <= ASTRAY_REPORT; format++)
            astray_write(result, format, discard, NULL, &error);
    astray_result_free(result);
    astray_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    astray_model *model = NULL;
    astray_error error = {0};
    if (astray_model_from_bytes((const char *)data, size, &model, &error) == ASTRAY_OK)
        score_some_rows(model);
    else if (model || !error.message[0])
        abort();
    astray_model_free(model);
    return 0;
}
