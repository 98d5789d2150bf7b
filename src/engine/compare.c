/* From two tables, a period or a column of groups to the samples that are compared. */
#include <math.h>

#include "base/number.h"
#include "engine/analysis.h"
#include "table/selection.h"

enum {
    COHORT_ROWS = 8192, /* its mean is then known far better than its wander */
    COHORT_RUN = 4,
    MOST_GROUPS = 256
};

typedef struct {
    const Job *job;
    Analysis *analysis;
    ComparisonFindings *findings;
    Cohort cohorts[MOST_GROUPS];
    int64_t *rows;
    int count;
    int by; /* the column of groups, or NONE */
    Arena arena;
} Gathering;

/* A set-point that is constant within each table may be the very difference between them. */
static bool is_compared(const Analysis *analysis, int column) {
    if (column == NONE || analysis->view.source->schema.columns[column].kind != KIND_NUMBER)
        return false;
    Role role = analysis->profiles[column].role;
    return role == ROLE_SENSOR || role == ROLE_STATE || role == ROLE_CONSTANT;
}

static Cohort *add_cohort(Gathering *gathering, const char *name, int count, int64_t rows) {
    int width = gathering->analysis->view.source->schema.width;
    ComparisonFindings *findings = gathering->findings;
    findings->names.items[findings->names.count++] =
        arena_string(&gathering->analysis->arena, name);
    gathering->rows[gathering->count] = rows;
    Cohort *cohort = &gathering->cohorts[gathering->count++];
    *cohort = (Cohort){count, NEW(&gathering->arena, const double *, width)};
    return cohort->columns ? cohort : NULL;
}

/* `owner` is the analysis of the view's table. */
static bool add_view(Gathering *gathering, const Analysis *owner, View view, const char *name,
                     Error *error) {
    const Schema *schema = &gathering->analysis->view.source->schema;
    Bitmap drawn;
    Block block;
    if (!sample_rows(view, MIN(COHORT_ROWS, owner->sample.count), COHORT_RUN, &drawn,
                     &gathering->arena))
        return FAIL_MEMORY(error);
    if (!pass_collect(gathering->job, (View){view.source, &drawn}, "Comparing", &block,
                      &gathering->arena, error))
        return false;
    if (block.count < FEWEST_TO_COMPARE)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s has %d rows, and a comparison needs at least %d",
                    name, block.count, FEWEST_TO_COMPARE);
    profile_blank_codes(owner->profiles, &block);
    Cohort *cohort = add_cohort(gathering, name, block.count, view_count(view));
    for (int j = 0; cohort && j < schema->width; j++) {
        int own = schema_find(&view.source->schema, schema->columns[j].name);
        cohort->columns[j] = is_compared(owner, own) ? block_column(&block, own) : NULL;
    }
    return cohort || FAIL_MEMORY(error);
}

/* ---- Two tables ---- */

static TextList unshared_columns(const Analysis *one, const Analysis *other, Arena *arena) {
    const Schema *own = &one->view.source->schema, *theirs = &other->view.source->schema;
    TextList names = {NEW(arena, const char *, own->width), 0};
    for (int j = 0; names.items && j < own->width; j++) {
        int match = schema_find(theirs, own->columns[j].name);
        if (match == NONE ? !one->ignored[j] : is_compared(one, j) && !is_compared(other, match))
            names.items[names.count++] = arena_string(arena, own->columns[j].name);
    }
    return names;
}

static bool add_tables(Gathering *gathering, const Analysis *second, Error *error) {
    Analysis *first = gathering->analysis;
    gathering->findings->unshared[0] = unshared_columns(first, second, &first->arena);
    gathering->findings->unshared[1] = unshared_columns(second, first, &first->arena);
    return add_view(gathering, first, first->view, first->view.source->name, error) &&
           add_view(gathering, second, second->view, second->view.source->name, error);
}

/* ---- A period against the rest ---- */

static bool add_periods(Gathering *gathering, const Options *options, Error *error) {
    const Analysis *analysis = gathering->analysis;
    View baseline;
    Bitmap rest;
    gathering->findings->what = COMPARED_PERIODS;
    return selection_baseline(gathering->job, options, analysis->view, &baseline, &gathering->arena,
                              error) &&
           (rows_without(analysis->view.rows, baseline.rows, &rest, &gathering->arena) ||
            FAIL_MEMORY(error)) &&
           add_view(gathering, analysis, baseline, "the baseline", error) &&
           add_view(gathering, analysis, (View){baseline.source, &rest}, "the rest", error);
}

/* ---- Groups ---- */

static bool add_group(Gathering *gathering, double label, int *places) {
    Analysis *analysis = gathering->analysis;
    const Block *sample = &analysis->sample;
    const Column *by = &analysis->view.source->schema.columns[gathering->by];
    char number[NUMBER_TEXT_SIZE];
    number_format(label, 0, number);
    const char *name =
        by->kind == KIND_CATEGORY ? dictionary_name(by->categories, (int)label) : number;
    int count = 0;
    for (int i = 0; i < sample->count; i++)
        if (block_column(sample, gathering->by)[i] == label)
            places[count++] = i;
    TextList *too_small = &gathering->findings->too_small;
    if (count < FEWEST_TO_COMPARE)
        return (too_small->items[too_small->count++] = arena_string(&analysis->arena, name));

    int kept = MIN(count, COHORT_ROWS);
    Cohort *cohort =
        add_cohort(gathering, name, kept, count * analysis->findings.rows / sample->count);
    for (int j = 0; cohort && j < sample->width; j++) {
        bool wanted = j != gathering->by && is_compared(analysis, j);
        double *values = wanted ? NEW(&gathering->arena, double, kept) : NULL;
        for (int i = 0; values && i < kept; i++)
            values[i] = block_column(sample, j)[places[(int64_t)i * count / kept]];
        cohort->columns[j] = values;
    }
    return !gathering->arena.failed;
}

/* In the order of their first rows. */
static bool add_groups(Gathering *gathering, const char *by, Error *error) {
    const Analysis *analysis = gathering->analysis;
    const Block *sample = &analysis->sample;
    gathering->findings->what = COMPARED_GROUPS;
    gathering->by = schema_find(&analysis->view.source->schema, by);
    const double *labels = block_column(sample, gathering->by);
    double seen[MOST_GROUPS];
    int count = 0, *places = NEW(&gathering->arena, int, sample->count);
    for (int i = 0; i < sample->count; i++) {
        int k = 0;
        while (k < count && seen[k] != labels[i])
            k++;
        if (k < count || isnan(labels[i]))
            continue;
        if (count == MOST_GROUPS)
            return FAIL(error, ASTRAY_BAD_USAGE, "--by: '%s' has more than the limit of %d values",
                        by, MOST_GROUPS);
        seen[count++] = labels[i];
        if (!places || !add_group(gathering, labels[i], places))
            return FAIL_MEMORY(error);
    }
    return gathering->count >= 2 ||
           FAIL(error, ASTRAY_BAD_INPUT, "--by: '%s' needs two values with at least %d rows each",
                by, FEWEST_TO_COMPARE);
}

/* ---- The comparison ---- */

static bool find_differences(Gathering *gathering, Error *error) {
    Analysis *analysis = gathering->analysis;
    ComparisonFindings *findings = gathering->findings;
    DifferenceSearch search = {gathering->cohorts, gathering->count, analysis->sample.width};
    for (int j = 0; j < search.width; j++)
        findings->column_count += search.cohorts[0].columns[j] && search.cohorts[1].columns[j];
    if (findings->column_count == 0)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s and %s have no column of readings in common",
                    findings->names.items[0], findings->names.items[1]);
    return differences_find(&search, &findings->differences, &findings->difference_count,
                            &analysis->arena) ||
           FAIL_MEMORY(error);
}

bool compare_samples(const Job *job, const Options *options, Analysis *analysis,
                     const Analysis *second, Error *error) {
    Arena *kept = &analysis->arena;
    Gathering gathering = {.job = job,
                           .analysis = analysis,
                           .findings = NEW(kept, ComparisonFindings, 1),
                           .rows = NEW(kept, int64_t, MOST_GROUPS)};
    ComparisonFindings empty = {.names = {NEW(kept, const char *, MOST_GROUPS), 0},
                                .too_small = {NEW(kept, const char *, MOST_GROUPS), 0},
                                .rows = gathering.rows};
    if (kept->failed)
        return FAIL_MEMORY(error);
    *gathering.findings = empty;
    analysis->findings.comparison = gathering.findings;
    analysis->findings.rows = view_count(analysis->view);
    analysis->findings.start = analysis->findings.end = NAN;
    bool ok = second        ? add_tables(&gathering, second, error)
              : options->by ? add_groups(&gathering, options->by, error)
                            : add_periods(&gathering, options, error);
    ok = ok && (!kept->failed || FAIL_MEMORY(error)) && find_differences(&gathering, error);
    arena_free(&gathering.arena);
    return ok;
}
