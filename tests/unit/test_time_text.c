#include <stdio.h>
#include <string.h>
#include <time.h>

#include "support/testing.h"
#include "table/time_survey.h"
#include "table/time_text.h"

static const char *reading(const char *text, DateOrder order) {
    static char spelled[TIME_TEXT_SIZE];
    double seconds = NAN;
    time_format(time_parse(text, strlen(text), order, 0, &seconds) ? seconds : NAN, spelled);
    return spelled;
}

TEST(many_spellings_are_one_time) {
    static const char *const spellings[] = {"2026-01-25 15:10:00",
                                            "2026-01-25T15:10:00Z",
                                            "2026-01-25T16:10:00+01:00",
                                            "2026-01-25 09:40:00 -0530",
                                            "2026-01-25 17:10 UTC+2",
                                            "2026-01-25t15:10:00z",
                                            "2026-01-25 15:10:00 +0000 UTC",
                                            "2026-01-25T16:10+01:00[Europe/Berlin]",
                                            "2026/1/25 15:10",
                                            "2026-01-25-15-10-00",
                                            "2026_01_25_15.10.00",
                                            "20260125T151000",
                                            "20260125_1510",
                                            "25.01.2026 15:10:00,000",
                                            "25/01/2026 15.10.00",
                                            "1/25/2026 3:10:00 PM",
                                            "1/25/26 3:10pm",
                                            "25-Jan-26 15:10:00",
                                            "25JAN2026:15:10:00",
                                            "January 25, 2026, 3:10 p.m.",
                                            "Sun, 25 Jan 2026 15:10:00 GMT",
                                            "Sun Jan 25 15:10:00 2026",
                                            " 2026-01-25 15:10:00 CET ",
                                            "25. 1. 2026 15:10:00:000",
                                            "1/25/2026 3:10\xE2\x80\xAFPM"};
    for (int i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(reading(spellings[i], DATES_AUTO), "2026-01-25 15:10:00") != 0)
            fail_msg("'%s' gave '%s'", spellings[i], reading(spellings[i], DATES_AUTO));
}

TEST(other_text_is_no_time) {
    static const char *const texts[] = {"",
                                        "20260125",
                                        "12.5",
                                        "1,234,56",
                                        "1.2.3",
                                        "192.168.10.11",
                                        "10.1.12.13",
                                        "2026-01-25 25",
                                        "2026-02-29",
                                        "1900-02-29",
                                        "2026-13-01 00:00:00",
                                        "2026-01",
                                        "Bad Input",
                                        "2026-01-25 24:00:01",
                                        "10-11.12",
                                        "Mayor 5 26",
                                        "2026-01-25 13:00 PM",
                                        "0h 1m59s",
                                        "10:11:12",
                                        "2026-01-25 15:10:00 x"};
    for (int i = 0; i < COUNT_OF(texts); i++)
        for (DateOrder order = DATES_AUTO; order <= DATES_YMD; order++)
            if (*reading(texts[i], order))
                fail_msg("'%s' gave '%s'", texts[i], reading(texts[i], order));
}

TEST(the_order_settles_only_what_is_open) {
    assert_string_equal(reading("03/04/2026", DATES_AUTO), "");
    assert_string_equal(reading("03/04/2026", DATES_DMY), "2026-04-03 00:00:00");
    assert_string_equal(reading("03/04/2026", DATES_MDY), "2026-03-04 00:00:00");
    assert_string_equal(reading("03/04/05", DATES_YMD), "2003-04-05 00:00:00");
    assert_string_equal(reading("13/04/2026", DATES_MDY), "");
    assert_string_equal(reading("2026-03-04", DATES_DMY), "2026-03-04 00:00:00");
    assert_string_equal(reading("4 Mar 99", DATES_MDY), "1999-03-04 00:00:00");
}

TEST(midnight_and_noon) {
    assert_string_equal(reading("2026-01-25 12:00 AM", DATES_AUTO), "2026-01-25 00:00:00");
    assert_string_equal(reading("2026-01-25 12:00 PM", DATES_AUTO), "2026-01-25 12:00:00");
    assert_string_equal(reading("2026-01-31 24:00:00", DATES_AUTO), "2026-02-01 00:00:00");
}

TEST(a_clock_alone) {
    double seconds = 0;
    assert_true(time_parse_clock("18.00.30", 8, 0, &seconds) && seconds == 64830);
    assert_true(time_parse_clock("6:00:00.5 PM", 12, 0, &seconds) && seconds == 64800.5);
    assert_false(time_parse_clock("18.30", 5, 0, &seconds));
    assert_false(time_parse_clock("1830", 4, 0, &seconds));
}

TEST(the_calendar_agrees_with_the_c_library) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        time_t whole = (time_t)(random_bits(&random) % 8000000000U) - 3000000000;
        int thousandths = random_below(&random, 1000);
        char text[64], spelled[TIME_TEXT_SIZE];
        struct tm civil;
        size_t length =
            strftime(text, sizeof text, i % 2 ? "%FT%T" : "%d.%m.%Y %T", gmtime_r(&whole, &civil));
        snprintf(text + length, sizeof text - length, ".%03d", thousandths);
        double seconds = NAN, again = NAN;
        assert_true(time_parse(text, strlen(text), DATES_DMY, 0, &seconds));
        assert_true(seconds == (double)whole + thousandths / 1000.0);
        time_format(seconds, spelled);
        assert_true(time_parse(spelled, strlen(spelled), DATES_AUTO, 0, &again));
        assert_true(again == seconds);
    }
}

static TimeStyle style_of(const char *first, const char *second) {
    TimeSurvey survey = {0};
    time_survey_add(&survey, first, strlen(first));
    time_survey_add(&survey, second, strlen(second));
    return time_survey_style(&survey, DATES_AUTO);
}

TEST(a_column_shows_its_order) {
    TimeStyle style = style_of("03/12/2026", "03/13/2026");
    assert_true(style.order == DATES_MDY && !style.guessed && style.shape == TIMES_DATE);
    style = style_of("03/04/2026 23:59", "03/05/2026 00:00");
    assert_true(style.order == DATES_MDY && style.guessed && style.shape == TIMES_DATE_AND_CLOCK);
    style = style_of("03/04/2026 23:59", "04/04/2026 00:00");
    assert_true(style.order == DATES_DMY && style.guessed);
    assert_int_equal(style_of("2/10/2023 5:45 PM", "2/10/2023 5:46 PM").order, DATES_MDY);
    assert_int_equal(style_of("2.10.2023 17:45", "2.10.2023 17:46").order, DATES_DMY);
    assert_false(style_of("2026-03-04", "2026-03-05").guessed);
    assert_false(style_of("04-Mar-26", "05-Mar-26").guessed);
    assert_int_equal(style_of("18.00.00", "19.00.00").shape, TIMES_CLOCK);
    assert_int_equal(style_of("RUN", "12").shape, TIMES_NONE);
    assert_int_equal(style_of("2026-03-29T01:59+01", "2026-03-29T03:00+02").utc_offset, 3600);
}

TEST(an_hour_needs_no_minutes) {
    assert_string_equal(reading("06/01/14 00", DATES_DMY), "2014-01-06 00:00:00");
    assert_string_equal(reading("2026-01-25T07", DATES_AUTO), "2026-01-25 07:00:00");
    assert_string_equal(reading("1/25/2026 3 PM", DATES_AUTO), "2026-01-25 15:00:00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_spellings_are_one_time),
        cmocka_unit_test(other_text_is_no_time),
        cmocka_unit_test(the_order_settles_only_what_is_open),
        cmocka_unit_test(midnight_and_noon),
        cmocka_unit_test(a_clock_alone),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
        cmocka_unit_test(a_column_shows_its_order),
        cmocka_unit_test(an_hour_needs_no_minutes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
