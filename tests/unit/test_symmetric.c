/* Factorisations are tested by their residuals, at sizes on either side of each block's edge. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/symmetric.h"
#include "support/testing.h"

static const int SIZES[] = {0, 1, 2, 3, 47, 48, 49, 131, 200};

/* The lower triangle of the scatter of `rank` points; the upper one must not be read. */
static double *make_scatter(int size, int rank, double unit, Arena *arena) {
    double *points = NEW(arena, double, size *rank), *matrix = NEW(arena, double, size *size);
    unsigned short state[3] = {1, 2, 3};
    for (int i = 0; i < size * rank; i++)
        points[i] = erand48(state) - 0.4;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            double sum = 0;
            for (int k = 0; k < rank; k++)
                sum += points[i * rank + k] * points[j * rank + k];
            matrix[i * size + j] = j <= i ? unit * sum : NAN;
        }
    return matrix;
}

static double *copy_of(const double *matrix, int size, Arena *arena) {
    return arena_copy(arena, matrix, (size_t)size * (size_t)size, sizeof *matrix);
}

/* a b' */
static double *product_of(const double *a, const double *b, int size, Arena *arena) {
    double *product = NEW(arena, double, size *size);
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            for (int k = 0; k < size; k++)
                product[i * size + j] += a[i * size + k] * b[j * size + k];
    return product;
}

/* NULL stands for ones. */
static void assert_diagonal(const double *matrix, int size, const double *diagonal, double unit) {
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            double own = diagonal ? diagonal[i] : 1;
            assert_true(fabs(matrix[i * size + j] - (i == j ? own : 0)) <= 1e-11 * unit);
        }
}

TEST(whitening_and_inverse) {
    for (int s = 0; s < COUNT_OF(SIZES); s++) {
        Arena arena = {0};
        int size = SIZES[s];
        double *a = make_scatter(size, 2 * size, 1, &arena), *w = copy_of(a, size, &arena);
        assert_true(symmetric_whiten(w, size));
        symmetric_mirror(a, size);
        assert_diagonal(product_of(product_of(w, a, size, &arena), w, size, &arena), size, NULL, 1);
        symmetric_invert_whitened(w, size);
        assert_diagonal(product_of(w, a, size, &arena), size, NULL, 1);
        arena_free(&arena);
    }
}

TEST(an_indefinite_matrix_is_refused) {
    assert_false(symmetric_whiten((double[]){1, 0, 2, 1}, 2));
    assert_false(symmetric_whiten((double[]){1, 0, 1, 1}, 2));
    assert_false(symmetric_whiten((double[]){1, 0, NAN, 1}, 2));
}

static void check_eigen(int size, int rank, double unit) {
    Arena arena = {0};
    double *a = make_scatter(size, rank, unit, &arena), *v = copy_of(a, size, &arena);
    double *values = NEW(&arena, double, size);
    assert_true(symmetric_eigen(v, size, values));
    symmetric_mirror(a, size);
    assert_diagonal(product_of(v, v, size, &arena), size, NULL, 1);
    assert_diagonal(product_of(product_of(v, a, size, &arena), v, size, &arena), size, values,
                    unit);
    for (int k = 1; k < size; k++)
        assert_true(values[k - 1] <= values[k]);
    arena_free(&arena);
}

TEST(eigenvectors_at_any_rank_and_scale) {
    for (int s = 0; s < COUNT_OF(SIZES); s++) {
        check_eigen(SIZES[s], 2 * SIZES[s], 1);
        check_eigen(SIZES[s], SIZES[s] / 2, 1e200);
        check_eigen(SIZES[s], 1, 1e-200);
        check_eigen(SIZES[s], 0, 1);
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    enum { SIZE = 203 };
    static const char *const names[] = {"portable", "avx2", "avx512"};
    Arena arena = {0};
    double *inverses[COUNT_OF(names)], *vectors[COUNT_OF(names)], values[SIZE];
    for (int i = 0; i < COUNT_OF(names); i++) {
        setenv("ASTRAY_ISA", names[i], 1);
        inverses[i] = make_scatter(SIZE, 2 * SIZE, 1, &arena);
        vectors[i] = copy_of(inverses[i], SIZE, &arena);
        assert_true(symmetric_whiten(inverses[i], SIZE));
        symmetric_invert_whitened(inverses[i], SIZE);
        assert_true(symmetric_eigen(vectors[i], SIZE, values));
        assert_memory_equal(inverses[i], inverses[0], sizeof(double[SIZE][SIZE]));
        assert_memory_equal(vectors[i], vectors[0], sizeof(double[SIZE][SIZE]));
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whitening_and_inverse),
                                       cmocka_unit_test(an_indefinite_matrix_is_refused),
                                       cmocka_unit_test(eigenvectors_at_any_rank_and_scale),
                                       cmocka_unit_test(every_instruction_set_gives_the_same_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
