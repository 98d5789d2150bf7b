#include "support/judged.h"

enum { ROWS = 12 };

/* R's mahalanobis(x, colMeans(x), cov(x)) and pbeta for the table below. */
static const double R_D2[ROWS] = {7.783390948194234,  2.4352515957233285,  0.68218609659985674,
                                  3.2269433862209276, 2.183747726180961,   2.36283495579934,
                                  2.1871028550857434, 1.7941512528132812,  3.5544562866542342,
                                  2.0234041994739771, 0.55788206877216917, 4.2086486284819458};
static const double R_P[ROWS] = {0.0060213273228401755, 0.50495363195351084, 0.89791282524308247,
                                 0.35284040870426053,   0.55878308599049831, 0.52021525608559904,
                                 0.55805033670927628,   0.64607726508368779, 0.29863192211471817,
                                 0.59421348027009291,   0.92277024784058459, 0.20641469854861449};
static const double R_LIMIT = 6.0896456677449455;

/* Three signals, then a constant, a sum, and the first in other units. */
static TestTable *singular_table(int rows) {
    TestTable *table = test_table(rows, 6);
    for (int i = 0; i < rows; i++) {
        double a = i * 7 % 11, b = i * i % 13, c = i * 5 % 7 + i / 4.0;
        const double row[] = {a, b * 1e-6, c + 1e6, 42, a + c, 1.8 * a + 32};
        for (int j = 0; j < 6; j++)
            test_column(table, j)[i] = row[j];
    }
    return table;
}

static Options classic(void) {
    Options options = options_default();
    options.method = METHOD_CLASSIC;
    return options;
}

static void assert_matches_r(const Judged *judged) {
    for (int i = 0; i < ROWS; i++) {
        assert_near(judged->scores[i].d2, R_D2[i], 1e-6);
        assert_near(exp(model_log_p(judged->model, judged->scores[i])), R_P[i], 1e-6);
        assert_int_equal(judged_count(judged, i, i + 1), R_P[i] < 0.05);
    }
    assert_near(model_limit_d2(judged->model, &judged->limit, 0), R_LIMIT, 1e-9);
}

TEST(a_singular_table_gives_the_distances_of_its_signals) {
    Options options = classic();
    Judged judged = judge_table(singular_table(ROWS), &options);
    assert_matches_r(&judged);
    const ModelSummary *summary = model_summary(judged.model);
    assert_int_equal(summary->column_count, 5);
    assert_int_equal(summary->rank, 3);
    assert_int_equal(summary->relation_count, 2);
    assert_int_equal(summary->relations[0].term_count, 2);
    assert_int_equal(summary->relations[1].column, 5);
    assert_near(summary->relations[1].weights[0], 1.8, 1e-6);
    assert_near(summary->relations[1].offset, 32, 1e-5);
    judged_free(&judged);
}

TEST(a_column_that_repeats_an_earlier_one_can_be_dropped) {
    Options options = classic();
    options.drop_correlated = 0.95;
    Judged judged = judge_table(singular_table(ROWS), &options);
    assert_matches_r(&judged);
    assert_int_equal(model_summary(judged.model)->dropped_count, 1);
    assert_int_equal(model_summary(judged.model)->dropped[0], 5);
    judged_free(&judged);
}

TEST(an_incomplete_row_is_judged_but_not_fitted) {
    Options options = classic();
    TestTable *table = singular_table(ROWS + 1);
    test_column(table, 1)[ROWS] = NAN;
    Judged judged = judge_table(table, &options);
    assert_matches_r(&judged);
    assert_int_equal(judged.scores[ROWS].cells, 2);
    judged_free(&judged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_singular_table_gives_the_distances_of_its_signals),
        cmocka_unit_test(a_column_that_repeats_an_earlier_one_can_be_dropped),
        cmocka_unit_test(an_incomplete_row_is_judged_but_not_fitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
