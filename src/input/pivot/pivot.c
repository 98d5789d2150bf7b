#include "input/pivot/pivot.h"

#include <math.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/cursor.h"
#include "input/building.h"
#include "input/columns.h"
#include "input/pivot/detect.h"
#include "input/pivot/rows.h"
#include "table/pass.h"

enum {
    MOST_TAGS = 10000,
    MEMORY_SHARE = 4, /* a quarter while sorting, and far less afterwards */
    TIME_COLUMN = 0   /* the tags follow, in the order in which they first appear */
};

typedef struct {
    Source source;
    Readings readings;
    Spool row_starts;
    ReadNotes notes; /* of the long table's rejected rows */
    Arena arena;
} Pivot;

/* ---- Reading ---- */

typedef struct {
    Reader reader;
    const Pivot *pivot;
    const bool *wanted;
    Cursor cursor;
} PivotReader;

static bool fill_row(PivotReader *reader, int64_t readings, Block *block, int row, Error *error) {
    for (int64_t k = 0; k < readings; k++) {
        const Reading *reading = cursor_next(&reader->cursor, error);
        if (!reading)
            return false;
        if (k == 0)
            block_column(block, TIME_COLUMN)[row] = reading->time;
        if (!reader->wanted || reader->wanted[reading->tag + 1])
            block_column(block, reading->tag + 1)[row] = reading->value;
    }
    return true;
}

static bool read_rows(Reader *base, int64_t first, int count, Block *block, ReadNotes *notes,
                      Error *error) {
    enum { STEP = 256 };
    (void)notes;
    PivotReader *reader = (PivotReader *)base;
    const Pivot *pivot = reader->pivot;
    for (int j = 0; j < block->width; j++)
        for (int i = 0; (!reader->wanted || reader->wanted[j]) && i < count; i++)
            block_column(block, j)[block->count + i] = NAN;
    for (int done = 0; done < count; done += STEP) {
        int64_t starts[STEP + 1];
        int rows = MIN(count - done, STEP);
        if (!spool_read(&pivot->row_starts, first + done, rows + 1, starts, error))
            return false;
        if (reader->cursor.next != starts[0])
            reader->cursor = (Cursor){.spool = &pivot->readings.spool, .next = starts[0]};
        for (int i = 0; i < rows; i++)
            if (!fill_row(reader, starts[i + 1] - starts[i], block, block->count + done + i, error))
                return false;
    }
    source_finish_read(&pivot->source, first, count, block);
    return true;
}

static void close_reader(Reader *reader) {
    free(reader);
}

static bool open_reader(const Source *source, const bool *wanted, Reader **opened, Error *error) {
    PivotReader *reader = malloc(sizeof *reader);
    if (!reader)
        return FAIL_MEMORY(error);
    const Pivot *pivot = (const Pivot *)source;
    *reader =
        (PivotReader){{read_rows, close_reader}, pivot, wanted, {.spool = &pivot->readings.spool}};
    *opened = &reader->reader;
    return true;
}

static void close_pivot(Source *source) {
    Pivot *pivot = (Pivot *)source;
    readings_free(&pivot->readings);
    spool_free(&pivot->row_starts);
    arena_free(&pivot->arena);
    free(pivot);
}

/* ---- Loading ---- */

typedef struct {
    int code;
    int64_t readings;
    double earliest, latest;
    Reading last;
} Tag;

typedef struct {
    const Source *source;
    LongColumns columns;
    Readings *readings;
    int *places; /* by code: the tag's place, from 1; 0 until it is met */
    int codes;
    Tag *tags;
    int tag_count;
    int64_t unplaced; /* readings with no tag or no time */
    int64_t disowned; /* readings whose quality is bad */
} Loader;

/* As in OPC, whose bad qualities are Bad, BadSensorFailure and the like. */
static bool is_bad(const Loader *loader, const Block *block, int row) {
    int column = loader->columns.quality;
    if (column == NONE || isnan(block_column(block, column)[row]))
        return false;
    Dictionary *names = loader->source->schema.columns[column].categories;
    return ascii_starts_alike(dictionary_name(names, (int)block_column(block, column)[row]), "bad",
                              3);
}

static bool add_reading(Loader *loader, int code, double time, double value, Error *error) {
    if (!loader->places[code]) {
        loader->tags[loader->tag_count++] = (Tag){code, 0, time, time, {.time = NAN}};
        loader->places[code] = loader->tag_count;
    }
    int place = loader->places[code] - 1;
    Tag *tag = &loader->tags[place];
    tag->last = (Reading){time, value, place, time == tag->last.time ? tag->last.repeat + 1 : 0};
    tag->readings++;
    tag->earliest = MIN(tag->earliest, time);
    tag->latest = MAX(tag->latest, time);
    return readings_add(loader->readings, &tag->last, error);
}

static bool load_block(void *context, int worker, Block *block, Error *error) {
    (void)worker;
    Loader *loader = context;
    const double *codes = block_column(block, loader->columns.tag);
    const double *times = block_column(block, loader->source->schema.time);
    const double *values = block_column(block, loader->columns.value);
    for (int i = 0; i < block->count; i++) {
        bool bad = !isnan(values[i]) && is_bad(loader, block, i);
        loader->disowned += bad;
        if (!(codes[i] < loader->codes) || isnan(times[i]))
            loader->unplaced += !isnan(values[i]);
        else if (!add_reading(loader, (int)codes[i], times[i], bad ? NAN : values[i], error))
            return false;
    }
    return true;
}

static bool load_readings(Pivot *pivot, Loader *loader, const Job *job, Error *error) {
    const Schema *schema = &loader->source->schema;
    const Column *tag = &schema->columns[loader->columns.tag];
    loader->codes = dictionary_size(tag->categories); /* detection has met them all */
    if (loader->codes > MOST_TAGS)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s: '%s' names %d tags, past the limit of %d",
                    loader->source->name, tag->name, loader->codes, MOST_TAGS);
    loader->places = NEW(&pivot->arena, int, loader->codes);
    loader->tags = NEW(&pivot->arena, Tag, loader->codes);
    bool *wanted = NEW(&pivot->arena, bool, schema->width);
    if (!notes_init(&pivot->notes, schema->width, &pivot->arena) || pivot->arena.failed)
        return FAIL_MEMORY(error);
    wanted[schema->time] = wanted[loader->columns.tag] = wanted[loader->columns.value] = true;
    if (loader->columns.quality != NONE)
        wanted[loader->columns.quality] = true;

    Job in_order = *job;
    in_order.threads = 1;
    Pass pass = {.stage = "Pivoting",
                 .wanted = wanted,
                 .notes = &pivot->notes,
                 .context = loader,
                 .visit = load_block};
    return pass_run(&in_order, (View){loader->source, NULL}, &pass, error) &&
           readings_sort(&pivot->readings, job, error);
}

static TagPace fastest_pace(const Loader *loader) {
    TagPace pace = {0};
    for (const Tag *tag = loader->tags; tag < loader->tags + loader->tag_count; tag++)
        if (tag->readings > pace.readings)
            pace = (TagPace){tag->readings, tag->latest - tag->earliest};
    return pace;
}

static bool make_schema(Pivot *pivot, const Loader *loader, Error *error) {
    Arena *arena = &pivot->arena;
    const Schema *from = &loader->source->schema;
    const Column *time = &from->columns[from->time];
    Dictionary *names = from->columns[loader->columns.tag].categories;
    Column *columns = NEW(arena, Column, loader->tag_count + 1);
    if (!columns)
        return FAIL_MEMORY(error);
    columns[TIME_COLUMN] =
        (Column){.name = source_keep_text(time->name, arena), .unit = "", .kind = time->kind};
    for (int k = 0; k < loader->tag_count; k++) {
        const char *name = source_keep_text(dictionary_name(names, loader->tags[k].code), arena);
        columns[k + 1] = (Column){.name = name, .unit = "", .kind = KIND_NUMBER};
    }
    pivot->source.schema = (Schema){columns, loader->tag_count + 1, TIME_COLUMN, from->utc_offset};
    return columns_make_names_unique(&pivot->source.schema, arena, error);
}

static void describe(Pivot *pivot, const Loader *loader, bool in_rounds) {
    Arena *arena = &pivot->arena;
    Source *source = &pivot->source;
    const Column *columns = loader->source->schema.columns;
    const char *tag = columns[loader->columns.tag].name;
    const char *value = columns[loader->columns.value].name;
    source->name = source_keep_text(loader->source->name, arena);
    source_add_fact(source, "layout",
                    arena_format(arena,
                                 "long: %lld readings of '%s', a column for each '%s' and a row "
                                 "for each %s",
                                 (long long)pivot->readings.spool.count, value, tag,
                                 in_rounds ? "round of readings" : "time"),
                    arena);
    source_inherit(source, loader->source, arena);
    if (loader->unplaced)
        source_add_warning(source,
                           arena_format(arena,
                                        "%s: readings with no tag or no time, left out: %lld",
                                        source->name, (long long)loader->unplaced),
                           arena);
    if (loader->disowned)
        source_add_warning(source,
                           arena_format(arena, "%s: readings of bad quality, and so missing: %lld",
                                        source->name, (long long)loader->disowned),
                           arena);
    const StatusTexts *status = &pivot->notes.status[loader->columns.value];
    if (status->count)
        source_add_warning(source,
                           arena_format(arena,
                                        "%s: readings that are text, such as '%s', and so "
                                        "missing: %lld",
                                        source->name, status->kinds[0].text,
                                        (long long)status->count),
                           arena);
    pivot->notes.width = 0; /* its columns are not the pivot's */
    source->notes = &pivot->notes;
}

static bool build(Pivot *pivot, const Source *source, LongColumns columns, const Job *job,
                  Error *error) {
    Loader loader = {.source = source, .columns = columns, .readings = &pivot->readings};
    bool in_rounds = false;
    if (!load_readings(pivot, &loader, job, error) || !make_schema(pivot, &loader, error) ||
        !rows_from_readings(&pivot->readings.spool, loader.tag_count, fastest_pace(&loader), job,
                            &pivot->row_starts, &in_rounds, error))
        return false;
    pivot->source.rows = pivot->row_starts.count - 1;
    describe(pivot, &loader, in_rounds);
    return !pivot->arena.failed || FAIL_MEMORY(error);
}

static bool open_pivot(const Source *source, LongColumns columns, const Job *job, Source **opened,
                       Error *error) {
    Pivot *pivot = malloc(sizeof *pivot);
    if (!pivot)
        return FAIL_MEMORY(error);
    size_t budget = job->memory / MEMORY_SHARE;
    *pivot = (Pivot){.source = {.open_reader = open_reader, .close = close_pivot},
                     .readings = readings_make(budget),
                     .row_starts = spool_make(sizeof(int64_t), budget / 16)};
    if (!build(pivot, source, columns, job, error)) {
        close_pivot(&pivot->source);
        return false;
    }
    *opened = &pivot->source;
    return true;
}

bool pivot_if_long(Source **source, const Options *options, const Job *job, Error *error) {
    Source *given = *source;
    LongColumns columns;
    bool ok = detect_long_format(given, options, job, &columns, error);
    if (ok && columns.tag == NONE)
        return true;
    *source = NULL;
    ok = ok && open_pivot(given, columns, job, source, error);
    given->close(given);
    return ok;
}
