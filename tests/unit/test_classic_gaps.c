#include <string.h>

#include "math/sort.h"
#include "support/screening.h"

enum { ROWS = 3000, WIDTH = 6 };

/* McCormack's method, word for word. The values are whole, so that gaps are exact. */
static int reference_cuts(const double *column, const Options *options, double *cuts) {
    static double x[ROWS], gaps[ROWS], scratch[ROWS];
    static int queue[2 * ROWS][2];
    int count = 0, distinct = 0, cut_count = 0, queued = 1;
    for (int i = 0; i < ROWS; i++)
        if (!isnan(column[i]))
            x[count++] = column[i];
    sort_doubles(x, count, scratch);
    for (int i = 0; i < count; i++)
        if (i == 0 || x[i] != x[i - 1])
            x[distinct++] = x[i];

    double spread = 0;
    queue[0][0] = 0;
    queue[0][1] = distinct - 1;
    for (int next = 0; next < queued; next++) {
        int first = queue[next][0], last = queue[next][1], widest = first;
        if (first == last)
            continue;
        for (int i = first; i < last; i++) {
            gaps[i - first] = x[i + 1] - x[i];
            widest = gaps[i - first] > gaps[widest - first] ? i : widest;
        }
        sort_doubles(gaps, last - first, scratch);
        double median = sorted_quantile(gaps, last - first, 0.5);
        double upper = sorted_quantile(gaps, last - first, options->gap_quantile);
        spread = fmax(spread, median + options->gap_multiplier * (upper - median));
        if (x[widest + 1] - x[widest] <= spread)
            continue;
        cuts[cut_count++] = (x[widest] + x[widest + 1]) / 2;
        memcpy(queue[queued], (int[2][2]){{first, widest}, {widest + 1, last}}, sizeof(int[2][2]));
        queued += 2;
    }
    sort_doubles(cuts, cut_count, scratch);
    return cut_count;
}

static TestTable *mixed_table(void) {
    Random random = {1};
    TestTable *table = test_table(ROWS, WIDTH);
    for (int i = 0; i < ROWS; i++) {
        int shuffled = i * 7 % ROWS;
        double row[WIDTH] = {1e6 * random_normal(&random),
                             1e7 * random_uniform(&random),
                             1e4 * exp(random_normal(&random)),
                             i % 9 ? 50 * random_normal(&random) : NAN,
                             shuffled + floor(shuffled / 10.0), /* ties, shaved off one by one */
                             pow(shuffled / 30.0, 6)};
        for (int j = 0; j < WIDTH; j++)
            test_column(table, j)[i] = rint(row[j]);
    }
    return table;
}

static void assert_follows_the_method(Screening screening) {
    TestTable *table = mixed_table();
    screening.options.gaps = GAPS_CLASSIC;
    screening_run(&screening, table);
    const ColumnScreen *columns = screening.found.columns;
    for (int j = 0; j < WIDTH; j++) {
        static double cuts[ROWS];
        int count = reference_cuts(test_column(table, j), &screening.options, cuts);
        assert_int_equal(columns[j].cut_count, count);
        for (int k = 0; k < count; k++)
            assert_near(columns[j].cuts[k], cuts[k], 0);
        int64_t total = columns[j].missing;
        for (int k = 0; k <= count; k++)
            total += columns[j].groups[k].count;
        assert_int_equal(total, ROWS);
    }
    for (int i = 0; i < ROWS; i++) {
        bool outlier = false;
        for (int j = 0; j < WIDTH; j++)
            outlier |= screen_is_outlier(&columns[j], test_column(table, j)[i]);
        assert_int_equal(bitmap_has(&screening.found.outlier_rows, i), outlier);
    }
    screening_end(&screening, table);
}

TEST(a_small_table_follows_the_method) {
    assert_follows_the_method(screening_make());
}

TEST(other_settings_follow_the_method) {
    Screening screening = screening_make();
    screening.options.gap_multiplier = 0.5;
    screening.options.gap_quantile = 0.875;
    assert_follows_the_method(screening);
}

TEST(a_table_beyond_memory_follows_the_method) {
    Screening screening = screening_make();
    screening.sample_every = 5;
    screening.job.memory = 65536;
    assert_follows_the_method(screening);
}

TEST(rounding_makes_no_cut_and_a_far_value_is_outlying) {
    Random random = {2};
    TestTable *table = test_table(ROWS, 2);
    for (int i = 0; i < ROWS; i++) {
        test_column(table, 0)[i] = (i * 37 % 101) * 0.1;
        test_column(table, 1)[i] = i == 5 ? 50 : random_uniform(&random);
    }
    Screening screening = screening_make();
    screening.options.gaps = GAPS_CLASSIC;
    screening_run(&screening, table);
    assert_int_equal(screening.found.columns[0].cut_count, 0);
    assert_true(bitmap_has(&screening.found.outlier_rows, 5));
    assert_int_equal(screening.found.columns[1].outliers, 1);
    screening_end(&screening, table);
}

TEST(a_single_value_is_not_outlying) {
    TestTable *table = test_table(1, 1);
    Screening screening = screening_make();
    screening.options.gaps = GAPS_CLASSIC;
    screening_run(&screening, table);
    assert_int_equal(screening.found.columns[0].outliers, 0);
    screening_end(&screening, table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_table_follows_the_method),
        cmocka_unit_test(other_settings_follow_the_method),
        cmocka_unit_test(a_table_beyond_memory_follows_the_method),
        cmocka_unit_test(rounding_makes_no_cut_and_a_far_value_is_outlying),
        cmocka_unit_test(a_single_value_is_not_outlying),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
