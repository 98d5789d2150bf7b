#include <stdlib.h>

#include "math/ranking.h"
#include "math/sort.h"
#include "support/testing.h"

enum { MOST = 5000, KINDS = 7 };

static int compare(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

static double draw(int kind, int i, Random *random) {
    double z = random_normal(random);
    double values[KINDS] = {z,         rint(3 * z), 7, i == 3 ? 1e37 : z, i == 3 ? -INFINITY : z,
                            z * 4e307, z * 1e-320};
    return values[kind];
}

TEST(sorting_selecting_and_counting_agree_with_qsort) {
    static double values[MOST], selected[MOST], expected[MOST], scratch[MOST];
    Random random = {1};
    for (int kind = 0; kind < KINDS; kind++) {
        for (int count = 1; count < MOST; count += 1 + count / 2) {
            for (int i = 0; i < count; i++)
                values[i] = selected[i] = expected[i] = draw(kind, i, &random);
            qsort(expected, (size_t)count, sizeof *expected, compare);
            sort_doubles(values, count, scratch);
            for (int i = 0; i < count; i++)
                assert_true(values[i] == expected[i]);

            int rank = random_below(&random, count);
            assert_true(select_rank(selected, count, rank) == expected[rank]);
            while (rank > 0 && expected[rank - 1] == expected[rank])
                rank--;
            assert_int_equal(sorted_count_below(values, count, expected[rank]), rank);
            assert_int_equal(sorted_count_below(values, count, INFINITY), count);
        }
    }
}

TEST(a_ranking_keeps_the_highest_and_the_earlier_of_equals) {
    static const double keys[] = {2, 7, -1, 7, 9, 3, 7};
    int kept[3] = {0};
    Ranking ranking = RANKING(kept, 3);
    for (int i = 0; i < 7; i++)
        ranking_offer(&ranking, keys[i], &i);
    assert_int_equal(ranking.count, 3);
    assert_memory_equal(kept, ((int[]){4, 1, 3}), sizeof kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_selecting_and_counting_agree_with_qsort),
        cmocka_unit_test(a_ranking_keeps_the_highest_and_the_earlier_of_equals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
