#include <string.h>

#include "base/text.h"
#include "input/input.h"
#include "support/inputs.h"
#include "support/testing.h"
#include "table/time_text.h"

/* '@' stands for all of a time but its seconds. */
static const char *expand(const char *text, Arena *arena) {
    Buffer full = {0};
    for (; *text; text++)
        text_put(&full, *text == '@' ? "2026-01-05 03:10:" : (char[]){*text, '\0'});
    const char *kept = arena_text(arena, full.data, full.size);
    buffer_free(&full);
    return kept;
}

static void assert_reads_as(const char *text, const char *expected) {
    Arena arena = {0};
    const char *path = input_text_file("long.csv", expand(text, &arena));
    assert_string_equal(input_dump_files(&path, 1, NULL), expand(expected, &arena));
    arena_free(&arena);
}

static void assert_stays(const char *text) {
    assert_reads_as(text, text);
}

TEST(by_time_or_by_tag) {
    const char *wide = "t,B,A\n@00,1,2\n@05,3,\n@10,4,5\n";
    assert_reads_as("k,t,x\nB,@00,1\nA,@00,2\nB,@05,3\nA,@10,5\nB,@10,4\n", wide);
    assert_reads_as("k,t,x\nB,@00,1\nB,@05,3\nB,@10,4\nA,@00,2\nA,@10,5\n", wide);
}

TEST(flags_units_and_counters_do_not_count) {
    assert_reads_as("id,tag,t,Value,unit,Quality\n1,A,@00,1,bar,192\n2,B,@00,2,degC,0\n"
                    "3,A,@05,Bad,bar,0\n4,B,@05,1,degC,192\n5,B,,9,degC,192\n",
                    "t,A,B\n@00,1,\n@05,,1\n");
}

TEST(a_reading_of_bad_quality_is_missing) {
    assert_reads_as("tag,t,Value,Quality\nA,@00,1,Good\nB,@00,0,BadSensorFailure\n"
                    "A,@05,3,Uncertain\nB,@05,4,\n",
                    "t,A,B\n@00,1,\n@05,3,4\n");
}

TEST(ordinary_tables_with_a_category_stay) {
    assert_stays(
        "t,state,x\n@03,RUN,1\n@09,RUN,2\n@07,IDLE,3\n@08,IDLE,4\n@05,RUN,5\n@01,IDLE,6\n");
    assert_stays("t,machine,x,y\n@00,A,1,5\n@00,B,2,6\n@05,A,3,4\n@05,B,4,3\n");
    assert_stays("t,machine,value,y\n@00,A,1,5\n@00,B,2,6\n@05,A,3,4\n@05,B,4,3\n");
    assert_stays("t,machine,x,state\n@00,A,1,RUN\n@00,B,2,RUN\n@05,A,3,IDLE\n@05,B,4,RUN\n");
    assert_stays("t,state,value\n@00,RUN,1\n@01,RUN,2\n@02,IDLE,3\n@03,RUN,4\n");
    assert_stays("t,tag,value\n@00,A,1\n@01,A,2\n");
}

TEST(tags_with_times_of_their_own_are_read_in_rounds) {
    assert_reads_as("tag,t,value\nB,@00.2,1\nA,@10.1,2\nB,@10.3,3\nC,@10.4,4\nB,@20.1,5\n"
                    "A,@20.2,6\nC,@30,7\nA,@30.1,8\nB,@30.3,9\n",
                    "t,B,A,C\n@00.2,1,,\n@10.1,3,2,4\n@20.1,5,6,\n@30,9,8,7\n");
}

TEST(readings_that_share_a_coarse_time_are_all_kept) {
    assert_reads_as("tag,t,value\nA,@00,1\nA,@00,2\nA,@01,3\nB,@00,4\nB,@00,5\nB,@01,6\n",
                    "t,A,B\n@00,1,4\n@00,2,5\n@01,3,6\n");
}

TEST(any_order_gives_the_wide_twin_in_little_memory) {
    enum { TAGS = 5, ROWS = 6000 };
    Buffer wide = {0}, texts[2] = {0};
    text_put(&wide, "t,T0,T1,T2,T3,T4");
    for (int by_tag = 0; by_tag < 2; by_tag++) {
        text_put(&texts[by_tag], "tag,t,value\n");
        for (int n = 0; n < TAGS * ROWS; n++) {
            int tag = by_tag ? n / ROWS : n % TAGS, row = by_tag ? ROWS - 1 - n % ROWS : n / TAGS;
            char time[TIME_TEXT_SIZE];
            time_format(1.7e9 + row, time);
            text_format(&texts[by_tag], "T%d,%s,%d\n", tag, time, row * 7 + tag);
            if (!by_tag)
                text_format(&wide, "%s%s,%d", tag ? "" : "\n", tag ? "" : time, row * 7 + tag);
        }
    }
    buffer_append(&wide, "\n", 2);
    for (int by_tag = 0; by_tag < 2; by_tag++) {
        const char *path = input_file("long.csv", texts[by_tag].data, texts[by_tag].size);
        Options options = options_default();
        Job job = test_job(2);
        job.memory = 1 << 19;
        Source *source = NULL;
        assert_ok(input_open_files(&path, 1, &options, NULL, &job, &source, &error));
        assert_string_equal(input_dump(source, 2, NULL), wide.data);
        source->close(source);
        buffer_free(&texts[by_tag]);
    }
    buffer_free(&wide);
}

TEST(numbered_qualities_follow_their_convention) {
    const char *wide = "t,A,B\n@00,1,\n@05,3,4\n";
#define FLAGGED(name, good, bad)                                                                   \
    "tag,t,value," name "\nA,@00,1," good "\nB,@00,0," bad "\nA,@05,3," good "\nB,@05,4," good "\n"
    assert_reads_as(FLAGGED("Validity", "1", "0"), wide);
    assert_reads_as(FLAGGED("valid", "True", "False"), wide);
    assert_reads_as(FLAGGED("quality", "192", "24"), wide);
    assert_reads_as(FLAGGED("quality", "0", "8"), wide);
    assert_reads_as(FLAGGED("StatusCode", "0", "2156658688"), wide);
    assert_reads_as(FLAGGED("status", "0", "1"), "t,A,B\n@00,1,0\n@05,3,4\n");
}

TEST(a_loggers_own_marks_are_no_tags) {
    assert_reads_as("tag,t,value\nA,@00,1\nB,@00,2\n$RT_OFF$,@02,0\nA,@05,3\nB,@05,4\n",
                    "t,A,B\n@00,1,2\n@05,3,4\n");
}

TEST(a_tag_of_words_is_a_switch_but_a_word_among_readings_is_missing) {
    assert_reads_as("tag,t,value\nA,@00,1.5\npump,@00,on\nA,@05,off\npump,@05,OFF\nA,@10,2.5\n"
                    "A,@15,3.5\nA,@20,4.5\n",
                    "t,A,pump\n@00,1.5,1\n@05,,0\n@10,2.5,\n@15,3.5,\n@20,4.5,\n");
}

TEST(several_columns_may_make_a_tag) {
    const char *wide = "t,A x,A y,B x,B y\n@00,1,2,3,4\n@05,5,6,7,8\n";
    assert_reads_as("t,host,site,field,value\n@00,A,N,x,1\n@00,A,N,y,2\n@00,B,S,x,3\n@00,B,S,y,4\n"
                    "@05,A,N,x,5\n@05,A,N,y,6\n@05,B,S,x,7\n@05,B,S,y,8\n",
                    wide);
    assert_reads_as("table,start,t,value,field,host\n0,@00,@00,1,x,A\n0,@00,@05,2,x,A\n"
                    "0,@00,@10,3,x,A\n1,@00,@00,4,y,A\n1,@00,@05,5,y,A\n1,@00,@10,6,y,A\n"
                    "2,@00,@00,7,x,B\n2,@00,@05,8,x,B\n2,@00,@10,9,x,B\n",
                    "t,A x,A y,B x\n@00,1,4,7\n@05,2,5,8\n@10,3,6,9\n");
    assert_reads_as("t,sensor,value\n@00,7,1\n@00,9,2\n@05,7,3\n@05,9,4\n",
                    "t,sensor 7,sensor 9\n@00,1,2\n@05,3,4\n");
    assert_stays("t,tag,value,state\n@00,A,1,RUN\n@00,B,2,RUN\n@05,A,3,IDLE\n@05,B,4,IDLE\n");
}

TEST(an_hour_that_the_clock_repeats_keeps_its_order) {
    static const char *const clocks[] = {"01:00", "01:30", "02:00", "02:30",
                                         "02:00", "02:30", "03:00"};
    enum { ROWS = COUNT_OF(clocks) };
    for (int newest_first = 0; newest_first < 2; newest_first++) {
        Buffer text = {0}, wide = {0};
        text_put(&text, "tag,t,value\n");
        text_put(&wide, "t,A,B\n");
        for (int n = 0; n < 2 * ROWS; n++) {
            int row = newest_first ? ROWS - 1 - n % ROWS : n % ROWS;
            text_format(&text, "%c,2026-10-25 %s,%d\n", "AB"[n / ROWS], clocks[row], row);
            if (n < ROWS)
                text_format(&wide, "2026-10-25 %s:00,%d,%d\n", clocks[n], n, n);
        }
        buffer_append(&text, "", 1);
        buffer_append(&wide, "", 1);
        assert_reads_as(text.data, wide.data);
        buffer_free(&text);
        buffer_free(&wide);
    }
}

TEST(rows_may_be_sorted_by_value) {
    assert_reads_as("host,tag,t,value\np,A,@10,1\nq,A,@00,2\nq,A,@10,3\np,A,@00,4\n"
                    "p,B,@10,5\np,B,@00,6\n",
                    "t,p A,q A,p B\n@00,4,2,6\n@10,1,3,5\n");
    assert_reads_as(
        "k,t,x\nA,@10,1\nA,@00,2\nA,@20,3\nA,@05,4\nB,@10,51\nB,@20,52\nB,@00,53\nB,@05,54\n",
        "t,A,B\n@00,2,53\n@05,4,54\n@10,1,51\n@20,3,52\n");
    assert_reads_as("k,t,x\nA,@10,1\nA,@20,2\nA,@00,3\nB,@10,51\nB,@20,52\nB,@00,53\n",
                    "t,A,B\n@00,3,53\n@10,1,51\n@20,2,52\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_time_or_by_tag),
        cmocka_unit_test(flags_units_and_counters_do_not_count),
        cmocka_unit_test(a_reading_of_bad_quality_is_missing),
        cmocka_unit_test(ordinary_tables_with_a_category_stay),
        cmocka_unit_test(tags_with_times_of_their_own_are_read_in_rounds),
        cmocka_unit_test(readings_that_share_a_coarse_time_are_all_kept),
        cmocka_unit_test(any_order_gives_the_wide_twin_in_little_memory),
        cmocka_unit_test(numbered_qualities_follow_their_convention),
        cmocka_unit_test(a_loggers_own_marks_are_no_tags),
        cmocka_unit_test(a_tag_of_words_is_a_switch_but_a_word_among_readings_is_missing),
        cmocka_unit_test(several_columns_may_make_a_tag),
        cmocka_unit_test(an_hour_that_the_clock_repeats_keeps_its_order),
        cmocka_unit_test(rows_may_be_sorted_by_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
