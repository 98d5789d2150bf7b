/* A source made in memory, for tests of what comes after the input. */
#pragma once

#include "table/source.h"

typedef struct {
    Source source;
    Block all;
    Arena arena;
} TestTable;

/* Number columns x0, x1, ..., all zero. Close it through `source`. */
TestTable *test_table(int rows, int width);

static inline double *test_column(const TestTable *table, int column) {
    return block_column(&table->all, column);
}

/* Makes a column the time, in even steps from the start of 2026. */
void test_table_add_time(TestTable *table, int column, double step);
/* Makes a column a category; a cell's value is then its place in `names`. */
void test_table_add_categories(TestTable *table, int column, const char *const *names, int count);
