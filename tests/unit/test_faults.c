/* Events and faults, from outliers that are written out by hand. */
#include "explain/faults.h"
#include "support/testing.h"

enum { WIDTH = 40, GAP = 10, LIMIT = 5 };

typedef struct {
    Spool outliers, events;
    FaultList faults;
    Arena arena;
} Log;

static Log log_new(void) {
    /* Small budgets, so that both spools are read from disk. */
    return (Log){.outliers = spool_make(sizeof(Outlier), 4096),
                 .events = spool_make(sizeof(Event), 4096)};
}

static void log_free(Log *log) {
    spool_free(&log->outliers);
    spool_free(&log->events);
    arena_free(&log->arena);
}

static Suspect off(int column, double size) {
    return (Suspect){column, 100 + size, 100, 0.5};
}

static Blame one(int column, double size) {
    return (Blame){.suspects = {off(column, size)}, .count = 1};
}

static Blame two(Suspect main, Suspect lesser) {
    return (Blame){.suspects = {main, lesser}, .count = 2};
}

static void add_at(Log *log, int64_t row, double time, Blame blame) {
    float score = LIMIT + (float)fabs(blame.suspects[0].value - blame.suspects[0].expected);
    Outlier outlier = {row, time, {.score = score}, LEVEL_SYSTEM, blame, NONE};
    assert_ok(spool_append(&log->outliers, &outlier, 1, &error));
}

static void add(Log *log, int64_t first, int64_t last, Blame blame) {
    for (int64_t row = first; row <= last; row++)
        add_at(log, row, NAN, blame);
}

static const Fault *find_at(Log *log, Pace pace) {
    EventSearch search = {.outliers = &log->outliers,
                          .stretches = &(StretchList){0},
                          .width = WIDTH,
                          .pace = pace,
                          .limit = LIMIT};
    assert_ok(faults_find(search, WIDTH, &log->events, &log->faults, &log->arena, &error));
    return log->faults.faults;
}

static const Fault *find(Log *log) {
    return find_at(log, (Pace){.step = 1, .gap = GAP});
}

static Event event_at(const Log *log, int64_t place) {
    Event event;
    assert_ok(spool_read(&log->events, place, 1, &event, &error));
    return event;
}

TEST(rows_within_the_gap_are_one_event_and_like_events_are_one_fault) {
    Log log = log_new();
    add(&log, 100, 109, one(3, 2));
    add(&log, 109 + GAP, 109 + GAP, one(3, 8));
    add(&log, 120 + GAP, 134, one(3, 2));
    add(&log, 500, 503, one(3, -2));
    const Fault *faults = find(&log);

    assert_int_equal(log.events.count, 3);
    Event first = event_at(&log, 0);
    assert_int_equal(first.first_row, 100);
    assert_int_equal(first.last_row, 119);
    assert_int_equal(first.peak_row, 119);
    assert_int_equal(first.rows, 11);
    assert_int_equal(event_at(&log, 2).fault, 1);

    assert_int_equal(log.faults.count, 2);
    assert_int_equal(faults[0].rows, 16);
    assert_int_equal(faults[0].events, 2);
    assert_int_equal(faults[0].direction, DIRECTION_HIGH);
    assert_near(faults[0].peak_cause.value, 108, 0);
    assert_int_equal(faults[1].direction, DIRECTION_LOW);
    assert_near(faults[1].size, -2, 1e-12);
    assert_near(faults[1].reading, 98, 1e-12);
    log_free(&log);
}

TEST(a_pause_in_the_log_ends_an_event_and_a_missing_time_does_not) {
    Log log = log_new();
    const double times[] = {0, 0.2, NAN, 0.6, 3600, 3600.2, 3600.4};
    for (int i = 0; i < COUNT_OF(times); i++)
        add_at(&log, i, times[i], one(1, 2));
    const Fault *faults = find_at(&log, (Pace){.step = 0.2, .gap = 2});
    assert_int_equal(log.events.count, 2);
    assert_near(event_at(&log, 0).end, 0.6, 0);
    assert_near(faults[0].seconds, 1.4, 1e-9);
    log_free(&log);
}

TEST(the_same_time_in_another_run_is_another_event) {
    Log log = log_new();
    add_at(&log, 300, 60, one(1, 2));
    add_at(&log, 900, 60, one(1, 2));
    find_at(&log, (Pace){.step = 0.2, .gap = 2});
    assert_int_equal(log.events.count, 2);
    log_free(&log);
}

TEST(a_spike_inside_or_beside_a_fault_is_its_own_event) {
    Log log = log_new();
    add(&log, 99, 99, one(7, 50));
    add(&log, 100, 119, one(3, 2));
    add(&log, 120, 120, two(off(9, 80), off(3, 2)));
    add(&log, 121, 160, one(3, 2));
    const Fault *faults = find(&log);
    assert_int_equal(log.events.count, 3);
    assert_int_equal(event_at(&log, 1).last_row, 160);
    assert_int_equal(event_at(&log, 2).columns[0], 9);
    assert_int_equal(faults[0].column_count, 1);
    assert_int_equal(faults[0].columns[0], 3);
    assert_int_equal(faults[0].rows, 60);
    assert_near(faults[0].size, 2, 1e-12);
    assert_near(faults[0].worst.peak, LIMIT + 2, 0);
    log_free(&log);
}

TEST(a_recurring_fault_is_not_lost_inside_a_long_one) {
    Log log = log_new();
    for (int start = 0; start < 3000; start += 500) {
        add(&log, start, start + 449, one(3, 2));
        add(&log, start + 450, start + 499, two(off(8, -5), off(3, 2)));
    }
    const Fault *faults = find(&log);
    assert_int_equal(log.faults.count, 2);
    assert_int_equal(faults[0].events, 1);
    assert_int_equal(faults[1].columns[0], 8);
    assert_int_equal(faults[1].events, 6);
    log_free(&log);
}

TEST(two_sensors_that_fail_together_are_one_fault_whichever_leads) {
    Log log = log_new();
    add(&log, 0, 9, two(off(1, 3), off(2, -2)));
    add(&log, 100, 104, two(off(2, -3), off(1, 2)));
    const Fault *faults = find(&log);
    assert_int_equal(log.faults.count, 1);
    assert_int_equal(faults[0].column_count, 2);
    assert_int_equal(faults[0].directions[1], DIRECTION_LOW);
    log_free(&log);
}

TEST(a_ragged_plant_wide_upset_is_at_most_two_findings) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = {seed};
        Log log = log_new();
        for (int row = 1000; row < 3000; row++) {
            bool lull = row % 400 > 370;
            if (!lull && random_uniform(&random) < (row < 2800 ? 0.7 : 0.2))
                add(&log, row, row, one(row / 500 * 4 + random_below(&random, 8), row % 3 - 0.5));
        }
        const Fault *faults = find(&log);
        assert_in_range(log.faults.count, 1, 2);
        assert_true(faults[0].widespread);
        assert_true(faults[0].rows > log.outliers.count * 9 / 10);
        log_free(&log);
    }
}

TEST(scattered_spikes_are_summed_up_but_a_spiking_sensor_is_named) {
    Random random = {1};
    Log log = log_new();
    for (int k = 0; k < 600; k++)
        add(&log, k * 100, k * 100,
            k % 6 == 0 ? one(0, 9) : one(1 + random_below(&random, WIDTH - 1), k % 4 < 2 ? 9 : -9));
    const Fault *faults = find(&log);
    assert_int_equal(log.faults.total, 2);
    assert_int_equal(faults[1].scattered_columns, WIDTH - 1);
    assert_int_equal(faults[1].column_count, 0);
    assert_int_equal(faults[1].rows, 500);
    assert_int_equal(faults[0].columns[0], 0);
    assert_int_equal(faults[0].rows, 100);
    assert_true(faults[0].brief);
    assert_int_equal(event_at(&log, 7).fault, 1);
    log_free(&log);
}

TEST(every_outlier_is_in_one_event_and_events_are_in_order) {
    Random random = {2};
    Log log = log_new();
    for (int row = 0; row < 60000; row++) /* an endless burst, too sparse to be an upset */
        if (row % 2 == 0)
            add(&log, row, row, one(random_below(&random, WIDTH), random_normal(&random)));
    find(&log);
    int64_t rows = 0, first = -1;
    for (int64_t k = 0; k < log.events.count; k++) {
        Event event = event_at(&log, k);
        assert_true(event.first_row > first);
        first = event.first_row;
        rows += event.rows;
    }
    assert_int_equal(rows, log.outliers.count);
    log_free(&log);
}

TEST(runs_of_flags_are_told_from_chance) {
    enum { ROWS = 5000 };
    Arena arena = {0};
    Bitmap random_flags, run;
    bitmap_init(&random_flags, ROWS, &arena);
    bitmap_init(&run, ROWS, &arena);
    Random random = {3};
    for (int row = 0; row < ROWS; row++) {
        if (random_uniform(&random) < 0.3)
            bitmap_add(&random_flags, row);
        if (60 <= row && row < 70)
            bitmap_add(&run, row);
    }
    assert_int_equal(bitmap_count_runs(&run), 1);
    assert_true(rows_cluster(&run, ROWS, 1));
    assert_false(rows_cluster(&random_flags, ROWS, 1));
    arena_free(&arena);
}

TEST(one_sensor_with_spikes_both_ways_is_named) {
    Log log = log_new();
    for (int k = 0; k < 3; k++)
        add(&log, k * 100, k * 100 + 20, one(k, 9));
    add(&log, 500, 500, one(7, 9));
    add(&log, 600, 600, one(7, -9));
    const Fault *faults = find(&log);
    assert_int_equal(log.faults.count, 4);
    assert_int_equal(faults[3].columns[0], 7);
    assert_int_equal(faults[3].direction, DIRECTION_MIXED);
    assert_near(faults[3].size, 9, 1e-12);
    log_free(&log);
}

TEST(spikes_that_all_go_one_way_are_still_summed_up) {
    Random random = {4};
    Log log = log_new();
    for (int k = 0; k < 2000; k++)
        add(&log, k * 100, k * 100 + 1, one(random_below(&random, WIDTH), 9));
    assert_int_equal(find(&log)[0].scattered_columns, WIDTH);
    assert_int_equal(log.faults.total, 1);
    log_free(&log);
}

TEST(a_reading_with_no_offset_gives_no_size_or_direction) {
    Log log = log_new();
    add(&log, 100, 109, one(3, 2));
    add(&log, 110, 112, one(3, 0));
    add(&log, 500, 503, two(off(5, 2), (Suspect){6, 1200, NAN, 0.5})); /* it has only limits */
    const Fault *faults = find(&log);
    assert_near(faults[0].size, 2, 1e-12);
    assert_int_equal(faults[0].direction, DIRECTION_HIGH);
    assert_int_equal(faults[1].columns[1], 6);
    assert_int_equal(faults[1].directions[1], DIRECTION_MIXED);
    assert_true(isnan(faults[1].sizes[1]));
    log_free(&log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_within_the_gap_are_one_event_and_like_events_are_one_fault),
        cmocka_unit_test(a_pause_in_the_log_ends_an_event_and_a_missing_time_does_not),
        cmocka_unit_test(the_same_time_in_another_run_is_another_event),
        cmocka_unit_test(a_spike_inside_or_beside_a_fault_is_its_own_event),
        cmocka_unit_test(a_recurring_fault_is_not_lost_inside_a_long_one),
        cmocka_unit_test(two_sensors_that_fail_together_are_one_fault_whichever_leads),
        cmocka_unit_test(a_ragged_plant_wide_upset_is_at_most_two_findings),
        cmocka_unit_test(scattered_spikes_are_summed_up_but_a_spiking_sensor_is_named),
        cmocka_unit_test(every_outlier_is_in_one_event_and_events_are_in_order),
        cmocka_unit_test(runs_of_flags_are_told_from_chance),
        cmocka_unit_test(one_sensor_with_spikes_both_ways_is_named),
        cmocka_unit_test(spikes_that_all_go_one_way_are_still_summed_up),
        cmocka_unit_test(a_reading_with_no_offset_gives_no_size_or_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
