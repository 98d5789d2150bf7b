/* Rereads the rows around events, for their sequences. */
#include <math.h>
#include <stdlib.h>

#include "engine/analysis.h"

enum {
    FEWEST_AROUND = 8,
    AROUND_MULTIPLE = 4, /* of the event's own rows */
    PAUSE_MULTIPLE = 3,  /* of the time that those rows usually take */
    /* An event with more cells or rows is read in full at its start, and then in short runs. */
    MOST_CELLS = 1 << 19,
    MOST_ROWS = 8192,
    FEWEST_ROWS = 512,
    RUN_ROWS = 16
};

typedef struct {
    Reader *reader;
    Block block;
    double *values, *scratch;
    int *places;
    Departure *found;
    int count;
} Tracer;

typedef struct {
    const Analysis *analysis;
    int direction;
    const Event *events;
    DepartureList *lists;
    Arena *arena;
    Tracer *tracers; /* by worker */
} Tracing;

static int most_rows(int width) {
    return CLAMP(MOST_CELLS / width, FEWEST_ROWS, MOST_ROWS);
}

static int64_t rows_around(const Event *event, int width) {
    return CLAMP(AROUND_MULTIPLE * (event->last_row - event->first_row), FEWEST_AROUND,
                 most_rows(width) / 8);
}

static bool read_run(const Tracing *tracing, Tracer *tracer, RowRange rows, Error *error) {
    Block *block = &tracer->block;
    const Bitmap *chosen = tracing->analysis->view.rows;
    int kept = block->count;
    if (rows.end > rows.first &&
        !tracer->reader->read(tracer->reader, rows.first, (int)(rows.end - rows.first), block, NULL,
                              error))
        return false;
    for (int i = kept; chosen && i < block->count; i++)
        if (bitmap_has(chosen, block->row[i]))
            block_copy_row(block, kept++, block, i);
    block->count = chosen ? kept : block->count;
    return true;
}

/* Runs from end to end. The one that is nearest to the worst row is moved onto it. */
static bool read_runs(const Tracing *tracing, Tracer *tracer, RowRange rows, int runs, int64_t peak,
                      Error *error) {
    for (int k = 0; k < runs; k++) {
        int64_t from = rows.first + (rows.end - rows.first) * k / runs;
        int64_t to = rows.first + (rows.end - rows.first) * (k + 1) / runs;
        int64_t first = peak >= from && peak < to ? MIN(peak, to - RUN_ROWS) : from;
        if (!read_run(tracing, tracer, (RowRange){first, first + RUN_ROWS}, error))
            return false;
    }
    return true;
}

/* Rows beyond a long pause are not what came just before, or after. */
static void drop_distant_rows(const Analysis *analysis, const Event *event, Block *block) {
    int time = analysis->view.source->schema.time, kept = 0;
    double reach =
        PAUSE_MULTIPLE * (double)rows_around(event, block->width) * analysis->findings.step;
    for (int i = 0; i < block->count; i++) {
        double at = time == NONE ? NAN : block_column(block, time)[i];
        if (at < event->start - reach || at > event->end + reach)
            continue;
        if (kept < i)
            block_copy_row(block, kept, block, i);
        kept++;
    }
    block->count = kept;
}

static bool read_around(const Tracing *tracing, Tracer *tracer, const Event *event, Error *error) {
    const Analysis *analysis = tracing->analysis;
    bool forwards = tracing->direction > 0;
    int most = most_rows(tracer->block.width), dense = most * 3 / 4;
    int64_t around = rows_around(event, tracer->block.width);
    RowRange all = {MAX(event->first_row - around, analysis->span.first),
                    MIN(event->last_row + 1 + around, analysis->span.end)};
    tracer->block.count = 0;
    if (all.end - all.first <= most)
        return read_run(tracing, tracer, all, error);
    RowRange middle = {all.first + (forwards ? dense : RUN_ROWS),
                       all.end - (forwards ? RUN_ROWS : dense)};
    return read_run(tracing, tracer, (RowRange){all.first, middle.first}, error) &&
           read_runs(tracing, tracer, middle, (most - dense) / RUN_ROWS - 1, event->peak_row,
                     error) &&
           read_run(tracing, tracer, (RowRange){middle.end, all.end}, error);
}

static Passage passage_of(const Tracing *tracing, const Tracer *tracer, const Event *event, int j) {
    const Block *block = &tracer->block;
    const double *x = block_column(block, j);
    Passage passage = {.values = tracer->values, .places = tracer->places};
    for (int k = 0; k < event->column_count; k++)
        passage.is_suspect |= event->columns[k] == j;
    for (int n = 0; n < block->count; n++) {
        int i = tracing->direction > 0 ? n : block->count - 1 - n;
        if (isnan(x[i]))
            continue;
        bool is_early = block->row[i]<event->first_row, is_late = block->row[i]> event->last_row;
        passage.first += tracing->direction > 0 ? is_early : is_late;
        passage.end += tracing->direction > 0 ? !is_late : !is_early;
        tracer->values[passage.count] = x[i];
        tracer->places[passage.count++] = n;
    }
    return passage;
}

static int by_leaving(const void *a, const void *b) {
    const Departure *x = a, *y = b;
    int order = ORDER(x->row, y->row);
    order = order ? order : ORDER(y->is_setting, x->is_setting);
    order = order ? order : ORDER(y->first_distance, x->first_distance);
    return order ? order : ORDER(x->column, y->column);
}

/* A blip that is over before anything lasting has begun is no onset. */
static void drop_blips(Tracer *tracer) {
    const Departure *lasting = tracer->found, *end = tracer->found + tracer->count;
    while (lasting < end && lasting->is_brief)
        lasting++;
    if (lasting == end)
        return;
    int64_t onset = lasting->row;
    tracer->count = 0;
    for (const Departure *one = tracer->found; one < end; one++)
        if (!one->is_brief || one->back_row == NONE || one->back_row >= onset)
            tracer->found[tracer->count++] = *one;
}

static void add_departure(Tracer *tracer, int column, Departure departure) {
    departure.column = column;
    tracer->found[tracer->count++] = departure;
}

/* Those that did not stand out wait at the end of `found`. Among many that did, or as the event's
 * one suspect, they are unlikely to be chance. */
static void find_departures(const Tracing *tracing, Tracer *tracer, const Event *event) {
    const Usual *usual = tracing->analysis->usual;
    int suspect = event->column_count == 1 ? event->columns[0] : NONE;
    int width = tracer->block.width, waiting = width;
    tracer->count = 0;
    for (int j = 0; j < width; j++) {
        Passage passage =
            isnan(usual[j].centre) ? (Passage){0} : passage_of(tracing, tracer, event, j);
        Departure departure;
        if (passage.end == passage.first)
            continue;
        if (departure_find(&passage, usual[j], tracer->scratch, &departure)) {
            add_departure(tracer, j, departure);
        } else if (departure_throughout(&passage, usual[j], j == suspect, tracer->scratch,
                                        &departure)) {
            departure.column = j;
            tracer->found[--waiting] = departure;
        }
    }
    bool is_upset = tracer->count >= FEWEST_IN_UPSET;
    for (; waiting < width; waiting++)
        if (is_upset || tracer->found[waiting].column == suspect)
            tracer->found[tracer->count++] = tracer->found[waiting];
    qsort(tracer->found, (size_t)tracer->count, sizeof(Departure), by_leaving);
    drop_blips(tracer);
}

/* From places in time to the table's own rows. */
static void place_departure(const Tracing *tracing, const Block *block, Departure *departure) {
    int time = tracing->analysis->view.source->schema.time;
    int64_t origin = tracing->direction > 0 ? 0 : block->count - 1;
    int64_t i = origin + tracing->direction * departure->row;
    departure->time = time == NONE ? NAN : block_column(block, time)[i];
    departure->row = block->row[i];
    if (departure->back_row != NONE)
        departure->back_row = block->row[origin + tracing->direction * departure->back_row];
}

static bool trace(void *context, int worker, int64_t place, Error *error) {
    const Tracing *tracing = context;
    Tracer *tracer = &tracing->tracers[worker];
    if (!read_around(tracing, tracer, &tracing->events[place], error))
        return false;
    drop_distant_rows(tracing->analysis, &tracing->events[place], &tracer->block);
    profile_blank_codes(tracing->analysis->profiles, &tracer->block);
    find_departures(tracing, tracer, &tracing->events[place]);
    for (int k = 0; k < tracer->count; k++)
        place_departure(tracing, &tracer->block, &tracer->found[k]);
    return true;
}

static bool keep(void *context, int worker, int64_t place, Error *error) {
    const Tracing *tracing = context;
    const Tracer *tracer = &tracing->tracers[worker];
    tracing->lists[place] = (DepartureList){
        arena_copy(tracing->arena, tracer->found, (size_t)tracer->count, sizeof(Departure)),
        tracer->count};
    return !tracing->arena->failed || FAIL_MEMORY(error);
}

static bool tracer_init(Tracer *tracer, const Analysis *analysis, Arena *arena, Error *error) {
    const Source *source = analysis->view.source;
    int width = source->schema.width, rows = most_rows(width);
    *tracer = (Tracer){.values = NEW(arena, double, rows),
                       .scratch = NEW(arena, double, rows),
                       .places = NEW(arena, int, rows),
                       .found = NEW(arena, Departure, width)};
    if (!block_init(&tracer->block, width, rows, arena) || arena->failed)
        return FAIL_MEMORY(error);
    return source->open_reader(source, analysis->wanted, &tracer->reader, error);
}

bool analysis_sequences(const Job *job, const Analysis *analysis, const Event *events, int count,
                        DepartureList *lists, Arena *arena, Error *error) {
    for (int k = 0; k < count; k++)
        lists[k] = (DepartureList){0};
    if (!analysis->usual || count == 0)
        return true;
    Arena scratch = {0};
    Tracing tracing = {analysis, time_direction(analysis),           events, lists,
                       arena,    NEW(&scratch, Tracer, job->threads)};
    bool ok = tracing.tracers || FAIL_MEMORY(error);
    for (int i = 0; ok && i < job->threads; i++)
        ok = tracer_init(&tracing.tracers[i], analysis, &scratch, error);
    ok = ok && job_run(job, &(Tasks){"Tracing events", count, &tracing, trace, keep}, error);
    for (int i = 0; tracing.tracers && i < job->threads; i++)
        if (tracing.tracers[i].reader)
            tracing.tracers[i].reader->close(tracing.tracers[i].reader);
    arena_free(&scratch);
    return ok;
}
