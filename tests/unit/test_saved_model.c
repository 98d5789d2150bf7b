/* Models through the public interface, on tables in memory. */
#include "support/testing.h"

#include <pthread.h>
#include <string.h>

enum { ROWS = 9000, BASELINE = 2000, WIDTH = 3, SPIKE = 8765 };

static double matrix[ROWS][WIDTH];
static astray_column columns[WIDTH];
static const astray_input table = {.columns = columns, .column_count = WIDTH, .row_count = ROWS};

/* Two sensors, of which the first depends on the line, 1 or 2, in the last column. */
static int make_matrix(void **state) {
    (void)state;
    static const char *const names[] = {"a", "b", "line"};
    Random random = {1};
    for (int j = 0; j < WIDTH; j++)
        columns[j] =
            (astray_column){.name = names[j], .cells = &matrix[0][j], .stride = sizeof *matrix};
    for (int i = 0; i < ROWS; i++) {
        matrix[i][2] = 1 + i / 100 % 2;
        matrix[i][0] = 1e-7 * (random_normal(&random) + 30 * matrix[i][2]);
        matrix[i][1] = 1e9 * random_normal(&random);
    }
    matrix[SPIKE][1] = 5e10;
    return 0;
}

static astray_model *fit(const astray_column *from) {
    astray_input baseline = {.columns = from, .column_count = WIDTH, .row_count = BASELINE};
    astray_options *options = astray_options_new(ASTRAY_FIT);
    astray_model *model = NULL;
    assert_ok(!astray_options_set(options, "sequence", NULL, &error) &&
              !astray_options_set(options, "by", "line", &error) &&
              !astray_fit(&baseline, options, &model, &error));
    astray_options_free(options);
    return model;
}

typedef struct {
    const astray_model *model;
    astray_input input;
    const char *threads;
    double scores[ROWS];
    bool ok;
} Scoring;

static void *score(void *context) {
    Scoring *scoring = context;
    astray_options *options = astray_options_new(ASTRAY_SCORE);
    astray_verdict_arrays arrays = {.score = scoring->scores};
    astray_result *result = NULL;
    astray_error error;
    scoring->ok = !astray_options_set(options, "threads", scoring->threads, &error) &&
                  !astray_score(scoring->model, &scoring->input, options, &result, &error) &&
                  !astray_verdicts(result, true, &arrays, &error);
    astray_result_free(result);
    astray_options_free(options);
    return NULL;
}

/* The two run side by side, with different thread counts. */
static void assert_same_scores(const astray_model *model, astray_input input,
                               const astray_model *other_model, astray_input other_input) {
    static Scoring one, other;
    one = (Scoring){.model = model, .input = input, .threads = "1"};
    other = (Scoring){.model = other_model, .input = other_input, .threads = "3"};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, score, &one), 0);
    score(&other);
    pthread_join(thread, NULL);
    assert_true(one.ok && other.ok && one.scores[SPIKE] > astray_model_limit(model));
    assert_memory_equal(one.scores, other.scores, sizeof one.scores);
}

TEST(a_model_survives_its_bytes) {
    astray_model *model = fit(columns), *copy = NULL;
    size_t size = 0;
    const char *bytes = astray_model_bytes(model, &size);
    assert_int_equal(strlen(bytes), size);
    assert_ok(!astray_model_from_bytes(bytes, size, &copy, &error));
    assert_string_equal(astray_model_summary(copy), astray_model_summary(model));
    assert_string_equal(astray_model_column(copy, 2), "line");
    assert_null(astray_model_column(copy, WIDTH));
    assert_same_scores(model, table, copy, table);
    astray_model_free(copy);
    astray_model_free(model);
}

TEST(no_part_of_a_model_is_one) {
    astray_model *model = fit(columns), *part = NULL;
    astray_error error;
    size_t size = 0;
    const char *bytes = astray_model_bytes(model, &size);
    for (size_t length = 0; length + 1 < size; length += 7) {
        assert_int_equal(astray_model_from_bytes(bytes, length, &part, &error), ASTRAY_BAD_INPUT);
        assert_null(part);
    }
    astray_model_free(model);
}

TEST(a_matrix_with_no_names_is_matched_by_position) {
    astray_model *model = fit(columns);
    astray_column unnamed[WIDTH] = {columns[0], columns[1], columns[2]};
    for (int j = 0; j < WIDTH; j++)
        unnamed[j].name = NULL;
    astray_input input = table;
    input.columns = unnamed;
    assert_same_scores(model, table, model, input);
    astray_model_free(model);
}

TEST(groups_may_come_as_numbers_or_as_categories) {
    astray_column factored[WIDTH] = {columns[0], columns[1], columns[2]};
    factored[2].categories = (const char *[]){"1", "2"};
    factored[2].category_count = 2;
    factored[2].first_code = 1;
    astray_input input = table;
    input.columns = factored;
    astray_model *models[] = {fit(columns), fit(factored)};
    for (int k = 0; k < COUNT_OF(models); k++) {
        assert_same_scores(models[k], table, models[k], input);
        astray_model_free(models[k]);
    }
}

TEST(a_result_outlives_its_model) {
    astray_model *model = fit(columns);
    astray_result *result = NULL, *explanation = NULL;
    assert_ok(!astray_score(model, &table, NULL, &result, &error));
    astray_model_free(model);
    assert_ok(!astray_explain(result, ASTRAY_BY_ROW, "8766", &explanation, &error) &&
              !astray_save(explanation, ASTRAY_JSON, "/dev/null", &error));
    assert_in_range(astray_outlier_count(result), 1, ROWS / 100);
    astray_result_free(explanation);
    astray_result_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_survives_its_bytes),
        cmocka_unit_test(no_part_of_a_model_is_one),
        cmocka_unit_test(a_matrix_with_no_names_is_matched_by_position),
        cmocka_unit_test(groups_may_come_as_numbers_or_as_categories),
        cmocka_unit_test(a_result_outlives_its_model),
    };
    return cmocka_run_group_tests(tests, make_matrix, NULL);
}
