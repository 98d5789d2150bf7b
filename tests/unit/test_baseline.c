#include "model/monitor.h"
#include "support/judged.h"

enum { BASELINE = 6000, ROWS = 26000, WIDTH = 20, ONSET = 20000, COLUMN = 1 };

static Judged monitor(TestTable *table, double alpha, bool in_order) {
    Options options = options_default();
    options.sequence = in_order;
    options.alpha = alpha;
    return monitor_table(table, BASELINE, &options);
}

static TestTable *machine(uint64_t seed) {
    return correlated_table(&(Random){seed}, ROWS, WIDTH, 0.9);
}

TEST(the_false_alarm_rate_holds_on_new_rows_though_the_baseline_has_outliers) {
    for (int in_order = 0; in_order < 2; in_order++) {
        TestTable *table = machine(1);
        for (int i = 0; i < BASELINE; i += 50)
            test_column(table, i / 50 % WIDTH)[i] += 5;
        Judged judged = monitor(table, 0.01, in_order);
        assert_in_range(judged_count(&judged, BASELINE, ROWS), 70, 350);
        judged_free(&judged);
    }
}

TEST(a_small_lasting_shift_is_caught_and_blamed_though_a_total_agrees) {
    TestTable *table = machine(2);
    for (int i = ONSET; i < ROWS; i++)
        test_column(table, COLUMN)[i] += 0.2; /* twice the noise */
    for (int i = 0; i < ROWS; i++)
        test_column(table, WIDTH - 1)[i] = test_column(table, 0)[i] + test_column(table, COLUMN)[i];
    Judged judged = monitor(table, 0, true);
    assert_in_range(judged_count(&judged, BASELINE, ONSET), 0, 50);
    assert_in_range(judged_count(&judged, ONSET, ROWS), 5700, 6000);
    int right = 0;
    for (int i = ROWS - 100; i < ROWS; i++)
        right += judged_blame(&judged, i).suspects[0].column == COLUMN;
    assert_in_range(right, 80, 100);
    judged_free(&judged);
}

TEST(a_spike_does_not_raise_the_rows_after_it) {
    TestTable *table = machine(3);
    test_column(table, COLUMN)[ONSET] += 30;
    Judged judged = monitor(table, 0, true);
    assert_int_equal(judged_count(&judged, ONSET, ONSET + 1), 1);
    assert_int_equal(judged_count(&judged, ONSET, ONSET + 30), 1);
    assert_true(test_column(table, COLUMN)[ONSET] > model_fences(judged.model)[COLUMN].high);
    judged_free(&judged);
}

TEST(a_drifting_column_may_drift_on_but_not_jump) {
    Random random = {4};
    TestTable *table = machine(4);
    for (int i = 0; i < ROWS; i++)
        test_column(table, COLUMN)[i] = 1e-4 * i * sin(i / 1500.0) + 0.01 * random_normal(&random);
    test_column(table, COLUMN)[ONSET] += 0.5;
    Judged judged = monitor(table, 0, true);
    assert_int_equal(model_summary(judged.model)->drifting_count, 1);
    assert_in_range(judged_count(&judged, BASELINE, ROWS), 1, 60);
    assert_int_equal(judged_count(&judged, ONSET, ONSET + 1), 1);
    assert_int_equal(judged_count(&judged, ONSET + 1, ONSET + 10), 0);
    assert_int_equal(judged_blame(&judged, ONSET).suspects[0].column, COLUMN);
    judged_free(&judged);
}

TEST(the_classic_limit_for_new_rows_is_that_of_the_f_distribution) {
    Options options = options_default();
    options.method = METHOD_CLASSIC;
    Judged judged = monitor_table(correlated_table(&(Random){5}, 40, 5, 0), 20, &options);
    const double r_quantile = 2.9012945362361577; /* R's qf(0.95, 5, 15) */
    assert_near(model_limit_d2(judged.model, &judged.limit, 0), r_quantile * 5 * 399 / (20 * 15),
                1e-8);
    judged_free(&judged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_false_alarm_rate_holds_on_new_rows_though_the_baseline_has_outliers),
        cmocka_unit_test(a_small_lasting_shift_is_caught_and_blamed_though_a_total_agrees),
        cmocka_unit_test(a_spike_does_not_raise_the_rows_after_it),
        cmocka_unit_test(a_drifting_column_may_drift_on_but_not_jump),
        cmocka_unit_test(the_classic_limit_for_new_rows_is_that_of_the_f_distribution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
