#include <stdlib.h>
#include <string.h>

#include "math/sort.h"
#include "math/spread.h"
#include "math/tails.h"
#include "support/testing.h"

#define assert_close(actual, expected) assert_near(actual, expected, 1e-9 * fabs(expected))

/* The expected tails are R 4.2's, with lower.tail = FALSE and log.p = TRUE. */
TEST(normal_tails_match_r) {
    assert_close(log_normal_tail(-3), -0.0013508099647481938);
    assert_close(log_normal_tail(1.5), -2.7059444008238898);
    assert_close(log_normal_tail(8), -35.013437159914552);
    assert_close(log_normal_tail(45), -1017.2260942419524);
    assert_close(normal_deviate(log(0.9)), -1.2815515655446008);
    assert_close(normal_deviate(log(0.05)), 1.6448536269514726);
    assert_close(normal_deviate(-20), 5.8792093564853349);
    assert_close(normal_deviate(-500), 31.484299775628827);
}

TEST(chi_square_and_f_tails_match_r) {
    assert_close(log_chi_square_tail(0.5, 1), -0.73501112983708439);
    assert_close(log_chi_square_tail(10, 10), -0.81986007761491309);
    assert_close(log_chi_square_tail(86, 120), -0.0082157183385635022);
    assert_close(log_chi_square_tail(400, 86), -95.008484477642824);
    assert_close(log_chi_square_tail(50000, 86), -24692.451693692667);
    assert_close(log_f_tail(1, 5, 15), -0.79661804689157789);
    assert_close(log_f_tail(4, 52, 448), -35.186256151906896);
    assert_close(log_f_tail(300, 86, 2e5), -11858.55479577468);
}

TEST(beta_tails_match_r_even_for_millions_of_rows) {
    assert_close(log_beta_tail(0.3, 2.5, 4), -0.434169545649146);
    assert_close(log_beta_tail(0.9, 3, 6.5), -11.686126878687652);
    assert_close(log_beta_tail(3e-5, 43, 1.8e6), -2.9094466355094495);
    assert_close(log_beta_tail(1e-4, 43, 1.8e6), -79.412682218849568);
    assert_close(log_beta_tail(0.01, 43, 1e4), -24.241882052714111);
    assert_close(log_beta_tail(1e-5, 43, 1.8e6), -4.0055206019316124e-07);
}

static int compare_doubles(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

TEST(sorting_and_selection_agree_with_qsort) {
    enum { MOST = 3000 };
    static double values[MOST], sorted[MOST], copy[MOST], scratch[MOST];
    Random random = {7};
    for (int trial = 0; trial < 200; trial++) {
        int count = 1 + random_below(&random, trial % 2 ? MOST : 70);
        size_t bytes = (size_t)count * sizeof(double);
        for (int i = 0; i < count; i++)
            values[i] = trial % 3 ? random_normal(&random) * 1e3 : random_below(&random, 5) - 2;
        qsort(memcpy(sorted, values, bytes), (size_t)count, sizeof(double), compare_doubles);
        sort_doubles(memcpy(copy, values, bytes), count, scratch);
        assert_memory_equal(copy, sorted, bytes);
        int rank = random_below(&random, count);
        assert_near(select_rank(memcpy(copy, values, bytes), count, rank), sorted[rank], 0);
        assert_near(select_median(memcpy(copy, values, bytes), count),
                    sorted_quantile(sorted, count, 0.5), 1e-9);
    }
}

TEST(a_spread_ignores_wild_values) {
    const double sorted[] = {-1e9, 1, 2, 3, 5, 8, 1e9};
    assert_near(sorted_reach(sorted, 7, 3, 3), 2, 0);
    assert_near(sorted_spread(sorted, 7, 3), 2 * 1.4826, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_tails_match_r),
        cmocka_unit_test(chi_square_and_f_tails_match_r),
        cmocka_unit_test(beta_tails_match_r_even_for_millions_of_rows),
        cmocka_unit_test(sorting_and_selection_agree_with_qsort),
        cmocka_unit_test(a_spread_ignores_wild_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
