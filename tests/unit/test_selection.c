#include <string.h>

#include "support/inputs.h"
#include "support/table.h"
#include "support/testing.h"
#include "table/selection.h"

/* Eight rows twelve hours apart from the start of 2026, whose temperature is the row's number. */
static TestTable *make_log(void) {
    static const char *const states[] = {"RUN", "WARM UP"};
    TestTable *table = test_table(8, 3);
    test_table_add_time(table, 0, 43200);
    test_table_add_categories(table, 1, states, COUNT_OF(states));
    table->source.schema.columns[0].name = "time";
    table->source.schema.columns[1].name = "state";
    table->source.schema.columns[2].name = "oil temp";
    for (int i = 0; i < 8; i++) {
        test_column(table, 1)[i] = i % 2;
        test_column(table, 2)[i] = i + 1;
    }
    test_column(table, 1)[7] = test_column(table, 2)[7] = NAN;
    return table;
}

#define LIST(...)                                                                                  \
    { (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *) }

/* The numbers of the chosen rows, or the message. */
static const char *chosen(Options options) {
    static Error error;
    TestTable *table = make_log();
    Job job = test_job(2);
    View view;
    if (selection_choose(&job, &options, &table->source, &view, &table->arena, &error) &&
        selection_baseline(&job, &options, view, &view, &table->arena, &error)) {
        char *end = error.message;
        for (int i = 0; i < 8; i++)
            if (!view.rows || bitmap_has(view.rows, i))
                *end++ = (char)('1' + i);
        *end = '\0';
    }
    table->source.close(&table->source);
    return error.message;
}

static const char *where(const char *text) {
    return chosen((Options){.where = {&text, 1}});
}

TEST(comparisons_leave_out_missing_cells) {
    assert_string_equal(where("oil temp == 3"), "3");
    assert_string_equal(where("oil temp!=3"), "124567");
    assert_string_equal(where("'oil temp' < 3"), "12");
    assert_string_equal(where("oil temp <= 3"), "123");
    assert_string_equal(where(" oil temp > 5.5 "), "67");
    assert_string_equal(where("oil temp >= 5"), "567");
    assert_string_equal(where("state=RUN"), "1357");
    assert_string_equal(where("state != RUN"), "246");
    assert_string_equal(where("state != FAULT"), "1234567");
}

TEST(clauses_join) {
    assert_string_equal(where("state==WARM UP and oil temp>2"), "46");
    assert_string_equal(where("state==\"RUN\"  AND oil temp>1&&oil temp<7"), "35");
}

TEST(a_date_is_a_whole_day_and_a_clock_is_any_day) {
    assert_string_equal(where("time == 2026-01-02"), "34");
    assert_string_equal(where("time > 2026-01-03"), "78");
    assert_string_equal(where("time >= 12:00"), "2468");
    assert_string_equal(chosen((Options){.to = "2026-01-02"}), "1234");
    assert_string_equal(chosen((Options){.from = "2026-01-02", .to = "2026-01-03 00:00"}), "345");
}

TEST(ranges_are_times_or_rows) {
    assert_string_equal(chosen((Options){.baseline = LIST("1..2", "6..7")}), "1267");
    assert_string_equal(chosen((Options){.exclude = LIST("2..3", "7..")}), "1456");
    assert_string_equal(chosen((Options){0}), "12345678");
    assert_string_equal(chosen((Options){.baseline = LIST("2..4")}), "234");
    assert_string_equal(chosen((Options){.baseline = LIST("2026-01-03 .. ")}), "5678");
    assert_string_equal(chosen((Options){.from = "2", .baseline = LIST("..2026-01-02")}), "234");
}

TEST(mistakes_show_what_was_expected) {
    assert_contains(where("state"), "expected one of == !=");
    assert_contains(where("state =="), "expected a value after");
    assert_contains(where("state==RUN and"), "expected a column's name");
    assert_contains(where("state==RUN or state==IDLE"), "expected 'and' or the end at 'or");
    assert_contains(where("state=='RUN"), "closing quote");
    assert_contains(where("stat==RUN"), "did you mean 'state'");
    assert_contains(where("state>RUN"), "expected == or !=");
    assert_contains(where("oil temp>hot"), "such as 61.8, not 'hot'");
    assert_contains(where("state==IDLE"), "never 'IDLE'; it is one of 'RUN', 'WARM UP'");
    assert_contains(where("state!=run"), "never 'run'");
    assert_contains(where("oil temp>9"), "none of its 8 rows");
    assert_contains(chosen((Options){.from = "03/04/2026"}), "--from: expected a time such as");
    assert_contains(chosen((Options){.from = "2027-01-01"}), "to 2026-01-04 12:00:00");
    assert_contains(chosen((Options){.baseline = LIST("2026-01-01")}), "expected FROM..TO");
    assert_contains(chosen((Options){.baseline = LIST("0..4")}), "row number from 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_leave_out_missing_cells),
        cmocka_unit_test(clauses_join),
        cmocka_unit_test(a_date_is_a_whole_day_and_a_clock_is_any_day),
        cmocka_unit_test(ranges_are_times_or_rows),
        cmocka_unit_test(mistakes_show_what_was_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
