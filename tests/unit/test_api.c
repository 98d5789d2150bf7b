#include "support/testing.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "astray/arrow.h"
#include "base/buffer.h"

enum { ROWS = 10000, WIDTH = 3, SPIKE = 9876 };

static double matrix[ROWS][WIDTH];
static astray_column columns[WIDTH];
static const astray_input input = {.columns = columns, .column_count = WIDTH, .row_count = ROWS};

static int make_matrix(void **state) {
    (void)state;
    static const char *const names[] = {"a", "b", "c"};
    Random random = {1};
    for (int j = 0; j < WIDTH; j++) {
        columns[j] =
            (astray_column){.name = names[j], .cells = &matrix[0][j], .stride = sizeof *matrix};
        for (int i = 0; i < ROWS; i++)
            matrix[i][j] = random_normal(&random);
    }
    matrix[SPIKE][2] = 50;
    return 0;
}

static int collect(void *buffer, const char *bytes, size_t size) {
    return buffer_append(buffer, bytes, size) ? 0 : ENOMEM;
}

static int refuse(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return ENOSPC;
}

TEST(verdicts_come_as_arrays) {
    astray_result *result = NULL;
    assert_ok(!astray_scan(&input, NULL, &result, &error));
    assert_int_equal(astray_row_count(result), ROWS);
    assert_int_equal(astray_outlier_count(result), 1);

    double row = 0, value = 0;
    int32_t cause = 0;
    astray_verdict_arrays outliers = {.row = &row, .value = &value, .cause = &cause};
    assert_ok(!astray_verdicts(result, false, &outliers, &error));
    assert_near(row, SPIKE + 1, 0);
    assert_near(value, 50, 0);
    assert_string_equal(astray_column_name(result, cause), "c");

    static int32_t levels[ROWS];
    assert_ok(!astray_verdicts(result, true, &(astray_verdict_arrays){.level = levels}, &error));
    for (int i = 0; i < ROWS; i++)
        assert_int_equal(levels[i], i == SPIKE ? ASTRAY_LEVEL_BOTH : ASTRAY_LEVEL_NONE);
    astray_result_free(result);
}

TEST(a_writer_can_fail_and_a_screen_has_no_rows) {
    astray_result *result = NULL;
    assert_ok(!astray_columns(&input, NULL, &result, &error));
    astray_error error;
    assert_int_equal(astray_write(result, ASTRAY_JSON, refuse, NULL, &error), ASTRAY_IO_FAILURE);
    assert_int_equal(astray_write(result, ASTRAY_EVENTS, refuse, NULL, &error), ASTRAY_BAD_USAGE);
    astray_result_free(result);
}

static int count_down(void *calls_left, const char *stage, double done) {
    assert_true(*stage && done >= 0 && done <= 1);
    return --*(int *)calls_left < 0;
}

TEST(progress_can_cancel_at_any_point) {
    astray_options *options = astray_options_new(ASTRAY_SCAN);
    astray_result *result = NULL;
    astray_error error;
    int calls_left = 0, cancelled = 0;
    astray_options_set_progress(options, count_down, &calls_left);
    while (astray_scan(&input, options, &result, &error) != ASTRAY_OK) {
        assert_int_equal(error.status, ASTRAY_CANCELLED);
        assert_null(result);
        cancelled += 1 + cancelled / 2;
        calls_left = cancelled;
    }
    assert_true(cancelled > 0 && calls_left >= 0);
    astray_options_free(options);
    astray_result_free(result);
}

static void *scan_to_json(void *text) {
    astray_result *result = NULL;
    astray_error error;
    if (astray_scan(&input, NULL, &result, &error) == ASTRAY_OK)
        astray_write(result, ASTRAY_JSON, collect, text, &error);
    astray_result_free(result);
    buffer_append(text, "", 1);
    return NULL;
}

TEST(threads_and_a_forked_child_agree) {
    Buffer texts[3] = {0};
    pthread_t threads[COUNT_OF(texts)];
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, scan_to_json, &texts[i]), 0);
    for (int i = 0; i < COUNT_OF(texts); i++)
        pthread_join(threads[i], NULL);
    assert_non_null(strstr(texts[0].data, "\"outliers\": 1,"));

    pid_t child = fork();
    if (child == 0) {
        Buffer text = {0};
        scan_to_json(&text);
        _exit(strcmp(text.data, texts[0].data) != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    for (int i = COUNT_OF(texts) - 1; i >= 0; i--) {
        assert_string_equal(texts[i].data, texts[0].data);
        buffer_free(&texts[i]);
    }
}

static void mark_released(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

TEST(an_input_is_of_one_kind_and_a_stream_is_released_anyway) {
    struct ArrowArrayStream stream = {.release = mark_released};
    astray_input both = input;
    both.arrow = &stream;
    astray_result *result = NULL;
    astray_error error;
    assert_int_equal(astray_scan(&both, NULL, &result, &error), ASTRAY_BAD_USAGE);
    assert_null(stream.release);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_come_as_arrays),
        cmocka_unit_test(a_writer_can_fail_and_a_screen_has_no_rows),
        cmocka_unit_test(progress_can_cancel_at_any_point),
        cmocka_unit_test(threads_and_a_forked_child_agree),
        cmocka_unit_test(an_input_is_of_one_kind_and_a_stream_is_released_anyway),
    };
    return cmocka_run_group_tests(tests, make_matrix, NULL);
}
