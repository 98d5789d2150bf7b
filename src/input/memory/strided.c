#include "input/input.h"
#include "input/memory/batches.h"

static bool check_column(const astray_column *column, int index, int64_t rows, Error *error) {
    bool valid = (unsigned)column->type <= ASTRAY_UINT64 && (column->cells || rows == 0) &&
                 column->category_count >= 0 &&
                 !(column->categories && column->type == ASTRAY_STRING);
    return valid || FAIL(error, ASTRAY_BAD_USAGE,
                         "column %d needs cells of a known type, and numbers if it has categories",
                         index + 1);
}

static Array make_array(const void *cells, astray_cell_type type, ptrdiff_t stride, int64_t rows) {
    static const Array layouts[] = {
        [ASTRAY_FLOAT64] = {.type = CELLS_FLOAT, .size = sizeof(double)},
        [ASTRAY_FLOAT32] = {.type = CELLS_FLOAT, .size = sizeof(float)},
        [ASTRAY_INT32] = {.type = CELLS_SIGNED, .size = 4, .lowest_is_missing = true},
        [ASTRAY_INT64] = {.type = CELLS_SIGNED, .size = 8, .lowest_is_missing = true},
        [ASTRAY_STRING] = {.type = CELLS_POINTER, .size = sizeof(char *)},
        [ASTRAY_INT8] = {.type = CELLS_SIGNED, .size = 1},
        [ASTRAY_INT16] = {.type = CELLS_SIGNED, .size = 2},
        [ASTRAY_UINT8] = {.type = CELLS_UNSIGNED, .size = 1},
        [ASTRAY_UINT16] = {.type = CELLS_UNSIGNED, .size = 2},
        [ASTRAY_UINT32] = {.type = CELLS_UNSIGNED, .size = 4},
        [ASTRAY_UINT64] = {.type = CELLS_UNSIGNED, .size = 8}};
    Array array = layouts[type];
    array.cells = cells;
    array.stride = stride ? stride : array.size;
    array.length = rows;
    return array;
}

static const Array *copy_levels(const astray_column *column, Arena *arena) {
    const char **names = NEW(arena, const char *, column->category_count);
    for (int k = 0; names && k < column->category_count; k++)
        names[k] = column->categories[k] ? arena_string(arena, column->categories[k]) : NULL;
    Array levels = make_array(names, ASTRAY_STRING, 0, column->category_count);
    return arena_copy(arena, &levels, 1, sizeof levels);
}

static bool add_columns(Batches *table, const astray_column *columns, int64_t rows, Error *error) {
    int width = table->format.schema.width;
    Array *arrays = NEW(&table->batch_arena, Array, width);
    for (int j = 0; arrays && j < width; j++) {
        const astray_column *column = &columns[j];
        if (!check_column(column, j, rows, error))
            return false;
        batches_describe(table, j, column->name, column->unit,
                         column->is_time ? "2000-01-01 12:00" : NULL);
        table->format.schema.columns[j].is_reading = column->is_reading;
        arrays[j] = make_array(column->cells, column->type, column->stride, rows);
        arrays[j].first_level = column->first_code;
        if (column->categories)
            arrays[j].levels = copy_levels(column, &table->batch_arena);
    }
    return table->batch_arena.failed ? FAIL_MEMORY(error)
                                     : batches_add(table, arrays, rows, NULL, error);
}

bool input_open_columns(const astray_column *columns, int width, int64_t rows,
                        const Options *options, const Schema *like, const Job *job, Source **source,
                        Error *error) {
    if (width < 1 || rows < 0)
        return FAIL(error, ASTRAY_BAD_INPUT, "the table has no %s", width < 1 ? "columns" : "rows");
    Batches *table = batches_new(width, options, like);
    if (!table)
        return FAIL_MEMORY(error);
    if (add_columns(table, columns, rows, error))
        return batches_finish(table, options, job, source, error);
    table->source.close(&table->source);
    return false;
}
