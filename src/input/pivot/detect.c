#include "input/pivot/detect.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "input/building.h"
#include "table/pass.h"

enum {
    WIDEST = 16, /* long exports have a handful of columns */
    SAMPLE_ROWS = 1024
};

/* Readings of k tags at shared times follow another tag's in 1 - 1/k of rows: at least half. */
static const double LEAST_SHARED = 0.25;
/* Tags that take turns change far more often than this; a machine's state, far less. */
static const double LEAST_CHANGES = 0.1;
/* A quality flag is "good" in at least 80% of rows, which is a lead of 60% over all else. */
static const double FLAG_LEAD = 0.6;

/* Names settle only what the cells leave open. */
static const char *const value_words[] = {"value", "reading", "wert", "valeur", "valor", NULL};
static const char *const tag_words[] = {"tag",  "name",  "var",    "sensor",  "signal", "param",
                                        "item", "point", "metric", "channel", "measur", NULL};
static const char *const flag_words[] = {"quality", "valid", "status", "flag", NULL};

/* How a column that is neither tag, time nor value behaves. */
typedef struct {
    bool varies_within_tag, goes_back;
    double commonest; /* by Boyer and Moore's majority vote */
    int64_t lead;
} Extra;

typedef struct {
    const Schema *schema;
    LongColumns columns;
    Extra extras[WIDEST];
    Buffer latest; /* double[WIDEST] by tag: its last row */
    double last_tag, last_time;
    int64_t rows, direction;           /* steps forward in time within a tag, less those back */
    int64_t changes, shared, backward; /* of tag; and those at which time stays, or goes back */
} Evidence;

static bool has_word(const Column *column, const char *const *words) {
    for (; *words; words++)
        if (ascii_contains(column->name, *words))
            return true;
    return false;
}

static bool is_named_value(const Column *column) {
    return has_word(column, value_words) || ascii_alike(column->name, "val");
}

/* The one column of numbers; or the one of several that is called a value; or NONE. */
static int find_value(const Schema *schema) {
    int numbers = 0, named = 0, any = NONE, value = NONE;
    for (int j = 0; j < schema->width; j++) {
        if (schema->columns[j].kind != KIND_NUMBER || j == schema->time)
            continue;
        numbers++;
        any = j;
        if (is_named_value(&schema->columns[j])) {
            named++;
            value = j;
        }
    }
    return named == 1 ? value : numbers == 1 ? any : NONE;
}

/* The category with most names, unless it is a flag: units and descriptions follow from it. */
static bool find_tag(const Source *source, LongColumns *columns, Error *error) {
    const Schema *schema = &source->schema;
    Arena arena = {0};
    Block sample;
    bool ok = block_init(&sample, schema->width, SAMPLE_ROWS, &arena)
                  ? source_sample(source, NULL, &sample, error)
                  : FAIL_MEMORY(error);
    int most = 0;
    for (int j = 0; ok && j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        bool flag = has_word(column, flag_words) && !has_word(column, tag_words);
        if (column->kind == KIND_CATEGORY && !flag && dictionary_size(column->categories) > most) {
            most = dictionary_size(column->categories);
            columns->tag = j;
        }
        if (column->kind == KIND_CATEGORY && flag && columns->quality == NONE)
            columns->quality = j;
    }
    arena_free(&arena);
    return ok;
}

static double *latest_row(Evidence *evidence, int tag) {
    size_t row_size = sizeof(double[WIDEST]);
    while (evidence->latest.size <= (size_t)tag * row_size) {
        double *row = buffer_extend(&evidence->latest, row_size);
        if (!row)
            return NULL;
        for (int j = 0; j < WIDEST; j++)
            row[j] = NAN;
    }
    return (double *)evidence->latest.data + (size_t)tag * WIDEST;
}

static void note_extra(Extra *extra, double cell, double earlier, bool later_in_time) {
    extra->varies_within_tag |= cell < earlier || cell > earlier;
    extra->goes_back |= later_in_time && cell < earlier;
    if (extra->lead == 0)
        extra->commonest = cell;
    extra->lead += cell == extra->commonest || isnan(cell) ? 1 : -1;
}

static bool gather(void *context, int worker, Block *block, Error *error) {
    (void)worker;
    Evidence *evidence = context;
    int time_column = evidence->schema->time;
    for (int i = 0; i < block->count; i++) {
        double tag = block_column(block, evidence->columns.tag)[i];
        double time = block_column(block, time_column)[i];
        if (isnan(tag) || isnan(time))
            continue;
        double *latest = latest_row(evidence, (int)tag);
        if (!latest)
            return FAIL_MEMORY(error);
        bool later = time > latest[time_column];
        evidence->direction += ORDER(time, latest[time_column]);
        for (int j = 0; j < block->width; j++) {
            note_extra(&evidence->extras[j], block_column(block, j)[i], latest[j], later);
            latest[j] = block_column(block, j)[i];
        }
        if (evidence->rows++ && tag != evidence->last_tag) {
            evidence->changes++;
            evidence->shared += time == evidence->last_time;
            evidence->backward += time < evidence->last_time;
        }
        evidence->last_tag = tag;
        evidence->last_time = time;
    }
    return true;
}

/* Anything that follows from the tag is lost by no pivot. Beside a column called a value, so are
 * quality flags, row counters and other spellings of the time. */
static bool is_dispensable(const Evidence *evidence, int j) {
    const Column *column = &evidence->schema->columns[j];
    const Extra *extra = &evidence->extras[j];
    if (!extra->varies_within_tag || column->kind == KIND_TIME)
        return true;
    return is_named_value(&evidence->schema->columns[evidence->columns.value]) &&
           (has_word(column, flag_words) ||
            (double)extra->lead >= FLAG_LEAD * (double)evidence->rows ||
            (column->kind == KIND_NUMBER && !extra->goes_back));
}

static bool is_long(const Evidence *evidence) {
    const Schema *schema = evidence->schema;
    LongColumns columns = evidence->columns;
    for (int j = 0; j < schema->width; j++)
        if (j != columns.tag && j != columns.value && j != schema->time &&
            !is_dispensable(evidence, j))
            return false;
    double rows = (double)evidence->rows;
    bool shared_times = (double)evidence->shared >= LEAST_SHARED * rows;
    int64_t forward = evidence->changes - evidence->shared - evidence->backward;
    int64_t restarts = evidence->direction >= 0 ? evidence->backward : forward;
    bool tag_after_tag = 2 * restarts > evidence->changes;
    bool taking_turns = (double)evidence->changes >= LEAST_CHANGES * rows;
    bool named = has_word(&schema->columns[columns.tag], tag_words) &&
                 is_named_value(&schema->columns[columns.value]);
    return evidence->changes > 0 && (shared_times || tag_after_tag || (taking_turns && named));
}

static bool has_category(const Schema *schema) {
    for (int j = 0; j < schema->width; j++)
        if (schema->columns[j].kind == KIND_CATEGORY)
            return true;
    return false;
}

bool detect_long_format(const Source *source, const Options *options, const Job *job,
                        LongColumns *columns, Error *error) {
    const Schema *schema = &source->schema;
    Evidence evidence = {.schema = schema, .columns = {NONE, find_value(schema), NONE}};
    *columns = evidence.columns;
    if (schema->width > WIDEST || schema->time == NONE || columns->value == NONE ||
        !has_category(schema))
        return true;
    if (!find_tag(source, &evidence.columns, error))
        return false;
    int tag = evidence.columns.tag;
    if (tag == NONE || (options->by && strcmp(options->by, schema->columns[tag].name) == 0))
        return true;

    Job in_order = *job;
    in_order.threads = 1;
    Pass pass = {.stage = "Reading", .context = &evidence, .visit = gather};
    bool ok = pass_run(&in_order, (View){source, NULL}, &pass, error);
    if (ok && is_long(&evidence))
        *columns = evidence.columns;
    buffer_free(&evidence.latest);
    return ok;
}
