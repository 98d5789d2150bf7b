/* The passes from end to end, on a small plant with known faults. */
#include <string.h>

#include "engine/analysis.h"
#include "support/table.h"
#include "support/testing.h"

enum { TIME, RECIPE, QUALITY, SETTING, DOUBLED, FIRST_SENSOR, VICTIM, CAUSE, SPIKED, WIDTH = 16 };
enum { ROWS = 40000, SPIKE_ROW = 777, NUDGE_ROW = 31000 };

static bool is_faulty(const TestTable *table, int row) {
    return test_column(table, CAUSE)[row] > 1.8 && test_column(table, RECIPE)[row] == 1;
}

static TestTable *plant(void) {
    static const char *const recipes[] = {"A", "B", "C"};
    TestTable *table = test_table(ROWS, WIDTH);
    test_table_add_time(table, TIME, 0.5);
    test_table_add_categories(table, RECIPE, recipes, COUNT_OF(recipes));
    Random random = {1};
    double u = 0, v = 0;
    for (int i = 0; i < ROWS; i++) {
        u = 0.9 * u + 0.436 * random_normal(&random);
        v = 0.9 * v + 0.436 * random_normal(&random);
        for (int j = FIRST_SENSOR; j < WIDTH; j++)
            test_column(table, j)[i] = u * cos(j) + v * sin(j) + 0.1 * random_normal(&random);
        test_column(table, RECIPE)[i] = i / 300 % 3;
        test_column(table, SETTING)[i] = i == NUDGE_ROW ? 181 : 180;
        test_column(table, QUALITY)[i] = test_column(table, FIRST_SENSOR)[i] < -1.5;
        test_column(table, VICTIM)[i] += is_faulty(table, i) ? 2 : 0;
        test_column(table, DOUBLED)[i] = 2 * test_column(table, FIRST_SENSOR)[i];
    }
    test_column(table, SPIKED)[SPIKE_ROW] = 40;
    return table;
}

static Analysis *scan(const TestTable *table, const Options *options, Job job) {
    Analysis *analysis = NULL;
    assert_ok(engine_scan(&job, options, &table->source, &analysis, &error));
    return analysis;
}

static void assert_refused(const TestTable *table, const Options *options, const char *words) {
    Job job = test_job(1);
    Analysis *analysis = NULL;
    Error error;
    assert_false(engine_scan(&job, options, &table->source, &analysis, &error));
    if (!strstr(error.message, words))
        fail_msg("'%s' is not in: %s", words, error.message);
}

typedef struct {
    TestTable *table;
    Analysis *analysis;
} Scanned;

static Options plant_options(void) {
    Options options = options_default();
    options.target = "x2==1";
    return options;
}

static int scan_plant(void **state) {
    static Scanned scanned;
    Options options = plant_options();
    scanned.table = plant();
    scanned.analysis = scan(scanned.table, &options, test_job(1));
    *state = &scanned;
    return 0;
}

static int free_plant(void **state) {
    Scanned *scanned = *state;
    analysis_free(scanned->analysis);
    scanned->table->source.close(&scanned->table->source);
    return 0;
}

/* ---- Findings ---- */

TEST(the_fault_its_cause_and_its_rule_come_first) {
    const Scanned *scanned = *state;
    const Findings *findings = analysis_findings(scanned->analysis);
    assert_true(findings->in_order);
    assert_near(findings->end - findings->start, (ROWS - 1) * 0.5, 0);
    assert_near(findings->event_gap, 5, 0);
    assert_int_equal(findings->causes[0].column, VICTIM);
    assert_int_equal(findings->faults[0].columns[0], VICTIM);
    assert_near(findings->faults[0].size, 2, 0.1);

    const Rule *rule = &findings->rules[0];
    assert_true(rule->subject == RULE_FOR_FAULT && rule->fault == 0);
    assert_int_equal(rule->condition_count, 2);
    assert_int_equal(rule->conditions[0].column, CAUSE);
    assert_near(rule->conditions[0].value, 1.8, 0.02);
    assert_string_equal(rule->conditions[1].label, "B");
}

TEST(levels_add_up_overall_and_by_column) {
    const Findings *findings = analysis_findings(((Scanned *)*state)->analysis);
    const int64_t *levels = findings->levels.by_level;
    assert_int_equal(levels[LEVEL_ATTRIBUTE] + levels[LEVEL_SYSTEM] + levels[LEVEL_BOTH],
                     findings->outliers);
    assert_int_equal(levels[LEVEL_NONE] + findings->outliers, ROWS);
    assert_int_equal(findings->column_levels[SPIKED].by_level[LEVEL_BOTH], 1);
    assert_int_equal(findings->column_levels[SETTING].by_level[LEVEL_NONE], ROWS - 1);
}

TEST(the_target_is_left_out_of_the_model_and_gets_a_rule) {
    const Scanned *scanned = *state;
    const Findings *findings = analysis_findings(scanned->analysis);
    int64_t rows = 0;
    for (int i = 0; i < ROWS; i++)
        rows += test_column(scanned->table, QUALITY)[i] == 1;
    assert_int_equal(findings->target.rows, rows);
    assert_int_equal(findings->screen.columns[QUALITY].role, ROLE_IGNORED);
    const Rule *rule = &findings->rules[findings->rule_count - 1];
    assert_int_equal(rule->subject, RULE_FOR_TARGET);
    assert_int_equal(rule->condition_count, 1);
    assert_near(rule->conditions[0].value, rule->conditions[0].column == DOUBLED ? -3 : -1.5, 0);
}

TEST(a_fault_that_lasts_to_the_end_is_ongoing) {
    enum { SHORT = 1000 };
    TestTable *table = test_table(SHORT, 3);
    Random random = {5};
    for (int i = 0; i < SHORT; i++)
        for (int j = 0; j < 3; j++)
            test_column(table, j)[i] = random_normal(&random) + (j == 1 && i >= 950 ? 30 : 0);
    Options options = options_default();
    options.sequence = true;
    Analysis *analysis = scan(table, &options, test_job(1));
    assert_int_equal(analysis->findings.faults[0].course, COURSE_ONGOING);
    assert_int_equal(analysis->findings.rule_count, 0);
    analysis_free(analysis);
    table->source.close(&table->source);
}

TEST(a_column_that_restates_the_suspect_is_no_rule) {
    enum { LENGTH = 6000, SENSORS = 5, CONVERTED = SENSORS, TOTAL };
    TestTable *table = test_table(LENGTH, TOTAL + 1);
    Random random = {6};
    for (int i = 0; i < LENGTH; i++) {
        for (int j = 0; j < SENSORS; j++)
            test_column(table, j)[i] = random_normal(&random);
        test_column(table, 0)[i] += random_uniform(&random) < 0.02 ? 30 : 0;
        test_column(table, CONVERTED)[i] = 1.8 * test_column(table, 0)[i] + 32;
        test_column(table, TOTAL)[i] = test_column(table, 0)[i] + test_column(table, 1)[i];
    }
    Options options = options_default();
    Analysis *analysis = scan(table, &options, test_job(1));
    assert_in_range(analysis->findings.outliers, 90, 150);
    assert_int_equal(analysis->findings.fault_count, 1);
    assert_int_equal(analysis->findings.rule_count, 0);
    analysis_free(analysis);
    table->source.close(&table->source);
}

/* ---- Verdicts ---- */

enum { MOST_THREADS = 3 };

typedef struct {
    Buffer taken[MOST_THREADS], all;
} Collector;

static bool take(void *context, int worker, const Verdict *verdicts, int count, Error *error) {
    (void)error;
    return buffer_append(&((Collector *)context)->taken[worker], verdicts,
                         (size_t)count * sizeof(Verdict));
}

static bool flush(void *context, int worker, Error *error) {
    (void)error;
    Collector *collector = context;
    Buffer *taken = &collector->taken[worker];
    bool ok = buffer_append(&collector->all, taken->data, taken->size);
    buffer_free(taken);
    return ok;
}

static Buffer verdicts_of(const Analysis *analysis, bool all_rows, int threads) {
    Job job = test_job(threads);
    Collector collector = {0};
    VerdictSink sink = {&collector, take, flush};
    assert_ok(analysis_verdicts(&job, analysis, all_rows, &sink, &error));
    return collector.all;
}

TEST(each_row_has_its_verdict_and_an_odd_cell_is_its_rows_cause) {
    const Scanned *scanned = *state;
    Buffer buffer = verdicts_of(scanned->analysis, true, 2);
    const Verdict *verdicts = buffer.data;
    assert_int_equal(BUFFER_COUNT(&buffer, Verdict), ROWS);
    for (int i = 0; i < ROWS; i++) {
        assert_int_equal(verdicts[i].row, i);
        assert_near(verdicts[i].time, test_column(scanned->table, TIME)[i], 0);
        assert_int_equal(verdicts[i].cause.column == NONE, verdicts[i].level == LEVEL_NONE);
        if (is_faulty(scanned->table, i))
            assert_int_equal(verdicts[i].cause.column, VICTIM);
    }
    assert_int_equal(verdicts[SPIKE_ROW].level, LEVEL_BOTH);
    assert_int_equal(verdicts[NUDGE_ROW].cause.column, SETTING);
    assert_near(verdicts[NUDGE_ROW].cause.expected, 180, 0.01);
    buffer_free(&buffer);
}

TEST(no_result_depends_on_threads) {
    const Scanned *scanned = *state;
    Options options = plant_options();
    Analysis *other = scan(scanned->table, &options, test_job(MOST_THREADS));
    Buffer ours = verdicts_of(scanned->analysis, false, 1), theirs = verdicts_of(other, false, 3);
    assert_int_equal(BUFFER_COUNT(&ours, Verdict), other->findings.outliers);
    assert_int_equal(ours.size, theirs.size);
    const Verdict *a = ours.data, *b = theirs.data;
    for (int64_t i = 0; i < BUFFER_COUNT(&ours, Verdict); i++)
        assert_true(a[i].row == b[i].row && a[i].score.d2 == b[i].score.d2 &&
                    a[i].cause.expected == b[i].cause.expected);
    assert_int_equal(other->findings.events.count, scanned->analysis->findings.events.count);
    assert_near(other->findings.rules[0].precision, scanned->analysis->findings.rules[0].precision,
                0);
    buffer_free(&ours);
    buffer_free(&theirs);
    analysis_free(other);
}

TEST(chosen_rows_keep_their_numbers_without_a_time_column) {
    TestTable *table = test_table(3000, 2);
    Random random = {4};
    for (int i = 0; i < 3000; i++)
        for (int j = 0; j < 2; j++)
            test_column(table, j)[i] = random_normal(&random);
    Options options = options_default();
    options.from = "1001";
    options.to = "2500";
    Analysis *analysis = scan(table, &options, test_job(2));
    Buffer buffer = verdicts_of(analysis, true, 2);
    assert_int_equal(BUFFER_COUNT(&buffer, Verdict), 1500);
    assert_int_equal(((Verdict *)buffer.data)[1499].row, 2499);

    const Findings *findings = analysis_findings(analysis);
    assert_int_equal(findings->outliers, 0);
    assert_int_equal(findings->unusual_count, MOST_UNUSUAL);
    for (int i = 0; i < 1500; i++)
        assert_true(((Verdict *)buffer.data)[i].score.score <= findings->unusual[0].score.score);
    buffer_free(&buffer);
    analysis_free(analysis);
    table->source.close(&table->source);
}

/* ---- One row ---- */

static Explanation explain(const Scanned *scanned, PickKind kind, const char *pick) {
    Job job = test_job(2);
    Explanation explanation;
    assert_ok(analysis_explain(&job, scanned->analysis, kind, pick, &explanation,
                               &scanned->table->arena, &error));
    return explanation;
}

TEST(a_row_is_explained_by_number_time_or_event) {
    const Scanned *scanned = *state;
    Explanation spike = explain(scanned, PICK_ROW, "778");
    assert_int_equal(spike.columns[0].column, SPIKED);
    assert_near(spike.columns[0].value, 40, 0);
    assert_int_equal(explain(scanned, PICK_TIME, "2026-01-01 00:06:28.6").verdict.row, SPIKE_ROW);
    assert_int_equal(explain(scanned, PICK_TIME, "00:06:28.5").verdict.row, SPIKE_ROW);
    const char *event = arena_format(&scanned->table->arena, "%d", (int)spike.event + 1);
    assert_int_equal(explain(scanned, PICK_EVENT, event).verdict.row, SPIKE_ROW);
}

TEST(a_bad_pick_is_told_what_was_expected) {
    const Scanned *scanned = *state;
    const struct {
        PickKind kind;
        const char *pick, *words;
    } cases[] = {{PICK_ROW, "0", "from 1 to 40000"},
                 {PICK_ROW, "40001", "from 1 to 40000"},
                 {PICK_ROW, "1.5", "not '1.5'"},
                 {PICK_EVENT, "first", "a number from 1 to"},
                 {PICK_TIME, "teatime", "from 2026-01-01 00:00:00 to"},
                 {PICK_TIME, "23:00", "from 2026-01-01 00:00:00 to"},
                 {PICK_TIME, "2025-01-01", "from 2026-01-01 00:00:00 to"}};
    Job job = test_job(1);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        Explanation explanation;
        Error error;
        assert_false(analysis_explain(&job, scanned->analysis, cases[k].kind, cases[k].pick,
                                      &explanation, &scanned->table->arena, &error));
        assert_non_null(strstr(error.message, cases[k].words));
    }
}

/* ---- Choosing ---- */

static void assert_chosen(const char *columns, const char *ignore, const char *expected) {
    static const char *const names[] = {"time", "t1", "t2", "t*", "flow, in", "flow", "p [bar]"};
    TestTable *table = test_table(1, COUNT_OF(names));
    for (int j = 0; j < COUNT_OF(names); j++)
        table->source.schema.columns[j].name = names[j];
    test_table_add_time(table, 0, 1);
    Options options = options_default();
    options.columns = (TextList){&columns, columns != NULL};
    options.ignore = (TextList){&ignore, ignore != NULL};
    Analysis analysis = {.findings.source = &table->source};
    assert_ok(choose_columns(&options, &analysis, &error));
    for (int j = 0; j < COUNT_OF(names); j++)
        assert_int_equal(!analysis.ignored[j], expected[j] == '1');
    arena_free(&analysis.arena);
    table->source.close(&table->source);
}

TEST(an_exact_name_wins_over_a_glob_or_a_comma) {
    assert_chosen(NULL, "t?", "1000111");
    assert_chosen(NULL, "t*", "1110111");
    assert_chosen("t1 , flow", NULL, "1100010");
    assert_chosen("t2,flow, in,p [bar]", NULL, "1010101");
    assert_chosen("*", "flow*,time", "1111001");
}

TEST(a_table_that_cannot_be_analysed_says_why) {
    TestTable *table = test_table(50, 2), *empty = test_table(0, 2);
    Options options = options_default();
    assert_refused(empty, &options, "test: there are no rows");
    analysis_free(scan(table, &options, test_job(1))); /* nothing varies, which is no error */

    const char *pattern = "y*";
    options.ignore = (TextList){&pattern, 1};
    assert_refused(table, &options, "--ignore: no column of test matches 'y*'");
    pattern = "x*";
    assert_refused(table, &options, "test: no numeric column");
    pattern = "x0";
    for (int i = 0; i < 50; i++)
        test_column(table, 1)[i] = NAN;
    assert_refused(table, &options, "is missing");
    table->source.close(&table->source);
    empty->source.close(&empty->source);
}

TEST(the_sample_is_even_and_does_not_alias_with_a_cycle) {
    enum { TOTAL = 1 << 20, WANTED = 1 << 15, RUN = 32, CYCLE = TOTAL / (WANTED / RUN) };
    Arena arena = {0};
    Bitmap even, drawn;
    Source source = {.rows = 2 * TOTAL};
    bitmap_init(&even, source.rows, &arena);
    for (int64_t row = 0; row < source.rows; row += 2)
        bitmap_add(&even, row);
    assert_true(sample_rows((View){&source, &even}, WANTED, RUN, &drawn, &arena));
    assert_int_equal(bitmap_count(&drawn), WANTED);
    int by_phase[4] = {0}, by_quarter[4] = {0};
    for (int64_t row = 0; (row = bitmap_next(&drawn, row, drawn.size)) < drawn.size; row++) {
        assert_int_equal(row % 2, 0);
        by_phase[row / 2 % CYCLE * 4 / CYCLE]++;
        by_quarter[row / 2 * 4 / TOTAL]++;
    }
    for (int k = 0; k < 4; k++) {
        assert_in_range(by_phase[k], WANTED / 5, WANTED / 3);
        assert_int_equal(by_quarter[k], WANTED / 4);
    }
    arena_free(&arena);
}

TEST(threads_beyond_two_are_used_only_if_the_memory_has_room) {
    const Scanned *scanned = *state;
    Options options = plant_options();
    const int megabytes[] = {16, 66, 512}, threads[] = {2, 8, 12};
    for (int k = 0; k < COUNT_OF(threads); k++) {
        Job job = test_job(12);
        job.memory = (size_t)megabytes[k] << 20;
        Analysis *analysis = scan(scanned->table, &options, job);
        assert_int_equal(analysis_threads(analysis), threads[k]);
        analysis_free(analysis);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fault_its_cause_and_its_rule_come_first),
        cmocka_unit_test(levels_add_up_overall_and_by_column),
        cmocka_unit_test(the_target_is_left_out_of_the_model_and_gets_a_rule),
        cmocka_unit_test(a_fault_that_lasts_to_the_end_is_ongoing),
        cmocka_unit_test(a_column_that_restates_the_suspect_is_no_rule),
        cmocka_unit_test(each_row_has_its_verdict_and_an_odd_cell_is_its_rows_cause),
        cmocka_unit_test(no_result_depends_on_threads),
        cmocka_unit_test(chosen_rows_keep_their_numbers_without_a_time_column),
        cmocka_unit_test(a_row_is_explained_by_number_time_or_event),
        cmocka_unit_test(a_bad_pick_is_told_what_was_expected),
        cmocka_unit_test(an_exact_name_wins_over_a_glob_or_a_comma),
        cmocka_unit_test(a_table_that_cannot_be_analysed_says_why),
        cmocka_unit_test(the_sample_is_even_and_does_not_alias_with_a_cycle),
        cmocka_unit_test(threads_beyond_two_are_used_only_if_the_memory_has_room),
    };
    return cmocka_run_group_tests(tests, scan_plant, free_plant);
}
