#include "support/testing.h"

#include <string.h>

#include "base/options_table.h"

static void assert_refused(const char *name, const char *value, const char *message) {
    Options options = options_default();
    Error error = {0};
    assert_false(options_set(&options, name, value, &error));
    assert_int_equal(error.status, ASTRAY_BAD_USAGE);
    if (!strstr(error.message, message))
        fail_msg("'%s' lacks '%s'", error.message, message);
    assert_null(options_get(&options, name));
    options_free(&options);
}

TEST(values_of_each_kind_reach_a_copy) {
    static const char *const given[][2] = {
        {"sequence", NULL},  {"time", "stamp"},     {"missing", "a, b*"},  {"missing", "x\\,y,"},
        {"where", "a==1,5"}, {"method", "classic"}, {"date_order", "MDY"}, {"delimiter", "tab"},
        {"decimal", ","},    {"skip", "0"},         {"alpha", "1e-4"},     {"event-gap", "1.5 min"},
        {"memory", "2GB"},   {"json", "a.json"},    {"json", "b.json"}};
    Options original = options_default(), options;
    for (int i = 0; i < COUNT_OF(given); i++)
        assert_ok(options_set(&original, given[i][0], given[i][1], &error));
    assert_ok(options_copy(&options, &original, &error));
    options_free(&original);

    assert_true(options.sequence);
    assert_string_equal(options.time, "stamp");
    assert_int_equal(options.missing.count, 3);
    assert_string_equal(options.missing.items[1], "b*");
    assert_string_equal(options.missing.items[2], "x,y");
    assert_string_equal(options.where.items[0], "a==1,5");
    assert_int_equal(options.method, METHOD_CLASSIC);
    assert_int_equal(options.date_order, DATES_MDY);
    assert_int_equal(options.delimiter, '\t');
    assert_int_equal(options.decimal, ',');
    assert_int_equal(options.skip, 0);
    assert_near(options.alpha, 1e-4, 0);
    assert_near(options.event_gap, 90, 0);
    assert_int_equal(options.memory, (size_t)2 << 30);
    assert_string_equal(options_get(&options, "json"), "b.json");
    options_free(&options);
}

TEST(a_bad_value_says_what_was_expected) {
    assert_refused("alpha", "5", "between 0 and 1");
    assert_refused("alpha", "0", "between 0 and 1");
    assert_refused("threads", "1.5", "whole number");
    assert_refused("memory", "512", "such as 512MB");
    assert_refused("event-gap", "-3s", "such as 30s");
    assert_refused("decimal", ";", "'.' or ','");
    assert_refused("delimiter", "\"", "punctuation");
    assert_refused("sequence", "maybe", "true or false");
    assert_refused("missing", " , ", "A,B");
    assert_refused("time", "", "needs a value");
}

TEST(a_bad_name_suggests_the_nearest) {
    assert_refused("mehtod", "classic", "did you mean --method?");
    assert_refused("delim", ";", "did you mean --delimiter?");
    assert_refused("seed", "1", "does not apply");
}

TEST(the_table_is_consistent) {
    const OptionEntry *entry = NULL;
    for (int i = 0; (entry = option_entry(i)); i++) {
        const astray_option *option = &entry->declared;
        assert_int_equal(option->kind == ASTRAY_FLAG, option->value == NULL);
        for (int k = 0; k < i; k++) {
            const astray_option *earlier = &option_entry(k)->declared;
            if (strcmp(earlier->name, option->name) == 0)
                assert_int_equal(earlier->commands & option->commands, 0);
            if (earlier->group == option->group)
                assert_ptr_equal(option_entry(i - 1)->declared.group, option->group);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_each_kind_reach_a_copy),
        cmocka_unit_test(a_bad_value_says_what_was_expected),
        cmocka_unit_test(a_bad_name_suggests_the_nearest),
        cmocka_unit_test(the_table_is_consistent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
