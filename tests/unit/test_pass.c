#include "base/spool.h"
#include "support/table.h"
#include "support/testing.h"
#include "table/pass.h"

TEST(a_view_is_read_whole_and_in_order_on_any_number_of_threads) {
    enum { ROWS = 70000 };
    TestTable *table = test_table(ROWS, 3);
    Bitmap chosen;
    bitmap_init(&chosen, ROWS, &table->arena);
    Random random = {1};
    for (int i = 0; i < ROWS; i++) {
        test_column(table, 2)[i] = i;
        if (random_below(&random, i < ROWS / 2 ? 2 : 40) == 0)
            bitmap_add(&chosen, i);
    }
    for (int threads = 1; threads <= 3; threads++) {
        Job job = test_job(threads);
        Block block;
        assert_ok(
            pass_collect(&job, (View){&table->source, &chosen}, "", &block, &table->arena, &error));
        assert_int_equal(block.count, bitmap_count(&chosen));
        int64_t row = -1;
        for (int i = 0; i < block.count; i++) {
            row = bitmap_next(&chosen, row + 1, ROWS);
            assert_int_equal(block.row[i], row);
            assert_near(block_column(&block, 2)[i], (double)row, 0);
        }
    }
    table->source.close(&table->source);
}

static bool fail_from_task_7(void *context, int worker, int64_t task, Error *error) {
    (void)context, (void)worker;
    return task < 7 || FAIL(error, ASTRAY_BAD_INPUT, "task %d", (int)task);
}

TEST(the_earliest_failure_is_the_one_reported) {
    Job job = test_job(4);
    Tasks tasks = {.stage = "", .count = 100, .work = fail_from_task_7, .commit = fail_from_task_7};
    Error error;
    assert_false(job_run(&job, &tasks, &error));
    assert_string_equal(error.message, "task 7");
}

TEST(a_spool_reads_back_across_its_spill) {
    Spool spool = spool_make(sizeof(int), 1000);
    for (int i = 0; i < 1100; i++)
        assert_ok(spool_append(&spool, &i, 1, &error));
    assert_in_range(spool.on_disk, 1, 1099);
    int back[1000];
    assert_ok(spool_read(&spool, 100, 1000, back, &error));
    for (int i = 0; i < 1000; i++)
        assert_int_equal(back[i], 100 + i);
    spool_free(&spool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_is_read_whole_and_in_order_on_any_number_of_threads),
        cmocka_unit_test(the_earliest_failure_is_the_one_reported),
        cmocka_unit_test(a_spool_reads_back_across_its_spill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
