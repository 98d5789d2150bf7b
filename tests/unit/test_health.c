#include "screen/ramps.h"
#include "support/screening.h"

/* Batches are 16,384 rows at this width. */
enum { ROWS = 40000, TIME = 0, WIDTH = 9 };

static TestTable *healthy_table(void) {
    Random random = {1};
    TestTable *table = test_table(ROWS, WIDTH);
    test_table_add_time(table, TIME, 2);
    for (int j = 1; j < WIDTH; j++)
        for (int i = 0; i < ROWS; i++)
            test_column(table, j)[i] = rint(1000 + 100 * random_normal(&random)) / 10;
    return table;
}

static void fill(TestTable *table, int column, int first, int last, double value) {
    for (int i = first; i <= last; i++)
        test_column(table, column)[i] = value;
}

static Screening screened(const TestTable *table) {
    Screening screening = screening_make();
    screening.sample_every = 8;
    screening_run(&screening, table);
    return screening;
}

static void assert_entry(const Health *health, int column, HealthKind kind, int first, int last,
                         int spells, int rows) {
    assert_int_equal(health->column, column);
    assert_int_equal(health->kind, kind);
    assert_int_equal(health->first_row, first);
    assert_int_equal(health->last_row, last);
    assert_int_equal(health->spells, spells);
    assert_int_equal(health->rows, rows);
}

TEST(troubles_are_placed_exactly_across_batches_and_ranked) {
    TestTable *table = healthy_table();
    fill(table, 1, 16000, 33000, 101.25);
    fill(table, 2, 30000, ROWS - 1, NAN);
    fill(table, 2, 100, 119, NAN);
    fill(table, 3, 16380, 16389, NAN);
    fill(table, 3, 500, 502, NAN);
    fill(table, 4, 7, 7, -999);
    fill(table, 4, 2000, 2099, -999);
    fill(table, 5, 16360, 16409, 99.95);
    Screening screening = screened(table);
    const Health *health = screening.found.health;
    assert_int_equal(screening.found.health_count, 6);
    assert_entry(&health[0], 1, HEALTH_STUCK, 16000, 33000, 1, 17001);
    assert_near(health[0].value, 101.25, 0);
    assert_near(health[0].end - health[0].start, 34000, 0);
    assert_entry(&health[1], 2, HEALTH_DEAD, 30000, ROWS - 1, 1, 10000);
    assert_entry(&health[2], 5, HEALTH_STUCK, 16360, 16409, 1, 50);
    assert_entry(&health[3], 4, HEALTH_CODE, 2000, 2099, 2, 101);
    assert_entry(&health[4], 2, HEALTH_DROPOUT, 100, 119, 1, 20);
    assert_entry(&health[5], 3, HEALTH_DROPOUT, 16380, 16389, 1, 10);
    screening_end(&screening, table);
}

TEST(ordinary_flat_and_sparse_columns_are_healthy) {
    Random random = {2};
    TestTable *table = healthy_table();
    for (int i = 1; i < ROWS; i++) {
        double *cell[WIDTH];
        for (int j = 0; j < WIDTH; j++)
            cell[j] = test_column(table, j) + i;
        *cell[1] = i / 3000 % 5 == 4 ? 0 : *cell[1];                        /* idle */
        *cell[2] = i % 200 ? cell[2][-1] : *cell[2];                        /* sample and hold */
        *cell[3] = i % 50 ? NAN : *cell[3];                                 /* logged slowly */
        *cell[4] = i < 30000 ? 180 : 185;                                   /* a set-point */
        *cell[5] = i / 1000 % 8 == 3 ? 150 : *cell[5];                      /* at its limit */
        *cell[6] = random_below(&random, 2) ? NAN : *cell[6];               /* logged on change */
        *cell[7] = rint(20 * sin(i / 3000.0) + random_normal(&random) / 4); /* coarse */
        *cell[8] = CLAMP(i * 0.05 - 900, 20, 60);                           /* a ramped set-point */
    }
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 0);
    screening_end(&screening, table);
}

TEST(a_slowly_logged_sensor_can_stick_or_die) {
    TestTable *table = healthy_table();
    fill(table, 1, 10000, 20000, 101.25);
    fill(table, 2, 35001, ROWS - 1, NAN);
    for (int i = 0; i < ROWS; i++)
        if (i % 20)
            test_column(table, 1)[i] = test_column(table, 2)[i] = NAN;
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 2);
    assert_entry(&screening.found.health[0], 2, HEALTH_DEAD, 35001, ROWS - 1, 1, 4999);
    assert_entry(&screening.found.health[1], 1, HEALTH_STUCK, 10000, 20000, 1, 501);
    screening_end(&screening, table);
}

TEST(the_clock_may_jump_repeat_or_go_back) {
    TestTable *table = healthy_table();
    double *time = test_column(table, TIME);
    for (int i = 0; i < ROWS; i++)
        time[i] += 600 * (i >= 16384) - 3600 * (i >= 30000);
    fill(table, TIME, 101, 103, time[100]);
    Screening screening = screened(table);
    const Health *health = screening.found.health;
    assert_int_equal(screening.found.health_count, 3);
    assert_entry(&health[0], TIME, HEALTH_TIME, 16383, 16384, 1, 300);
    assert_true(health[0].trouble == TIME_GAP && health[0].value == 602);
    assert_entry(&health[1], TIME, HEALTH_TIME, 100, 103, 1, 3);
    assert_int_equal(health[1].trouble, TIME_REPEAT);
    assert_entry(&health[2], TIME, HEALTH_TIME, 29999, 30000, 1, 1);
    assert_true(health[2].trouble == TIME_BACKWARD && health[2].value == -3598);
    screening_end(&screening, table);
}

TEST(a_coarse_clock_that_runs_newest_first_is_healthy) {
    TestTable *table = healthy_table();
    for (int i = 0; i < ROWS; i++)
        test_column(table, TIME)[i] = 1e9 - 60 * floor(i / 30.0);
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 0);
    screening_end(&screening, table);
}

TEST(times_of_day_may_pass_midnight) {
    TestTable *table = healthy_table();
    for (int i = 0; i < ROWS; i++)
        test_column(table, TIME)[i] = (80000 + 2 * i) % 86400;
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 0);
    screening_end(&screening, table);
}

TEST(one_sensor_that_falls_to_zero_is_stuck_but_a_machine_that_stops_is_not) {
    TestTable *table = healthy_table();
    fill(table, 1, 20000, ROWS - 1, 0);
    fill(table, 2, 38000, ROWS - 1, 0);
    fill(table, 3, 38010, ROWS - 1, 0);
    fill(table, 4, 1000, 1500, 0);
    fill(table, 4, 39900, ROWS - 1, 0);
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 1);
    assert_entry(&screening.found.health[0], 1, HEALTH_STUCK, 20000, ROWS - 1, 1, 20000);
    screening_end(&screening, table);
}

TEST(rows_in_no_order_have_no_spells) {
    TestTable *table = healthy_table();
    fill(table, 1, 1000, 2000, 101.25);
    Screening screening = screening_make();
    screening.in_order = false;
    screening_run(&screening, table);
    assert_int_equal(screening.found.health_count, 0);
    screening_end(&screening, table);
}

TEST(a_gap_filled_with_a_straight_line_is_reported) {
    TestTable *table = healthy_table();
    for (int i = 16000; i <= 17000; i++) {
        test_column(table, 1)[i] = rint(900 + 0.2 * (i - 16000)) / 10;
        test_column(table, 2)[i] = rint(900 + 200 * exp((16000 - i) / 300.0)) / 10; /* cooling */
    }
    Screening screening = screened(table);
    int ramps = 0;
    for (int i = 0; i < screening.found.health_count; i++)
        ramps += screening.found.health[i].kind == HEALTH_INTERPOLATED;
    assert_int_equal(ramps, 1);
    assert_entry(&screening.found.health[0], 1, HEALTH_INTERPOLATED, 16000, 17000, 1, 1001);
    screening_end(&screening, table);
}

TEST(a_limit_or_an_idle_reading_is_not_stuck_but_a_jump_to_a_rail_is) {
    TestTable *table = healthy_table();
    for (int i = 0; i < ROWS; i++) {
        double *humidity = test_column(table, 1) + i;
        *humidity = MIN(*humidity / 100 + 90 + 9 * sin(i / 4000.0), 98.5);
        test_column(table, 5)[i] = fabs(i % 2000 - 1000.0) / 7; /* a set-point's ramps */
    }
    fill(table, 2, 5000, 5999, 0.8);
    fill(table, 3, 9000, 9999, 850);
    fill(table, 5, 20400, 20499, 77.7);
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 1);
    assert_entry(&screening.found.health[0], 3, HEALTH_STUCK, 9000, 9999, 1, 1000);
    screening_end(&screening, table);
}

TEST(a_slowly_logged_set_point_may_pause) {
    TestTable *table = healthy_table();
    for (int i = 0; i < ROWS; i++)
        test_column(table, 1)[i] = i / 400 == 51 ? 77.7 : fabs(i % 2000 - 1000.0) / 7;
    for (int i = 0; i < ROWS; i++)
        if (i % 4)
            test_column(table, 1)[i] = NAN;
    Screening screening = screened(table);
    assert_int_equal(screening.found.health_count, 0);
    screening_end(&screening, table);
}

TEST(a_sensor_that_sticks_after_a_dozen_readings_is_reported) {
    TestTable *table = healthy_table();
    fill(table, 1, 12, ROWS - 1, 101.25);
    Screening screening = screening_make();
    screening_run(&screening, table);
    assert_int_equal(screening.found.health_count, 1);
    assert_entry(&screening.found.health[0], 1, HEALTH_STUCK, 12, ROWS - 1, 1, ROWS - 12);
    screening_end(&screening, table);
}

TEST(the_shortest_line_is_found_wherever_it_starts) {
    enum { COUNT = 120, LENGTH = 32 };
    double x[COUNT], times[COUNT] = {0};
    int64_t rows[COUNT];
    for (int first = 0; first + LENGTH <= COUNT; first++) {
        for (int i = 0; i < COUNT; i++) {
            x[i] = i >= first && i < first + LENGTH ? i : 1000 * (1 + i % 2);
            rows[i] = i;
        }
        Buffer found = {0};
        ramps_find(&(Slice){x, rows, times, COUNT, 0}, 0, 0.5, &found);
        assert_int_equal(BUFFER_COUNT(&found, Ramp), 1);
        const Ramp *ramp = found.data;
        assert_int_equal(ramp->spell.first_row, first);
        assert_int_equal(ramp->spell.length, LENGTH);
        buffer_free(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(troubles_are_placed_exactly_across_batches_and_ranked),
        cmocka_unit_test(ordinary_flat_and_sparse_columns_are_healthy),
        cmocka_unit_test(a_slowly_logged_sensor_can_stick_or_die),
        cmocka_unit_test(the_clock_may_jump_repeat_or_go_back),
        cmocka_unit_test(a_coarse_clock_that_runs_newest_first_is_healthy),
        cmocka_unit_test(rows_in_no_order_have_no_spells),
        cmocka_unit_test(times_of_day_may_pass_midnight),
        cmocka_unit_test(one_sensor_that_falls_to_zero_is_stuck_but_a_machine_that_stops_is_not),
        cmocka_unit_test(a_gap_filled_with_a_straight_line_is_reported),
        cmocka_unit_test(a_limit_or_an_idle_reading_is_not_stuck_but_a_jump_to_a_rail_is),
        cmocka_unit_test(a_slowly_logged_set_point_may_pause),
        cmocka_unit_test(a_sensor_that_sticks_after_a_dozen_readings_is_reported),
        cmocka_unit_test(the_shortest_line_is_found_wherever_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
