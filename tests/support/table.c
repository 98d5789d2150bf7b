#include "support/table.h"

#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

typedef struct {
    Reader reader;
    const TestTable *table;
} TestReader;

static bool read_rows(Reader *reader, int64_t first, int count, Block *block, ReadNotes *notes,
                      Error *error) {
    (void)notes, (void)error;
    Block part = block_part(&((TestReader *)reader)->table->all, (int)first, count);
    block_append(block, &part);
    return true;
}

static void close_reader(Reader *reader) {
    free(reader);
}

static bool open_reader(const Source *source, const bool *wanted, Reader **reader, Error *error) {
    (void)wanted;
    TestReader *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (TestReader){{read_rows, close_reader}, (const TestTable *)source};
    *reader = &made->reader;
    return true;
}

static void close_table(Source *source) {
    for (int j = 0; j < source->schema.width; j++)
        dictionary_free(source->schema.columns[j].categories);
    arena_free(&((TestTable *)source)->arena);
    free(source);
}

TestTable *test_table(int rows, int width) {
    TestTable *table = calloc(1, sizeof *table);
    Column *columns = NEW(&table->arena, Column, width);
    assert_true(block_init(&table->all, width, rows, &table->arena));
    table->all.time_text = NEW(&table->arena, TimeText, rows);
    table->all.count = rows;
    for (int i = 0; i < rows; i++)
        table->all.row[i] = i;
    for (int j = 0; j < width; j++)
        columns[j] = (Column){.name = arena_format(&table->arena, "x%d", j), .unit = ""};
    table->source = (Source){.name = "test",
                             .schema = {.columns = columns, .width = width, .time = NONE},
                             .rows = rows,
                             .open_reader = open_reader,
                             .close = close_table};
    return table;
}

void test_table_add_time(TestTable *table, int column, double step) {
    const double start_of_2026 = 1767225600;
    table->source.schema.columns[column].kind = KIND_TIME;
    table->source.schema.time = column;
    for (int i = 0; i < table->all.count; i++)
        test_column(table, column)[i] = start_of_2026 + i * step;
}

void test_table_add_categories(TestTable *table, int column, const char *const *names, int count) {
    Column *described = &table->source.schema.columns[column];
    described->kind = KIND_CATEGORY;
    described->categories = dictionary_new();
    for (int k = 0, code = 0; k < count; k++)
        assert_true(dictionary_add(described->categories, names[k], strlen(names[k]), &code));
}
