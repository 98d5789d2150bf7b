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
} Muster;

/* A set-point that is constant within each table may be the very difference between them. */
static bool is_compared(const Analysis *analysis, int column) {
    if (column == NONE || analysis->view.source->schema.columns[column].kind != KIND_NUMBER)
        return false;
    Role role = analysis->profiles[column].role;
    return role == ROLE_SENSOR || role == ROLE_STATE || role == ROLE_CONSTANT;
}

static Cohort *add_cohort(Muster *muster, const char *name, int count, int64_t rows) {
    int width = muster->analysis->view.source->schema.width;
    ComparisonFindings *findings = muster->findings;
    findings->names.items[findings->names.count++] = arena_string(&muster->analysis->arena, name);
    muster->rows[muster->count] = rows;
    Cohort *cohort = &muster->cohorts[muster->count++];
    *cohort = (Cohort){count, NEW(&muster->arena, const double *, width)};
    return cohort->columns ? cohort : NULL;
}

/* `owner` is the analysis of the view's table. */
static bool add_view(Muster *muster, const Analysis *owner, View view, const char *name,
                     Error *error) {
    const Schema *schema = &muster->analysis->view.source->schema;
    Bitmap drawn;
    Block block;
    if (!sample_rows(view, MIN(COHORT_ROWS, owner->sample.count), COHORT_RUN, &drawn,
                     &muster->arena))
        return FAIL_MEMORY(error);
    if (!pass_collect(muster->job, (View){view.source, &drawn}, "Comparing", &block, &muster->arena,
                      error))
        return false;
    if (block.count < FEWEST_TO_COMPARE)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s has %d rows, and a comparison needs at least %d",
                    name, block.count, FEWEST_TO_COMPARE);
    profile_blank_codes(owner->profiles, &block);
    Cohort *cohort = add_cohort(muster, name, block.count, view_count(view));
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

static bool add_tables(Muster *muster, const Analysis *second, Error *error) {
    Analysis *first = muster->analysis;
    muster->findings->unshared[0] = unshared_columns(first, second, &first->arena);
    muster->findings->unshared[1] = unshared_columns(second, first, &first->arena);
    return add_view(muster, first, first->view, first->view.source->name, error) &&
           add_view(muster, second, second->view, second->view.source->name, error);
}

/* ---- A period against the rest ---- */

static bool add_periods(Muster *muster, const Options *options, Error *error) {
    const Analysis *analysis = muster->analysis;
    View baseline;
    Bitmap rest;
    muster->findings->what = COMPARED_PERIODS;
    return selection_baseline(muster->job, options, analysis->view, &baseline, &muster->arena,
                              error) &&
           (rows_without(analysis->view.rows, baseline.rows, &rest, &muster->arena) ||
            FAIL_MEMORY(error)) &&
           add_view(muster, analysis, baseline, "the baseline", error) &&
           add_view(muster, analysis, (View){baseline.source, &rest}, "the rest", error);
}

/* ---- Groups ---- */

static bool add_group(Muster *muster, double label, int *places) {
    Analysis *analysis = muster->analysis;
    const Block *sample = &analysis->sample;
    const Column *by = &analysis->view.source->schema.columns[muster->by];
    char number[NUMBER_TEXT_SIZE];
    number_format(label, 0, number);
    const char *name =
        by->kind == KIND_CATEGORY ? dictionary_name(by->categories, (int)label) : number;
    int count = 0;
    for (int i = 0; i < sample->count; i++)
        if (block_column(sample, muster->by)[i] == label)
            places[count++] = i;
    TextList *too_small = &muster->findings->too_small;
    if (count < FEWEST_TO_COMPARE)
        return (too_small->items[too_small->count++] = arena_string(&analysis->arena, name));

    int kept = MIN(count, COHORT_ROWS);
    Cohort *cohort =
        add_cohort(muster, name, kept, count * analysis->findings.rows / sample->count);
    for (int j = 0; cohort && j < sample->width; j++) {
        bool wanted = j != muster->by && is_compared(analysis, j);
        double *values = wanted ? NEW(&muster->arena, double, kept) : NULL;
        for (int i = 0; values && i < kept; i++)
            values[i] = block_column(sample, j)[places[(int64_t)i * count / kept]];
        cohort->columns[j] = values;
    }
    return !muster->arena.failed;
}

/* In the order of their first rows. */
static bool add_groups(Muster *muster, const char *by, Error *error) {
    const Analysis *analysis = muster->analysis;
    const Block *sample = &analysis->sample;
    muster->findings->what = COMPARED_GROUPS;
    muster->by = schema_find(&analysis->view.source->schema, by);
    const double *labels = block_column(sample, muster->by);
    double seen[MOST_GROUPS];
    int count = 0, *places = NEW(&muster->arena, int, sample->count);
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
        if (!places || !add_group(muster, labels[i], places))
            return FAIL_MEMORY(error);
    }
    return muster->count >= 2 ||
           FAIL(error, ASTRAY_BAD_INPUT, "--by: '%s' needs two values with at least %d rows each",
                by, FEWEST_TO_COMPARE);
}

/* ---- The comparison ---- */

static bool find_differences(Muster *muster, Error *error) {
    Analysis *analysis = muster->analysis;
    ComparisonFindings *findings = muster->findings;
    DifferenceSearch search = {muster->cohorts, muster->count, analysis->sample.width};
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
    Muster muster = {.job = job,
                     .analysis = analysis,
                     .findings = NEW(kept, ComparisonFindings, 1),
                     .rows = NEW(kept, int64_t, MOST_GROUPS)};
    ComparisonFindings empty = {.names = {NEW(kept, const char *, MOST_GROUPS), 0},
                                .too_small = {NEW(kept, const char *, MOST_GROUPS), 0},
                                .rows = muster.rows};
    if (kept->failed)
        return FAIL_MEMORY(error);
    *muster.findings = empty;
    analysis->findings.comparison = muster.findings;
    analysis->findings.rows = view_count(analysis->view);
    analysis->findings.start = analysis->findings.end = NAN;
    bool ok = second        ? add_tables(&muster, second, error)
              : options->by ? add_groups(&muster, options->by, error)
                            : add_periods(&muster, options, error);
    ok = ok && (!kept->failed || FAIL_MEMORY(error)) && find_differences(&muster, error);
    arena_free(&muster.arena);
    return ok;
}
