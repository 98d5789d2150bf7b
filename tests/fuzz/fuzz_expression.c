/* Any text as --where, --from and --baseline chooses some rows, or gets a message. */
#include <stdlib.h>

#include "support/table.h"
#include "table/selection.h"

static const Source *table(void) {
    static const char *const states[] = {"RUN", "IDLE"};
    static TestTable *made;
    if (!made) {
        made = test_table(8, 3);
        test_table_add_time(made, 0, 40000);
        test_table_add_categories(made, 1, states, COUNT_OF(states));
    }
    return &made->source;
}

static void check(bool ok, const View *view, const Error *error) {
    if (ok ? view_count(*view) == 0 : !error->message[0])
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const char *text = arena_text(&arena, (const char *)data, size);
    Job job = {.threads = 1};
    Options where = {.where = {&text, 1}}, bounds = {.from = text, .baseline = {&text, 1}};
    View view;
    Error errors[3] = {0};
    check(selection_choose(&job, &where, table(), &view, &arena, &errors[0]), &view, &errors[0]);
    check(selection_choose(&job, &bounds, table(), &view, &arena, &errors[1]), &view, &errors[1]);
    check(selection_baseline(&job, &bounds, (View){table(), NULL}, &view, &arena, &errors[2]),
          &view, &errors[2]);
    arena_free(&arena);
    return 0;
}
