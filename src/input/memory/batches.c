#include "input/memory/batches.h"

#include <stdlib.h>

#include "input/building.h"
#include "input/columns.h"
#include "input/pivot/pivot.h"

enum { SAMPLE_CELLS = 2048, STORE_BUDGET = 1 << 20 };

typedef struct {
    int64_t first, rows;
    const Array *arrays; /* by column */
    void *owner;
} Batch;

/* The batch that holds a row. */
static const Batch *batch_of(const Batches *table, int64_t row) {
    const Batch *batches = table->batches.data;
    int64_t low = 0, high = BUFFER_COUNT(&table->batches, Batch) - 1;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (batches[middle].first <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return &batches[low];
}

/* ---- Reading ---- */

typedef struct {
    Reader reader;
    const Batches *table;
    const bool *wanted;
    Buffer scratch;
} BatchReader;

static bool is_wanted(const BatchReader *reader, int column, const Block *block) {
    return !reader->wanted || reader->wanted[column] ||
           (block->time_text && column == reader->table->source.schema.time);
}

static bool convert_column(const Batches *table, int column, int64_t first, int count,
                           double *cells, ReadNotes *notes, Error *error) {
    const Batch *batch = batch_of(table, first);
    for (int done = 0; done < count; batch++) {
        int64_t start = first + done - batch->first;
        int rows = (int)MIN(count - done, batch->rows - start);
        if (!cells_convert(&table->rules, column, &batch->arrays[column], start, rows, cells + done,
                           notes, error))
            return false;
        done += rows;
    }
    return true;
}

static bool read_batches(BatchReader *reader, int64_t first, int count, Block *block,
                         ReadNotes *notes, Error *error) {
    const Batches *table = reader->table;
    for (int j = 0; j < block->width; j++)
        if (is_wanted(reader, j, block) &&
            !convert_column(table, j, first, count, block_column(block, j) + block->count, notes,
                            error))
            return false;
    int time = table->source.schema.time;
    if (table->clock == NONE || !is_wanted(reader, time, block))
        return true;
    reader->scratch.size = 0;
    double *clocks = buffer_extend(&reader->scratch, (size_t)count * sizeof(double));
    if (!clocks)
        return FAIL_MEMORY(error);
    if (!convert_column(table, table->clock, first, count, clocks, NULL, error))
        return false;
    for (int i = 0; i < count; i++)
        block_column(block, time)[block->count + i] += clocks[i];
    return true;
}

static bool read_stored(BatchReader *reader, int64_t first, int count, Block *block,
                        ReadNotes *notes, Error *error) {
    const Batches *table = reader->table;
    reader->scratch.size = 0;
    double *rows = buffer_extend(&reader->scratch, (size_t)count * table->stored.record_size);
    if (!rows)
        return FAIL_MEMORY(error);
    if (!spool_read(&table->stored, first, count, rows, error))
        return false;
    for (int j = 0; j < block->width; j++) {
        double *cells = block_column(block, j) + block->count;
        for (int i = 0, wanted = is_wanted(reader, j, block); wanted && i < count; i++)
            cells[i] = rows[(size_t)i * (size_t)block->width + (size_t)j];
    }
    if (notes && first == 0)
        source_add_notes(notes, &table->stored_notes, NULL);
    return true;
}

static bool read_rows(Reader *base, int64_t first, int count, Block *block, ReadNotes *notes,
                      Error *error) {
    BatchReader *reader = (BatchReader *)base;
    const Batches *table = reader->table;
    if (count && !(table->stored.count ? read_stored : read_batches)(reader, first, count, block,
                                                                     notes, error))
        return false;
    source_finish_read(&table->source, first, count, block);
    return true;
}

static void close_reader(Reader *reader) {
    buffer_free(&((BatchReader *)reader)->scratch);
    free(reader);
}

static bool open_reader(const Source *source, const bool *wanted, Reader **opened, Error *error) {
    BatchReader *reader = malloc(sizeof *reader);
    if (!reader)
        return FAIL_MEMORY(error);
    *reader = (BatchReader){{read_rows, close_reader}, (const Batches *)source, wanted, {0}};
    *opened = &reader->reader;
    return true;
}

/* ---- Making ---- */

static void release_batches(Batches *table) {
    const Batch *batches = table->batches.data;
    for (int64_t k = 0; k < BUFFER_COUNT(&table->batches, Batch); k++)
        if (batches[k].owner)
            table->release(batches[k].owner);
    buffer_free(&table->batches);
    arena_free(&table->batch_arena);
}

static void close_table(Source *source) {
    Batches *table = (Batches *)source;
    release_batches(table);
    columns_free_dictionaries(&source->schema);
    spool_free(&table->stored);
    arena_free(&table->arena);
    free(table);
}

Batches *batches_new(int width, const Options *options) {
    Batches *table = calloc(1, sizeof *table);
    if (!table)
        return NULL;
    Arena *arena = &table->arena;
    table->source =
        (Source){.name = source_keep_text(options->name ? options->name : "table", arena),
                 .schema = {NEW(arena, Column, width), width, NONE, 0},
                 .open_reader = open_reader,
                 .close = close_table};
    table->rules =
        (CellRules){.schema = &table->source.schema, .styles = NEW(arena, TimeStyle, width)};
    table->clock = NONE;
    table->stored = spool_make((size_t)width * sizeof(double), STORE_BUDGET);
    cell_rules_take_options(&table->rules, options, arena);
    if (!arena->failed)
        return table;
    close_table(&table->source);
    return NULL;
}

void batches_describe(Batches *table, int column, const char *name, const char *unit,
                      ColumnKind kind, TimeShape shape) {
    table->source.schema.columns[column] = (Column){
        source_keep_text(name, &table->arena), source_keep_text(unit, &table->arena), kind, NULL};
    table->rules.styles[column].shape = shape;
}

bool batches_add(Batches *table, const Array *arrays, int64_t rows, void *owner, Error *error) {
    Batch batch = {table->source.rows, rows, arrays, owner};
    if (!buffer_append(&table->batches, &batch, sizeof batch)) {
        if (owner)
            table->release(owner);
        return FAIL_MEMORY(error);
    }
    table->source.rows += rows;
    return true;
}

static bool settle_text(Batches *table, int column, const Options *options, CellText *sample,
                        Error *error) {
    int64_t rows = table->source.rows;
    int count = (int)MIN(rows, SAMPLE_CELLS);
    for (int k = 0; k < count; k++) {
        int64_t row = source_sample_row(rows, k, count);
        const Batch *batch = batch_of(table, row);
        sample[k].text = array_text(&batch->arrays[column], row - batch->first, &sample[k].length);
    }
    return cells_decide(&table->rules, sample, count, batch_of(table, 0)->arrays[column].levels,
                        options->date_order, &table->source.schema.columns[column].kind,
                        &table->rules.styles[column], error);
}

static void settle_time(Batches *table) {
    Schema *schema = &table->source.schema;
    const TimeStyle *styles = table->rules.styles;
    if (schema->time == NONE)
        return;
    schema->utc_offset = styles[schema->time].utc_offset;
    for (int j = schema->width - 1; j >= 0; j--)
        if (styles[schema->time].shape == TIMES_DATE && styles[j].shape == TIMES_CLOCK)
            table->clock = j;
    if (styles[schema->time].guessed)
        source_add_warning(&table->source,
                           columns_guessed_order(schema->columns[schema->time].name,
                                                 styles[schema->time].order, &table->arena),
                           &table->arena);
}

static bool settle(Batches *table, const Options *options, Error *error) {
    Schema *schema = &table->source.schema;
    if (table->source.rows == 0)
        return FAIL(error, ASTRAY_BAD_INPUT, "the table has no rows");
    CellText *sample = NEW(&table->arena, CellText, SAMPLE_CELLS);
    if (table->arena.failed)
        return FAIL_MEMORY(error);
    for (int j = 0; j < schema->width; j++)
        if (array_holds_text(&batch_of(table, 0)->arrays[j]) &&
            !settle_text(table, j, options, sample, error))
            return false;
    if (!columns_make_names_unique(schema, &table->arena, error) ||
        !columns_add_dictionaries(schema, error) || !columns_choose_time(schema, options, error))
        return false;
    settle_time(table);
    return !table->arena.failed || FAIL_MEMORY(error);
}

static bool store_rows(Batches *table, BatchReader *reader, Arena *arena, Error *error) {
    int width = table->source.schema.width, step = block_rows_for(width);
    double *rows = NEW(arena, double, (size_t)step *(size_t)width);
    Block block;
    if (!block_init(&block, width, step, arena))
        return FAIL_MEMORY(error);
    while (table->stored.count < table->source.rows) {
        int count = (int)MIN(table->source.rows - table->stored.count, step);
        if (!read_batches(reader, table->stored.count, count, &block, &table->stored_notes, error))
            return false;
        for (int j = 0; j < width; j++)
            for (int i = 0; i < count; i++)
                rows[(size_t)i * (size_t)width + (size_t)j] = block_column(&block, j)[i];
        if (!spool_append(&table->stored, rows, count, error))
            return false;
    }
    return true;
}

bool batches_store(Batches *table, const Options *options, Error *error) {
    if (!table->stored.count) {
        notes_init(&table->stored_notes, table->source.schema.width, &table->arena);
        if (!settle(table, options, error))
            return false;
    }
    BatchReader reader = {.table = table};
    bool ok = store_rows(table, &reader, &table->batch_arena, error);
    buffer_free(&reader.scratch);
    release_batches(table);
    return ok;
}

bool batches_finish(Batches *table, const Options *options, const Job *job, Source **source,
                    Error *error) {
    if (!table->stored.count && !settle(table, options, error)) {
        close_table(&table->source);
        return false;
    }
    *source = &table->source;
    return pivot_if_long(source, options, job, error);
}
