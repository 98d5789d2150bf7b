#include "screen/watch.h"

#include <math.h>
#include <stdlib.h>

#include "screen/clock.h"
#include "screen/diagnosis.h"
#include "screen/texture.h"

/* So many sensors that all stand still for so long are a logger that has stopped, even at zero. */
enum { FEWEST_FROZEN = 3, SHORTEST_FREEZE = 32 };

typedef struct {
    Trail trails[SPELL_KINDS];
    CellCounts cells; /* over all batches */
} Follower;

/* What one worker keeps. */
typedef struct {
    Follower *columns;
    Trail frozen;                 /* of rows in which no sensor moves */
    Buffer reports, ramps, ticks; /* of the current batch */
    const double *times;          /* of the current block */
    /* Room for a block's column */
    double *values, *kept_times;
    int64_t *kept_rows;
} Post;

struct Watch {
    const Screening *screening;
    bool in_order;
    int time; /* the column, or NONE */
    Clock clock;
    double *no_times;
    SensorRecord *sensor_records;
    int *sensors, sensor_count; /* the columns that have that role */
    SpellCensus frozen;
    Post *posts;
    Arena arena;
};

static void init_post(Watch *watch, Post *post, int rows) {
    int width = watch->screening->width;
    *post = (Post){.frozen = {.census = NONE, .shortest = SHORTEST_FREEZE},
                   .columns = NEW(&watch->arena, Follower, width),
                   .values = NEW(&watch->arena, double, rows),
                   .kept_times = NEW(&watch->arena, double, rows),
                   .kept_rows = NEW(&watch->arena, int64_t, rows)};
    SensorRecord sensor_record = sensor_record_make();
    for (int j = 0; post->columns && j < width; j++)
        for (int kind = 0; kind < SPELL_KINDS; kind++)
            post->columns[j].trails[kind] =
                (Trail){.census = j * SPELL_KINDS + kind,
                        .shortest = sensor_record.censuses[kind].shortest};
}

static SensorRecord begin_sensor_record(const Watch *watch, int column) {
    const Screening *screening = watch->screening;
    SensorRecord sensor_record = sensor_record_make();
    if (!watch->in_order)
        return sensor_record;
    Texture texture = texture_of(screening->sample, column, &screening->profiles[column]);
    sensor_record.censuses[SPELLS_FLAT].rests = texture.rests;
    sensor_record.is_smooth = texture.is_smooth;
    sensor_record.ramps.tolerance = texture.line_tolerance;
    return sensor_record;
}

Watch *watch_new(const Screening *screening, bool in_order) {
    Watch *watch = malloc(sizeof *watch);
    if (!watch)
        return NULL;
    *watch = (Watch){
        .screening = screening, .in_order = in_order, .time = screening->view.source->schema.time};
    int rows = block_rows_for(screening->width);
    watch->no_times = NEW(&watch->arena, double, rows);
    watch->sensor_records = NEW(&watch->arena, SensorRecord, screening->width);
    watch->sensors = NEW(&watch->arena, int, screening->width);
    watch->frozen.shortest = SHORTEST_FREEZE;
    watch->posts = NEW(&watch->arena, Post, screening->job->threads);
    for (int i = 0; watch->posts && i < screening->job->threads; i++)
        init_post(watch, &watch->posts[i], rows);
    if (watch->arena.failed ||
        (watch->time != NONE &&
         !clock_init(&watch->clock, screening->sample, watch->time,
                     screening->view.source->schema.columns[watch->time].kind))) {
        watch_free(watch);
        return NULL;
    }
    for (int i = 0; i < rows; i++)
        watch->no_times[i] = NAN;
    for (int j = 0; j < screening->width; j++) {
        watch->sensor_records[j] = begin_sensor_record(watch, j);
        if (in_order && screening->profiles[j].role == ROLE_SENSOR)
            watch->sensors[watch->sensor_count++] = j;
    }
    return watch;
}

void watch_free(Watch *watch) {
    if (!watch)
        return;
    for (int i = 0; watch->posts && i < watch->screening->job->threads; i++) {
        buffer_free(&watch->posts[i].reports);
        buffer_free(&watch->posts[i].ramps);
        buffer_free(&watch->posts[i].ticks);
    }
    arena_free(&watch->arena);
    free(watch);
}

/* A block's first row is taken to be as its second is. */
static void follow_frozen_rows(const Watch *watch, Post *post, const Block *block) {
    double *marks = post->values;
    int left = block->count - 1;
    for (int i = 0; i < block->count; i++)
        marks[i] = 1;
    for (int k = 0; left > 0 && k < watch->sensor_count; k++) {
        const double *x = block_column(block, watch->sensors[k]);
        left = 0;
        for (int i = 1; i < block->count; i++) {
            marks[i] = x[i] == x[i - 1] ? marks[i] : 0;
            left += marks[i] != 0;
        }
    }
    marks[0] = left > 0 ? marks[1] : 0;
    trail_follow(
        &post->frozen,
        &(Slice){left > 0 ? marks : NULL, block->row, post->times, block->count, block->count},
        &post->reports);
}

void watch_clock(Watch *watch, int worker, const Block *block) {
    Post *post = &watch->posts[worker];
    post->times = watch->time == NONE ? watch->no_times : block_column(block, watch->time);
    if (watch->sensor_count >= FEWEST_FROZEN)
        follow_frozen_rows(watch, post, block);
    if (watch->time == NONE || !watch->in_order)
        return;
    Tick *ticks = buffer_extend(&post->ticks, (size_t)block->count * sizeof *ticks);
    for (int i = 0; ticks && i < block->count; i++)
        ticks[i] = (Tick){block->row[i], post->times[i]};
}

/* Moves the codes from `x` to `taken`, which is zero elsewhere. */
static void take_codes(const Codes *codes, double *x, int count, double *taken) {
    for (int i = 0; i < count; i++) {
        bool coded = codes_match(codes, x[i]);
        taken[i] = coded ? x[i] : 0;
        x[i] = coded ? NAN : x[i];
    }
}

/* Sets `marks` to one where a cell is missing; returns the number of holes. */
static int mark_blanks(const double *x, int count, double *marks) {
    int holes = 0;
    bool before = false;
    for (int i = 0; i < count; i++) {
        bool blank = isnan(x[i]);
        marks[i] = blank;
        holes += blank & !before;
        before = blank;
    }
    return holes;
}

/* Closes up the holes, so that a sensor that is logged slowly can be seen to stick. */
static Slice keep_readings(const Watch *watch, Post *post, Slice all) {
    int kept = 0;
    for (int i = 0; i < all.count; i++) {
        post->values[kept] = all.values[i];
        post->kept_rows[kept] = all.rows[i];
        post->kept_times[kept] = all.times[i];
        kept += !isnan(all.values[i]);
    }
    return (Slice){post->values, post->kept_rows, post->kept_times, kept,
                   watch->screening->kernels->extent(post->values, kept).repeats};
}

static void follow_readings(const Watch *watch, Post *post, int column, Slice cells, int missing) {
    Follower *follower = &post->columns[column];
    Slice marks = {NULL, cells.rows, cells.times, cells.count, cells.count};
    if (missing) {
        follower->cells.holes += mark_blanks(cells.values, cells.count, post->values);
        marks.values = post->values;
    }
    trail_follow(&follower->trails[SPELLS_BLANK], &marks, &post->reports);
    follower->cells.missing += missing;
    follower->cells.readings += cells.count - missing;
    if (watch->screening->profiles[column].role != ROLE_SENSOR)
        return;
    double tolerance = watch->sensor_records[column].ramps.tolerance;
    if (tolerance > 0)
        ramps_find(&cells, column, tolerance, &post->ramps);
    Slice readings = missing ? keep_readings(watch, post, cells) : cells;
    Trail *flats = &follower->trails[SPELLS_FLAT];
    follower->cells.repeats += readings.repeats + (readings.count && flats->open.length &&
                                                   flats->open.value == readings.values[0]);
    trail_follow(flats, &readings, &post->reports);
}

Extent watch_column(Watch *watch, int worker, Block *block, int column) {
    const Screening *screening = watch->screening;
    const Profile *profile = &screening->profiles[column];
    Post *post = &watch->posts[worker];
    double *x = block_column(block, column);
    Extent extent = screening->kernels->extent(x, block->count);
    Slice slice = {NULL, block->row, post->times, block->count, block->count};
    if (extent.min < profile->codes.low || extent.max > profile->codes.high) {
        take_codes(&profile->codes, x, block->count, post->values);
        slice.values = post->values;
        extent = screening->kernels->extent(x, block->count);
    }
    if (!role_is_measurement(profile->role))
        return extent;
    trail_follow(&post->columns[column].trails[SPELLS_CODED], &slice, &post->reports);
    slice.values = x;
    slice.repeats = extent.repeats;
    if (watch->in_order)
        follow_readings(watch, post, column, slice, extent.missing);
    return extent;
}

bool watch_commit(Watch *watch, int worker, Error *error) {
    Post *post = &watch->posts[worker];
    for (int j = 0; j < watch->screening->width; j++)
        for (int kind = 0; kind < SPELL_KINDS; kind++)
            trail_end(&post->columns[j].trails[kind], &post->reports);
    trail_end(&post->frozen, &post->reports);
    if (post->reports.failed || post->ramps.failed || post->ticks.failed)
        return FAIL_MEMORY(error);
    const SpellReport *reports = post->reports.data;
    for (int64_t i = 0; i < BUFFER_COUNT(&post->reports, SpellReport); i++) {
        int census = reports[i].census;
        census_add(
            census == NONE
                ? &watch->frozen
                : &watch->sensor_records[census / SPELL_KINDS].censuses[census % SPELL_KINDS],
            &reports[i]);
    }
    const Ramp *ramps = post->ramps.data;
    for (int64_t i = 0; i < BUFFER_COUNT(&post->ramps, Ramp); i++)
        ramp_tally_add(&watch->sensor_records[ramps[i].column].ramps, &ramps[i]);
    clock_follow(&watch->clock, post->ticks.data, BUFFER_COUNT(&post->ticks, Tick));
    post->reports.size = post->ramps.size = post->ticks.size = 0;
    return true;
}

/* Readings that are lost for good or that lie come before those that are only absent. */
static int compare_health(const void *first, const void *second) {
    static const int URGENCY[] = {
        [HEALTH_DEAD] = 0,    [HEALTH_STUCK] = 0, [HEALTH_INTERPOLATED] = 0,
        [HEALTH_DROPOUT] = 1, [HEALTH_CODE] = 1,  [HEALTH_TIME] = 1};
    const Health *a = first, *b = second;
    if (URGENCY[a->kind] != URGENCY[b->kind])
        return ORDER(URGENCY[a->kind], URGENCY[b->kind]);
    if (a->rows != b->rows)
        return ORDER(b->rows, a->rows);
    if (a->column != b->column)
        return ORDER(a->column, b->column);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->trouble, b->trouble);
}

/* Zero is a machine at rest, unless just one sensor falls to it, for the first time, and stays. */
static bool has_failed_to_zero(const Watch *watch, int column) {
    const SpellCensus *flats = &watch->sensor_records[column].censuses[SPELLS_FLAT];
    const Spell *own = &flats->open;
    if (own->length == 0 || !rests_is_idle(&flats->rests, own->value))
        return false;
    const Block *sample = watch->screening->sample;
    const double *x = block_column(sample, column);
    for (int i = 0; i < sample->count && sample->row[i] < own->first_row; i++)
        if (rests_is_idle(&flats->rests, x[i]))
            return false;
    for (int j = 0; j < watch->screening->width; j++) {
        const Spell *other = &watch->sensor_records[j].censuses[SPELLS_FLAT].open;
        if (j != column && other->value == 0 && 2 * other->length > own->length &&
            other->length < 2 * own->length)
            return false;
    }
    return true;
}

/* NaN unless the sample has a row in the spell. */
static double reading_in(const Block *sample, int column, Spell spell) {
    for (int i = 0; i < sample->count && sample->row[i] <= spell.last_row; i++)
        if (sample->row[i] >= spell.first_row)
            return block_column(sample, column)[i];
    return NAN;
}

/* A planned stop: some state, such as OFF, holds in the spell and in few rows but frozen ones. */
static bool is_stop(const Screening *screening, Spell spell, double frozen_share) {
    const Block *sample = screening->sample;
    for (int j = 0; j < screening->width; j++) {
        if (!screening->view.source->schema.columns[j].categories)
            continue;
        double state = reading_in(sample, j, spell), share = 0;
        for (int i = 0; i < sample->count; i++)
            share += (block_column(sample, j)[i] == state) / (double)sample->count;
        if (fabs(share - frozen_share) < frozen_share / 4)
            return true;
    }
    return false;
}

/* Each sensor's own record takes a spell that recurs, or one at zero, for a rest. */
static void diagnose_frozen_rows(Watch *watch, int column, Buffer *found) {
    SpellCount count = census_count_from(&watch->frozen, 0);
    Spell worst = watch->frozen.longest;
    const SensorRecord *record = &watch->sensor_records[column];
    for (const Health *one = found->data;
         one < (const Health *)found->data + BUFFER_COUNT(found, Health); one++)
        if (one->column == column && one->kind == HEALTH_STUCK)
            return;
    double share = (double)count.rows / (double)record->cells.readings;
    if (count.spells == 0 || 2 * share > 1 || is_stop(watch->screening, worst, share))
        return;
    Health entry = {column,
                    HEALTH_STUCK,
                    .first_row = worst.first_row,
                    .last_row = worst.last_row,
                    .start = worst.start,
                    .end = worst.end,
                    .spells = count.spells,
                    .rows = count.rows,
                    .value = reading_in(watch->screening->sample, column, worst)};
    buffer_append(found, &entry, sizeof entry);
}

bool watch_finish(Watch *watch, Health **health, int *count, Arena *arena) {
    Buffer found = {0};
    for (int j = 0; j < watch->screening->width; j++)
        watch->sensor_records[j].failed_to_zero = has_failed_to_zero(watch, j);
    for (int j = 0; j < watch->screening->width; j++) {
        CellCounts *sum = &watch->sensor_records[j].cells;
        for (int i = 0; i < watch->screening->job->threads; i++) {
            CellCounts cells = watch->posts[i].columns[j].cells;
            *sum = (CellCounts){sum->readings + cells.readings, sum->repeats + cells.repeats,
                                sum->missing + cells.missing, sum->holes + cells.holes};
        }
        diagnose(&watch->sensor_records[j], j, &found);
    }
    census_close(&watch->frozen);
    for (int k = 0; k < watch->sensor_count; k++)
        diagnose_frozen_rows(watch, watch->sensors[k], &found);
    for (int trouble = 0; trouble < TIME_TROUBLES; trouble++)
        if (watch->clock.troubles[trouble].spells)
            buffer_append(&found, &watch->clock.troubles[trouble], sizeof(Health));
    *count = (int)BUFFER_COUNT(&found, Health);
    *health = arena_copy(arena, found.data, (size_t)*count, sizeof(Health));
    bool ok = *health && !found.failed;
    if (ok)
        qsort(*health, (size_t)*count, sizeof(Health), compare_health);
    buffer_free(&found);
    return ok;
}
