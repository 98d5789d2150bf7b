/* Small files as people and loggers write them, and what each must be read as. */
#include <string.h>

#include "base/text.h"
#include "support/csv_text.h"
#include "support/inputs.h"
#include "support/testing.h"

#define BOM "\xEF\xBB\xBF"

typedef struct {
    const char *text, *table;
    const char *said; /* part of a warning or rejection; NULL if there must be none */
} Case;

static void check_cases(const Case *cases, int count, const Options *options) {
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        CsvReading got = csv_text_read(cases[i].text, options);
        bool fails = !strncmp(cases[i].table, "error: ", 7);
        if ((fails ? strstr(got.table, cases[i].table) != NULL
                   : !strcmp(got.table, cases[i].table)) &&
            (cases[i].said ? strstr(got.said, cases[i].said) != NULL : !*got.said))
            continue;
        print_error("---\n%s\nwas read as\n%s\n%s", cases[i].text, got.table, got.said);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

#define CHECK(options, ...)                                                                        \
    check_cases((const Case[]){__VA_ARGS__}, COUNT_OF(((const Case[]){__VA_ARGS__})), options)
#define SAME(text, table)                                                                          \
    { text, table, NULL }

#define CLEAN "x,y,z\n1.5,20,-3\n4.25,50,6\n7,81,9.5\n"
#define ROWS "1.5,20,-3\n4.25,50,6\n7,81,9.5\n"

TEST(every_dialect_gives_the_clean_table) {
    const char *texts[] = {
        "x;y;z\r\n1,5;20;-3\r\n4,25;50;6\r\n7;81;9,5",
        "x\ty\tz\r1,5\t20\t-3\r4,25\t50\t6\r7\t81\t9,5\r",
        "x|y|z\n1.5|20|-3\r\n4.25|50|6\r7|81|9.5\n",
        "  x     y   z\n 1.5   20  -3\n 4.25  50   6\n 7     81   9.5 \n",
        BOM "\"x\",\"y\",\"z\"\n" BOM "\"1,5\",\"20\",\"-3\"\n\"4,25\",50,6\n7,81,\"9,5\"\n",
        BOM "sep=;\nx;y;z\n1.5;20;-3\n4.25;50;6\n7;81;9.5\n",
        "x , y , z \n 1.5 , \"20\" ,\t-3\n+4.25, 5e1, 6.\n7, 81, .95E+01\n",
        "x,y,z,,\n1.5,20,-3,,\n4.25,50,6,,\n7,81,9.5,,\n,,,,\n,,,,\n",
        "x,y,z\n1.5,20,-3,\n4.25,50,6,\n7,81,9.5,\n",
        "x,y,z,\n" ROWS,
        "\n\nx,y,z\n\n1.5,20,-3\n   \n4.25,50,6\n\"\",\"\",\"\"\n# pump off\n7,81,9.5\n\n\x1A",
        "x,y,z\n1.5,20,\xE2\x88\x92"
        "3\n4.25,50,6\n7,81,9.5\n",
        "x,y,z\n1.5,20,(3)\n4.25,50,6\n7,81,9.5\nTotal,151,12.5\nAverage:,50.3,4.2\n",
        "x,y,z\n1.5,20,3-\n" BOM "x,y,z\n4.25,50,6\nx,y,z\n7,81,9.5\n",
        CLEAN "Total for line 3,151,12.5\nRows exported:,3,\n",
        "x,y,z\nUSL,90,10\nLSL,10,-5\n" ROWS "Std. dev.,30.5,6.4\nRange,61,12.5\n",
        "x,y,z\n１．５,２０,－３\n4.25,50,6\n7,81,9.5\n",
        "Line 3 report\n\nx,y,z\n" ROWS,
        "Line 3 report,,\n,,\nx,y,z\n" ROWS,
        "# Exported: 5 Jan, by Ops\n# Source: a, b, c\nx,y,z\n" ROWS,
        "Site,North\nRate,5,\nChannels,1,2\nx,y,z\n" ROWS,
        "# x,y,z\n" ROWS,
        "Inlet,,Outlet\nx,y,z\n" ROWS,
        "Logger,North,Daily\nx,y,z\nbar,m3/h,-\nAvg,Avg,Max\n" ROWS,
        "x,y,z\nNl/Std,Stk,Upm\n" ROWS,
        "x,y,z\n1.5 kg,20%,-3\n4.25 kg,50%,6\n7 kg,81%,9.5\n",
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        CHECK(NULL, SAME(texts[i], CLEAN));
}

TEST(names_are_found_or_made) {
    CHECK(NULL, SAME("\"x\" \"y\"\n\"1\" 1.5 20\n\"2\" 4.25 50\n",
                     "column_1,x,y\n1,1.5,20\n2,4.25,50\n"));
    CHECK(NULL, SAME(ROWS, "column_1,column_2,column_3\n" ROWS),
          SAME("Report\n" ROWS, "column_1,column_2,column_3\n" ROWS),
          SAME("NaN,2,7\n" ROWS, "column_1,column_2,column_3\n,2,7\n" ROWS),
          SAME("t,,t\n" ROWS, "t,column_2,t_2\n" ROWS), SAME(",y,z\n" ROWS, "column_1,y,z\n" ROWS),
          SAME("A,V,W\n" ROWS, "A,V,W\n" ROWS), SAME("x,error,bad\n" ROWS, "x,error,bad\n" ROWS),
          SAME("Site,North\nx,y\n1,2\n3,4\n", "x,y\n1,2\n3,4\n"),
          SAME("x,Pump 1,,Pump 2,\n,in,out,in,out\n5,4,3,2,1\n",
               "x,Pump 1 in,Pump 1 out,Pump 2 in,Pump 2 out\n5,4,3,2,1\n"),
          SAME("error_x,error_y\n1,2\n", "error_x,error_y\n1,2\n"),
          SAME("n,x,y\nA,Bad,Bad\nB,,\nA,Bad,Bad\nA,1,2\n", "n,x,y\nA,,\nB,,\nA,,\nA,1,2\n"),
          SAME("x,y,z\nbar,bar,bar\n" ROWS, CLEAN),
          SAME("\"oil\ntemp\",\"5\"\" pipe\",z\n" ROWS, "oil temp,5\" pipe,z\n" ROWS),
          SAME("Site,North\nRate,10\n\nn,x\na,1\nb,2\nc,3\n", "n,x\na,1\nb,2\nc,3\n"),
          SAME("n,x\na,1\n\nn,x\nb,2\nc,3\n", "n,x\na,1\nb,2\nc,3\n"),
          {"Site,North\n\ndepth,400,455\n" ROWS, "depth,400,455\n" ROWS, "line 3 has numbers"},
          SAME("x,y,101\n" ROWS, "x,y,101\n" ROWS),
          {"depth,400,455\n" ROWS, "depth,400,455\n" ROWS, "line 1 has numbers"},
          {"0,1,2\n" ROWS, "0,1,2\n" ROWS, "line 1 has numbers"},
          SAME("x,y,z\nBad,Bad,#N/A\n" ROWS, "x,y,z\n,,\n" ROWS),
          SAME("x,y,z\nAus,Aus,Aus\n" ROWS, "x,y,z\n,,\n" ROWS),
          SAME("x,y,z\n1,Calibrating,Calibrating\n" ROWS, "x,y,z\n1,,\n" ROWS),
          SAME("x,y,z\n", "x,y,z\n"), SAME("x;y\n1;2", "x,y\n1,2\n"),
          SAME("oil temp\n20,5\n21\n22,25\n", "oil temp\n20.5\n21\n22.25\n"),
          SAME("oil temp\n20.5\n21\n", "oil temp\n20.5\n21\n"),
          SAME("name,state\na,on\nb,off\n", "name,state\na,on\nb,off\n"));
}

TEST(units_come_from_their_row_the_name_or_the_cells) {
    assert_string_equal(csv_text_read("x,y,z\n[bar],°C,-\n" ROWS, NULL).units, "bar,°C,");
    assert_string_equal(csv_text_read("T [°C],CO(GT),q (l/s)\n" ROWS, NULL).units, "°C,,l/s");
    assert_string_equal(csv_text_read("x,y\n1 kg,$2\n3 kg,$4\n", NULL).units, "kg,$");
}

TEST(decimal_and_thousands_marks_are_settled_or_asked_for) {
    CHECK(NULL, SAME("x,y\n\"1,234.5\",\"2,000\"\n7,8\n", "x,y\n1234.5,2000\n7,8\n"),
          SAME("x;y\n1.234,5;2.000\n7;8\n", "x,y\n1234.5,2000\n7,8\n"),
          SAME("x;y\n1\xC2\xA0"
               "234,5;2'000\n7;8\n",
               "x,y\n1234.5,2000\n7,8\n"),
          SAME("x;y\n1,5;2.5\n1,234;1.234\n", "x,y\n1.5,2.5\n1.234,1.234\n"),
          SAME("x\ty\n1.5\t1\n2,5\t1\n3.5\t1\n1,234\t1\n", "x,y\n1.5,1\n2.5,1\n3.5,1\n1.234,1\n"),
          {"x;y\n1,234;2\n7;8\n", "x,y\n1.234,2\n7,8\n", "--decimal"},
          SAME("x\ty\n7\t8\n1,234\t2\n", "error: t.csv, line 3: the comma in 1,234 could"),
          SAME("x,y\n1,5,2,5\n3,5,4,5\n", "error: t.csv, line 2: 4 fields, but the header"));
    Options options = options_default();
    options.decimal = '.';
    CHECK(&options, SAME("x;y\n1,234;2\n7;8\n", "x,y\n1234,2\n7,8\n"));
}

TEST(a_bad_row_is_named_and_never_shifted) {
    CHECK(NULL, {CLEAN "1,2\n", CLEAN, "t.csv, line 5: 2 fields where 3 were expected"},
          {"x,y,z\n1,2,3,4\n" ROWS, CLEAN, "line 2: 4 fields"},
          {"x,y,z\n\n1,2,5,\n" ROWS, CLEAN, "line 3: 4 fields"},
          {"x,y,z\n1,2\n4,5,6\n", "x,y,z\n4,5,6\n", "line 2: 2 fields"},
          {"x,y,z\n1,2,3,4\n4,5,6\n", "x,y,z\n4,5,6\n", "line 2: 4 fields"},
          {"x,y,z\nrestart\n" ROWS, CLEAN, "line 2: 1 field where"},
          {"x,y,\n1,2,\n3,\n5,6,\n", "x,y\n1,2\n5,6\n", "line 3: 2 fields"},
          {"x,y,note\n1,2\n3,4,hot\n5,6\n7,8\n", "x,y,note\n1,2,\n3,4,hot\n5,6,\n7,8,\n",
           "from the left"});
    assert_int_equal(csv_text_read("x,y,z\n1,2\n" ROWS, NULL).rows, 4);
}

TEST(quotes_join_lines_only_where_they_swallow_no_row) {
    assert_int_equal(
        csv_text_read("x,n,y,q\n1,\"a\nb\",2,Good\n3,c,4,Good\n5,d,6,Good\n", NULL).rows, 3);
    CHECK(NULL, SAME("x,n\n1,\"a,\"\"b\"\"\"\n2,\"\"\n", "x,n\n1,a,\"b\"\n2,\n"),
          SAME("x,n\n1,\"a\r\n\r\nb, c\"\n2,d\n", "x,n\n1,a\r\n\r\nb, c\n2,d\n"),
          SAME("n,x,y\n\"a\nb\",1,2\nc,3,4\n", "n,x,y\na\nb,1,2\nc,3,4\n"),
          SAME("x,n\n1,5\" pipe\n2,a\n3,6\" pipe\n", "x,n\n1,5\" pipe\n2,a\n3,6\" pipe\n"),
          SAME("x,n\n1,\"open\n2,a\n3,b\n", "x,n\n1,\"open\n2,a\n3,b\n"),
          SAME("x,n\n1,\"open\n2,a\n3,6\"\n4,b\n", "x,n\n1,\"open\n2,a\n3,6\"\n4,b\n"),
          SAME("x,n\n1,\"open\n2,6\"\n4,b\n", "x,n\n1,\"open\n2,6\"\n4,b\n"),
          SAME("n,x\n\"A\" side,1\nb,2\n", "n,x\n\"A\" side,1\nb,2\n"),
          {"x,n\n1,\"a\nb\"\n2\n3,c\n", "x,n\n1,a\nb\n3,c\n", "line 4: 1 field"});
}

TEST(a_last_line_that_was_cut_off_is_not_data) {
#define EIGHT "x,y\n1,1.25\n2,12.75\n3,1.25\n4,1.25\n5,1.25\n6,1.25\n7,1.25\n8,1.25\n"
    const char *cut = "line 10: the file ends in the middle";
    CHECK(NULL, {EIGHT "9,1.2", EIGHT, cut}, {EIGHT "9,1", EIGHT, cut}, {EIGHT "9,", EIGHT, cut},
          {EIGHT "9,\"1.25", EIGHT, cut}, {EIGHT "9,-", EIGHT, cut},
          {EIGHT "9", EIGHT, "line 10: 1 field"}, SAME(EIGHT "9,1.75", EIGHT "9,1.75\n"),
          SAME(EIGHT "9,1\n", EIGHT "9,1\n"), SAME(EIGHT "9,NaN", EIGHT "9,\n"));
}

TEST(times_are_read_in_every_usual_form) {
#define TIMES "time,x\n2026-01-13 18:00:00,1\n2026-01-14 06:30:00,2\n"
    CHECK(NULL, SAME("time;x\n13.01.2026 18:00;1\n14.01.2026 06:30;2\n", TIMES),
          SAME("time,x\n1/13/26 6:00:00 PM,1\n1/14/26 6:30:00 AM,2\n", TIMES),
          SAME("time,x\n2026-01-13T18:00:00+01:00,1\n2026-01-14T05:30:00Z,2\n", TIMES),
          SAME("time,x\n1768327200,1\n1768372200,2\n", TIMES),
          SAME("time,x\n1768327200000,1\n1768372200000,2\n", TIMES),
          SAME("date,x\n46035.75,1\n", "date,x\n2026-01-13 18:00:00,1\n"),
          SAME("x,pulses\n1,1768327200\n", "x,pulses\n1,1768327200\n"),
          SAME("time,x\n46035.75,1\n", "time,x\n46035.75,1\n"),
          SAME(TIMES "never,3\n", TIMES ",3\n"),
          SAME("day;at;x\n13/01/2026;18.00.00;1\n",
               "day,at,x\n2026-01-13 18:00:00,1970-01-01 18:00:00,1\n"),
          SAME("d,at\n2026-01-13 00:00:00,18:00\n2026-01-13 00:00:00,19:00\n",
               "d,at\n2026-01-13 18:00:00,1970-01-01 18:00:00\n2026-01-13 19:00:00,1970-01-01 "
               "19:00:00\n"),
          {"t,x\n01/02/2026 00:00,1\n", "t,x\n2026-02-01 00:00:00,1\n", "--date-order"});
    Options options = options_default();
    options.date_order = DATES_MDY;
    options.time = "at";
    CHECK(&options,
          SAME("day,at,x\n01/02/2026,18:00,1\n",
               "day,at,x\n2026-01-02 18:00:00,1970-01-01 18:00:00,1\n"),
          SAME("x,at\n1,1768327200\n", "x,at\n1,2026-01-13 18:00:00\n"));
}

TEST(totals_among_names_are_dropped_only_at_the_end) {
    CHECK(NULL, SAME("n,x\nNominal,5\nUSL,9\na,1\nb,2\n", "n,x\na,1\nb,2\n"),
          SAME("n,x\nNominal,5\na,1\nb,2\n", "n,x\nNominal,5\na,1\nb,2\n"));
    CHECK(NULL, SAME("n,x\na,1\nb,2\nGrand Total,3\n", "n,x\na,1\nb,2\n"),
          SAME("n,t\na,2026-01-05 00:00:00\nTotal flow,2026-01-05 00:00:00\n",
               "n,t\na,2026-01-05 00:00:00\nTotal flow,2026-01-05 00:00:00\n"),
          SAME("n,x\na,1\nMax,2\nb,3\n", "n,x\na,1\nMax,2\nb,3\n"),
          SAME("n,x\nMin,1\nMax,2\nIdle,3\nMin,4\nMax,5\n",
               "n,x\nMin,1\nMax,2\nIdle,3\nMin,4\nMax,5\n"),
          SAME("x,n\n1,a\n,Max\n3,b\n", "x,n\n1,a\n,Max\n3,b\n"));
}

TEST(a_last_row_of_sums_needs_no_label) {
#define FOUR "x,y\n1.5,20\n2,21\n1,22\n2.5,20\n"
    CHECK(NULL, SAME(FOUR "7,83\n", FOUR), SAME(FOUR "7,84\n", FOUR "7,84\n"),
          SAME("x\n1\n1\n1\n3\n", "x\n1\n1\n1\n3\n"));
    Buffer text = {0};
    long sum = 0;
    for (int i = 0; i < 20000; sum += 50 + i++ % 7)
        text_format(&text, "%d,2\n", 50 + i % 7);
    text_format(&text, "%ld,40000\n%c", sum, 0);
    assert_int_equal(csv_text_read(text.data, NULL).rows, 20000);
    buffer_free(&text);
}

TEST(options_override_what_would_be_found) {
    Options options = options_default();
    options.skip = 2;
    CHECK(&options, SAME("a,b,c\n1,2,3\n" CLEAN, CLEAN),
          SAME("a\nb\n", "error: t.csv: no lines are left after --skip 2"));
    options = options_default();
    options.delimiter = '!';
    options.missing = (TextList){(const char *[]){"-99", "off"}, 2};
    CHECK(&options, SAME("x!y!n\n-99.0!off!off\n1!off!a\n2!3!a\n", "x,y,n\n,,\n1,,a\n2,3,a\n"));
}

/* Rows of "number,<cell>", where the cell is `rare` in one row and `usual` in the others. */
static CsvReading read_long_column(const char *usual, const char *rare) {
    Buffer text = {0};
    text_put(&text, "i,x\n");
    for (int i = 0; i < 30000; i++)
        text_format(&text, "%d,%s\n", i, i == 20020 ? rare : usual);
    buffer_append(&text, "", 1);
    CsvReading reading = csv_text_read(text.data, NULL);
    buffer_free(&text);
    return reading;
}

TEST(a_column_stays_numeric_wherever_its_text_or_its_numbers_are) {
    CsvReading reading = read_long_column("1.5", "I/O Timeout");
    assert_string_equal(reading.kinds, "NN");
    assert_int_equal(reading.notes.status[1].count, 1);
    assert_string_equal(reading.notes.status[1].kinds[0].text, "I/O Timeout");
    assert_contains(read_long_column("", "2.5").table, "\n20020,2.5\n");
    assert_contains(read_long_column("Bad Input", "2.5").table, "\n20020,2.5\n");
    assert_contains(read_long_column("1", "\"2,5\"").table, "\n20020,2.5\n");
    assert_string_equal(read_long_column("ON", "OFF").kinds, "NC");
    CHECK(NULL, SAME("x,y\n1,1.#QNAN\n2,inf\n3,1e999\n4,?\n5,7\n", "x,y\n1,\n2,\n3,\n4,\n5,7\n"),
          SAME("x,y\n1,Shut\n2,Shut\n3,Shut\n4,2.5\n", "x,y\n1,\n2,\n3,\n4,2.5\n"),
          SAME("x,y\n1,#1\n2,#2\n", "x,y\n1,#1\n2,#2\n"),
          SAME("x,y\n1,3A\n2,3B\n3,4\n", "x,y\n1,3A\n2,3B\n3,4\n"));
}

TEST(what_cannot_be_read_is_refused_with_its_cause) {
    CHECK(NULL, SAME("", "error: t.csv is empty"), SAME(BOM "\n,,\n", "error: t.csv is empty"),
          SAME("x,T \xB0"
               "C\n1,2\n",
               "error: t.csv, line 1: the text is not UTF-8"));
    Buffer text = {0};
    for (int j = 0; j <= 20000; j++)
        text_put(&text, "1,");
    buffer_append(&text, "", 1);
    assert_contains(csv_text_read(text.data, NULL).table, "limit of 20000 columns");
    text.size = 0;
    text_put(&text, CLEAN);
    memset(buffer_extend(&text, 5 << 20), '7', 5 << 20);
    buffer_append(&text, "", 1);
    assert_contains(csv_text_read(text.data, NULL).table, "longer than the limit of 4 MB");
    buffer_free(&text);
}

TEST(a_comma_within_brackets_does_not_split_a_name) {
    assert_string_equal(csv_text_read("x[1,1],y,z (bar, abs)\n" ROWS, NULL).kinds, "NNN");
    CHECK(NULL, SAME("x[1,1],y[1,2,3],z\n" ROWS, "x[1,1],y[1,2,3],z\n" ROWS),
          SAME("x(,y,z)\n" ROWS, "x(,y,z)\n" ROWS));
}

#define TIMED "2026-01-05 03:10:00,1.5,20\n2026-01-05 03:10:01,4.25,50\n"

TEST(settings_around_the_names_are_not_data) {
    const char *texts[] = {
        "time,x,y\nOffset,0,0\n" TIMED,
        "time,x,y\nUnit,bar,V\nRange,10,100\nMode,DC,DC\nScale,1,1\nComment,inlet,outlet\n" TIMED,
        "time,x,y\nSample rate,10\n[Data]\n" TIMED,
        "Channel,CH1,CH2\nName,x,y\nGain,1,2\nType,K,K\n" TIMED,
        "Ch,A,B\nRatio,1,1\nOffset,0,0\ntime,x,y\n" TIMED,
        "CH,Signal,Span\nCH1,5,200\nCH2,5,100\ntime,x,y\n,bar,V\n" TIMED,
        "Name,Line 3,North\nStart,2026-01-05,03:10\nRate,5,1\ntime,x,y\n" TIMED "EOF\n",
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        CHECK(NULL, SAME(texts[i], "time,x,y\n" TIMED));
    assert_string_equal(csv_text_read(texts[1], NULL).units, ",bar,V");
    assert_string_equal(csv_text_read(texts[5], NULL).units, ",bar,V");
#define PAIRS "0,7,0,2\n10,5,10,3\n20,6,20,1\n30,7,30,2\n40,5,40,2\n"
    CHECK(NULL,
          SAME("Name,run\n\nName,x,Name,y\nType,REAL,Type,REAL\nPort,851,Port,851\n\n" PAIRS,
               "time,x,time_2,y\n" PAIRS),
          SAME("x,y,z\nCalibrating,2,3\n" ROWS, "x,y,z\n,2,3\n" ROWS),
          SAME("time,x,y\nBad,2,3\n" TIMED, "time,x,y\n,2,3\n" TIMED));
}

TEST(a_preamble_may_outweigh_a_short_table) {
    const char *lines[] = {"Serial,20260105123456\n", "Serial;20260105123456\n",
                           "Limit: 1,5, 2,5\n", "Separator\tComma\nSerial\t20260105123456\n"};
    const char *tables[] = {CLEAN, "x;y;z\n1,5;20;-3\n4,25;50;6\n7;81;9,5\n"};
    for (int i = 0; i < COUNT_OF(lines) * COUNT_OF(tables); i++) {
        Buffer text = {0};
        for (int k = 0; k < 20; k++)
            text_put(&text, lines[i / 2]);
        text_format(&text, "\n%s%c", tables[i % 2], 0);
        CHECK(NULL, SAME(text.data, CLEAN));
        buffer_free(&text);
    }
    CHECK(
        NULL, SAME("Separator=;\nDecimal=,\nx;y\n1,5;2\n", "x,y\n1.5,2\n"),
        SAME("Delimiter;,\nx,y\n1.5,2\n3,4\n", "x,y\n1.5,2\n3,4\n"),
        SAME("Separator\tTab\nDecimal_Separator\t,\n\nx\ty\n1,5\t2\n3\t4\n", "x,y\n1.5,2\n3,4\n"));
}

TEST(names_may_come_in_two_tiers) {
    CHECK(NULL, SAME("t,Pump 1,,Pump 2,,air\n,in,out,in,out,\n6,5,4,3,2,1\n",
                     "t,Pump 1 in,Pump 1 out,Pump 2 in,Pump 2 out,air\n6,5,4,3,2,1\n"));
}

TEST(a_time_may_be_packed_or_spread_over_columns) {
    CHECK(NULL,
          SAME("DATE,TIME,x\n20220729,13:45:00,1\n",
               "DATE,TIME,x\n2022-07-29 13:45:00,1970-01-01 13:45:00,1\n"),
          SAME("time,x\n20260113180000,1\n202601140630,2\n", TIMES),
          SAME("t_stamp,x\n1768327200000,1\n1768372200000,2\n",
               "t_stamp,x\n2026-01-13 18:00:00,1\n2026-01-14 06:30:00,2\n"),
          SAME("time,x\n46035.75,1\n46036.2708333333,2\n", TIMES),
          SAME("x,serial\n1,20220729\n", "x,serial\n1,20220729\n"));
    assert_contains(csv_text_read("time,ms,x\n2026-01-13 18:00:00,250,1\n", NULL).table,
                    "\n2026-01-13 18:00:00.25,");
    assert_contains(csv_text_read("d,t,Millitm,x\n2026-01-13,18:00:00,5,1\n", NULL).table,
                    "\n2026-01-13 18:00:00.005,");
    assert_string_equal(csv_text_read("time,cycle (ms)\n2026-01-13 18:00:00,250\n", NULL).kinds,
                        "TN");
}

TEST(durations_are_seconds) {
    CHECK(NULL,
          SAME("x,c\n1,0:01:39\n2,0:01:37\n3,0:15:00\n4,0:01:38\n5,0:01:40\n",
               "x,c\n1,99\n2,97\n3,900\n4,98\n5,100\n"),
          SAME("x,c\n1,01:39.2\n2,26:00:00\n3,1 days 00:00:01.5\n",
               "x,c\n1,99.2\n2,93600\n3,86401.5\n"));
    assert_string_equal(csv_text_read("t,x\n23:59:00,1\n00:00:00,2\n00:01:00,3\n", NULL).kinds,
                        "TN");
}

TEST(a_unit_may_change_its_prefix) {
    CsvReading reading =
        csv_text_read("p,t\n1.03 kW,950 ms\n950 W,1.5 s\n1.2 MW,2 min\n3 kg,4 s\n", NULL);
    assert_string_equal(reading.table, "p,t\n1030,950\n950,1500\n1200000,120000\n,4000\n");
    assert_string_equal(reading.units, "W,ms");
    CHECK(NULL, SAME("p [kW],x\n950 W,1\n1.5,2\n2,3\n", "p [kW],x\n0.95,1\n1.5,2\n2,3\n"));
}

TEST(a_reading_beyond_its_range_is_read_as_the_bound) {
    const char *text = "x,y\n50,<0.5\n>120,< 0.5\n51,0.7\n52,<=0.5\n";
    CHECK(NULL, SAME(text, "x,y\n50,0.5\n120,0.5\n51,0.7\n52,0.5\n"),
          SAME("x,size\n1,<10\n2,>10\n", "x,size\n1,<10\n2,>10\n"));
    Options options = options_default();
    options.missing = (TextList){(const char *[]){">120"}, 1};
    CHECK(&options, SAME(text, "x,y\n50,0.5\n,0.5\n51,0.7\n52,0.5\n"));
}

TEST(settings_need_no_key_and_few_rows) {
    const char *table = "time,a,b\n2026-01-05 03:10:00,1,2\n2026-01-05 03:11:00,3,4\n";
    CHECK(NULL,
          {"time,a,b\n,200,60\n2026-01-05 03:10,1,2\n2026-01-05 03:11,3,4\n", table,
           "line 2 has nothing"},
          {"time,a,b\nScale,1,1\n,200,60\n2026-01-05 03:10,1,2\n2026-01-05 03:11,3,4\n", table,
           "line 3 has nothing"},
          SAME("time,a,b\n,7,8\n2026-01-05 03:10,1,2\n,3,4\n",
               "time,a,b\n,7,8\n2026-01-05 03:10:00,1,2\n,3,4\n"),
          SAME("step,oil,flow\n,7,8\n1,1,2\n2,3,4\n", "step,oil,flow\n,7,8\n1,1,2\n2,3,4\n"),
          SAME("time,a,b\nGain,1,1\n0,1,2\n1,3,4\n", "time,a,b\n0,1,2\n1,3,4\n"),
          SAME("step,oil,flow\nScale,1,1\nOffset,0,0\n0,1,2\n1,3,4\n",
               "step,oil,flow\n0,1,2\n1,3,4\n"),
          SAME("part,oil,flow\nA,7,8\n1,1,2\n2,3,4\n", "part,oil,flow\n,7,8\n1,1,2\n2,3,4\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_clean_table),
        cmocka_unit_test(names_are_found_or_made),
        cmocka_unit_test(units_come_from_their_row_the_name_or_the_cells),
        cmocka_unit_test(decimal_and_thousands_marks_are_settled_or_asked_for),
        cmocka_unit_test(a_bad_row_is_named_and_never_shifted),
        cmocka_unit_test(quotes_join_lines_only_where_they_swallow_no_row),
        cmocka_unit_test(a_last_line_that_was_cut_off_is_not_data),
        cmocka_unit_test(times_are_read_in_every_usual_form),
        cmocka_unit_test(totals_among_names_are_dropped_only_at_the_end),
        cmocka_unit_test(a_last_row_of_sums_needs_no_label),
        cmocka_unit_test(options_override_what_would_be_found),
        cmocka_unit_test(a_column_stays_numeric_wherever_its_text_or_its_numbers_are),
        cmocka_unit_test(what_cannot_be_read_is_refused_with_its_cause),
        cmocka_unit_test(a_comma_within_brackets_does_not_split_a_name),
        cmocka_unit_test(settings_around_the_names_are_not_data),
        cmocka_unit_test(a_preamble_may_outweigh_a_short_table),
        cmocka_unit_test(names_may_come_in_two_tiers),
        cmocka_unit_test(a_time_may_be_packed_or_spread_over_columns),
        cmocka_unit_test(durations_are_seconds),
        cmocka_unit_test(a_unit_may_change_its_prefix),
        cmocka_unit_test(a_reading_beyond_its_range_is_read_as_the_bound),
        cmocka_unit_test(settings_need_no_key_and_few_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
