#include "engine/plots/plots.h"
#include "support/table.h"
#include "support/testing.h"

enum { ROWS = 120000, SPIKE = 77777, SHIFT_START = 20000, SHIFT_ROWS = 3000 };
static const double SHIFT = 3;

/* x2 follows x1, but for one spike and one long shift. */
static TestTable *faulty_table(void) {
    TestTable *table = test_table(ROWS, 4);
    test_table_add_time(table, 0, 2);
    Random random = {1};
    for (int i = 0; i < ROWS; i++) {
        double load = random_normal(&random);
        for (int j = 1; j < 4; j++)
            test_column(table, j)[i] = load + 0.05 * random_normal(&random);
        test_column(table, 2)[i] += i >= SHIFT_START && i < SHIFT_START + SHIFT_ROWS ? SHIFT : 0;
    }
    test_column(table, 2)[SPIKE] = 500;
    return table;
}

typedef struct {
    TestTable *table;
    Analysis *analysis;
    Job job;
    Arena arena;
} Scanned;

static int scan(void **state) {
    static Scanned scanned;
    Options options = options_default();
    scanned = (Scanned){.table = faulty_table(), .job = test_job(3)};
    assert_ok(
        engine_scan(&scanned.job, &options, &scanned.table->source, &scanned.analysis, &error));
    *state = &scanned;
    return 0;
}

static int release(void **state) {
    Scanned *scanned = *state;
    analysis_free(scanned->analysis);
    scanned->table->source.close(&scanned->table->source);
    arena_free(&scanned->arena);
    return 0;
}

static void the_timeline_keeps_a_single_spike(void **state) {
    Scanned *scanned = *state;
    Timeline timeline;
    assert_ok(plot_timeline(&scanned->job, scanned->analysis, &timeline, &scanned->arena, &error));
    assert_true(timeline.bucket_rows > 1);
    assert_int_equal(timeline.bucket_count, CEIL_DIV(ROWS, timeline.bucket_rows));
    const Bucket *bucket = &timeline.buckets[SPIKE / timeline.bucket_rows];
    double limit = analysis_findings(scanned->analysis)->limit.score;
    assert_int_equal(bucket->outlier_row, SPIKE);
    assert_int_equal(bucket->cause.column, 2);
    assert_true(bucket->outlier > limit && bucket->ordinary < limit && bucket->faults);
    assert_true(isnan(bucket[50].outlier) && !bucket[50].faults);

    assert_int_equal(timeline.milestones[timeline.milestone_count - 1].row, ROWS - 1);
    for (int i = 0; i < timeline.milestone_count; i++)
        assert_near(timeline.milestones[i].time,
                    test_column(scanned->table, 0)[timeline.milestones[i].row], 0);
}

static void a_closeup_of_a_long_event_shows_its_size_and_its_peak(void **state) {
    Scanned *scanned = *state;
    const Event *event = &analysis_findings(scanned->analysis)->faults[0].worst;
    Closeup closeup;
    assert_ok(plot_closeups(&scanned->job, scanned->analysis, event, 1, &closeup, &scanned->arena,
                            &error));
    const Trace *trace = &closeup.traces[0];
    assert_int_equal(trace->column, 2);
    assert_true(closeup.rows[0] < SHIFT_START && closeup.count < SHIFT_ROWS / 10);
    bool has_peak = false;
    for (int i = 0; i < closeup.count; i++) {
        int64_t row = closeup.rows[i];
        bool shifted = row >= SHIFT_START && row < SHIFT_START + SHIFT_ROWS;
        has_peak |= row == event->peak_row;
        assert_near(trace->readings[i], test_column(scanned->table, 2)[row], 0);
        assert_near(trace->readings[i] - trace->expected[i], shifted ? SHIFT : 0, 0.4);
        assert_true(closeup.events[i] != NONE || !shifted);
    }
    assert_true(has_peak);
}

static void trends_have_the_exact_range_of_each_bucket(void **state) {
    Scanned *scanned = *state;
    const Trends *trends = plot_trends(scanned->analysis);
    assert_int_equal(trends->count, 3);
    for (const Trend *trend = trends->items; trend < trends->items + trends->count; trend++) {
        const double *cells = test_column(scanned->table, trend->column);
        for (int64_t k = 0, row = 0; k < trends->bucket_count; k++) {
            Interval range = {INFINITY, -INFINITY};
            for (; row < MIN((k + 1) * trends->bucket_rows, ROWS); row++)
                range = (Interval){fmin(range.low, cells[row]), fmax(range.high, cells[row])};
            assert_memory_equal(&trend->bands[k], &range, sizeof range);
        }
    }
}

static void expected_values_are_for_ascending_rows(void **state) {
    Scanned *scanned = *state;
    double cells[4][2];
    assert_ok(analysis_expected(&scanned->job, scanned->analysis, (int64_t[]){5, SPIKE + 1}, 2,
                                &cells[0][0], &error));
    assert_true(isnan(cells[0][0]));
    assert_near(cells[2][0], test_column(scanned->table, 2)[4], 0.4);
    assert_near(cells[2][1], test_column(scanned->table, 1)[SPIKE], 0.4);
    Error refusal;
    assert_false(analysis_expected(&scanned->job, scanned->analysis, (int64_t[]){5, 5}, 2,
                                   &cells[0][0], &refusal));
    assert_int_equal(refusal.status, ASTRAY_BAD_USAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeline_keeps_a_single_spike),
        cmocka_unit_test(a_closeup_of_a_long_event_shows_its_size_and_its_peak),
        cmocka_unit_test(trends_have_the_exact_range_of_each_bucket),
        cmocka_unit_test(expected_values_are_for_ascending_rows),
    };
    return cmocka_run_group_tests(tests, scan, release);
}
