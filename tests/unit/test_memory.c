#include <errno.h>
#include <float.h>
#include <string.h>

#include "base/number.h"
#include "input/input.h"
#include "input/memory/decimals.h"
#include "input/memory/zone.h"
#include "support/inputs.h"
#include "support/testing.h"

static const char *dump_and_close(Source *source) {
    const char *text = input_dump(source, 2, NULL);
    source->close(source);
    return text;
}

/* ---- Strided columns ---- */

static Source *open_columns(const astray_input *input, const Options *options) {
    Job job = test_job(2);
    Source *source = NULL;
    assert_ok(input_open_columns(input, options, NULL, &job, &source, &error));
    return source;
}

static const char *read_columns(const astray_column *columns, int width, int rows) {
    Options options = options_default();
    astray_input input = {.columns = columns, .column_count = width, .row_count = rows};
    return dump_and_close(open_columns(&input, &options));
}

TEST(a_matrix_in_any_direction) {
    const double cells[3][2] = {{1, 2}, {INFINITY, 4}, {5, NAN}};
    astray_column columns[] = {{.cells = &cells[0][0], .stride = sizeof cells[0]},
                               {.cells = &cells[2][1], .stride = -(ptrdiff_t)sizeof cells[0]}};
    assert_string_equal(read_columns(columns, 2, 3), "column_1,column_2\n1,\n,4\n5,2\n");
}

TEST(columns_of_each_type) {
    astray_column columns[] = {{"t", .cells = (double[]){86400.5, NAN}, .is_time = true},
                               {"x", .cells = (float[]){0.5F, -INFINITY}, .type = ASTRAY_FLOAT32},
                               {"x", .cells = (int32_t[]){INT32_MIN, -7}, .type = ASTRAY_INT32},
                               {"lot", .cells = (int32_t[]){2, 3}, .type = ASTRAY_INT32,
                                .categories = (const char *[]){"A", "B"}, .category_count = 2,
                                .first_code = 1}};
    assert_string_equal(read_columns(columns, 4, 2),
                        "t,x,x_2,lot\n1970-01-02 00:00:00.5,0.5,,B\n,,-7,\n");
}

TEST(narrow_and_unsigned_integers_have_no_missing_value) {
    astray_column columns[] = {{"a", .cells = (int8_t[]){INT8_MIN}, .type = ASTRAY_INT8},
                               {"b", .cells = (int16_t[]){INT16_MIN}, .type = ASTRAY_INT16},
                               {"c", .cells = (uint8_t[]){200}, .type = ASTRAY_UINT8},
                               {"d", .cells = (uint16_t[]){65535}, .type = ASTRAY_UINT16},
                               {"e", .cells = (uint32_t[]){1U << 31}, .type = ASTRAY_UINT32},
                               {"f", .cells = (uint64_t[]){1ULL << 32}, .type = ASTRAY_UINT64}};
    assert_string_equal(read_columns(columns, 6, 1),
                        "a,b,c,d,e,f\n-128,-32768,200,65535,2147483648,4294967296\n");
}

TEST(text_is_understood_as_in_a_file) {
    astray_column columns[] = {
        {"day", .cells = (const char *[]){"12.03.2026", "13.03.2026", "14.03.2026"}, ASTRAY_STRING},
        {"clock", .cells = (const char *[]){"10:00", "11:00", "12:00"}, ASTRAY_STRING},
        {"x", .cells = (const char *[]){"1.5", "Bad Input", "I/O Timeout"}, ASTRAY_STRING},
        {"state", .cells = (const char *[]){"RUN ", NULL, "IDLE"}, ASTRAY_STRING},
        {"epoch", .cells = (double[]){1.7e12, 1.7e12 + 200, 1.7e12 + 400}}};
    const char *path =
        input_text_file("twin.csv", "day,clock,x,state,epoch\n"
                                    "12.03.2026,10:00,1.5,RUN ,1700000000000\n"
                                    "13.03.2026,11:00,Bad Input,,1700000000200\n"
                                    "14.03.2026,12:00,I/O Timeout,IDLE,1700000000400\n");
    assert_string_equal(read_columns(columns, 5, 3), input_dump_files(&path, 1, NULL));
}

/* ---- Narrow floats ---- */

static double decimal_of(float cell) {
    double number = 0;
    decimals_of_floats((const char *)&cell, 0, 1, &number);
    return number;
}

static double shortest_by_trial(float cell) {
    int digits = 1;
    while ((float)number_round(cell, digits) != cell)
        digits++;
    return number_round(cell, digits);
}

TEST(a_float_is_its_shortest_decimal) {
    Random random = {1};
    for (int i = 0; i < 100000; i++) {
        float cell = ldexpf((float)random_normal(&random), random_below(&random, 220) - 100);
        if (isnormal(cell))
            assert_near(decimal_of(cell), shortest_by_trial(cell), 0);
        double reading = number_round(cell, 1 + random_below(&random, FLT_DIG));
        if (isnormal((float)reading))
            assert_near(decimal_of((float)reading), reading, 0);
    }
    for (int exponent = FLT_MIN_EXP; exponent < FLT_MAX_EXP; exponent++)
        assert_near((float)decimal_of(ldexpf(1, exponent)), ldexpf(1, exponent), 0);
    assert_near(decimal_of(0), 0, 0);
    assert_true(isnan(decimal_of(NAN)) && isinf(decimal_of(INFINITY)));
    assert_near(decimal_of_half(0x3CCD), 1.2, 0);
}

TEST(a_float_does_not_depend_on_its_neighbours) {
    Random random = {2};
    for (int trial = 0; trial < 2000; trial++) {
        float cells[150];
        double numbers[COUNT_OF(cells)], size = pow(10, random_below(&random, 12) - 3);
        int digits = 1 + random_below(&random, FLT_DECIMAL_DIG);
        for (int i = 0; i < COUNT_OF(cells); i++)
            cells[i] = (float)number_round(size * (3 + random_normal(&random)), digits);
        cells[0] = trial % 2 ? NAN : 0;
        decimals_of_floats((const char *)cells, sizeof *cells, COUNT_OF(cells), numbers);
        for (int i = 1; i < COUNT_OF(cells); i++)
            assert_near(numbers[i], decimal_of(cells[i]), 0);
    }
}

TEST(missing_codes_match_floats) {
    Options options = options_default();
    assert_ok(options_set(&options, "missing", "44.4,9.969209968386869e36", &error));
    astray_column column = {"x", .cells = (float[]){1.2F, 44.4F, 9.96921e36F}, ASTRAY_FLOAT32};
    astray_input input = {.columns = &column, .column_count = 1, .row_count = 3};
    assert_string_equal(dump_and_close(open_columns(&input, &options)), "x\n1.2\n\n\n");
    options_free(&options);
}

/* ---- Zones ---- */

/* The clocks go back from 03:00 to 02:00 on the first day of 1970. */
static const astray_clock_change autumn[] = {{0, 7200}, {3600, 3600}};

TEST(a_long_table_keeps_the_order_of_a_repeated_hour) {
    double times[] = {3600, 0, 5400, 1800, 1800, 3600, 0, 5400};
    astray_column columns[] = {{"time", .cells = times, .is_time = true},
                               {"tag", .cells = (int8_t[]){0, 0, 1, 0, 1, 1, 1, 0}, ASTRAY_INT8,
                                .categories = (const char *[]){"a", "b"}, .category_count = 2},
                               {"value", .cells = (double[]){3, 1, 40, 2, 20, 30, 10, 4}}};
    astray_input input = {
        .columns = columns, .column_count = 3, .row_count = 8, .zone = autumn, .zone_count = 2};
    Options options = options_default();
    Source *source = open_columns(&input, &options);
    double shown[] = {9000, 9000, NAN};
    assert_ok(zone_to_utc(source, (double[]){2, 4, NAN}, shown, 3, &error));
    assert_true(shown[0] == 1800 && shown[1] == 5400 && isnan(shown[2]));
    assert_string_equal(dump_and_close(source),
                        "time,a,b\n1970-01-01 02:00:00,1,10\n1970-01-01 02:30:00,2,20\n"
                        "1970-01-01 02:00:00,3,30\n1970-01-01 02:30:00,4,40\n");
}

/* ---- Arrow ---- */

/* A stream that gives one column `batches` times, as a table that starts at its second cell. */
typedef struct {
    struct ArrowSchema field;
    struct ArrowArray column;
    int batches;
    bool fails;
    const void *valid_rows;
    astray_input input;
    struct ArrowSchema *fields;
    struct ArrowArray *columns;
    int held, most_held;
} Producer;

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    Producer *producer = stream->private_data;
    producer->fields = &producer->field;
    producer->field.name = "x";
    *out = (struct ArrowSchema){
        .format = "+s", .n_children = 1, .children = &producer->fields, .release = release_schema};
    return 0;
}

static void release_batch(struct ArrowArray *batch) {
    ((Producer *)batch->private_data)->held--;
    batch->release = NULL;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    Producer *producer = stream->private_data;
    out->release = NULL;
    if (producer->batches-- == 0)
        return producer->fails ? EIO : 0;
    producer->columns = &producer->column;
    producer->held++;
    producer->most_held = MAX(producer->most_held, producer->held);
    *out = (struct ArrowArray){.length = producer->column.length - 1,
                               .offset = 1,
                               .null_count = producer->valid_rows ? -1 : 0,
                               .n_buffers = 1,
                               .buffers = &producer->valid_rows,
                               .n_children = 1,
                               .children = &producer->columns,
                               .release = release_batch,
                               .private_data = producer};
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    (void)stream;
    return "the disk is gone";
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static const char *read_arrow(Producer *producer, bool lazy) {
    static Error error;
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream,
                                      producer};
    Options options = options_default();
    Job job = test_job(2);
    job.memory = 1 << 20;
    astray_input input = producer->input;
    input.arrow = &stream;
    input.arrow_is_lazy = lazy;
    Source *source = NULL;
    bool ok = input_open_arrow(&input, &options, NULL, &job, &source, &error);
    const char *text = ok ? dump_and_close(source) : error.message;
    assert_null(stream.release);
    assert_int_equal(producer->held, 0);
    return text;
}

/* The second and third of three cells. */
static const char *read_cells(const char *format, const void *cells, const void *text) {
    Producer producer = {{.format = format},
                         {.length = 3, .buffers = (const void *[]){NULL, cells, text}},
                         .batches = 1};
    return read_arrow(&producer, false) + strlen("x\n");
}

TEST(arrow_numbers) {
    assert_string_equal(read_cells("c", (int8_t[]){0, -1, 2}, NULL), "-1\n2\n");
    assert_string_equal(read_cells("S", (uint16_t[]){0, 65535, 2}, NULL), "65535\n2\n");
    assert_string_equal(read_cells("i", (int32_t[]){0, INT32_MIN, 2}, NULL), "-2147483648\n2\n");
    assert_string_equal(read_cells("L", (uint64_t[]){0, UINT64_MAX, 2}, NULL),
                        "18446744073709551616\n2\n");
    assert_string_equal(read_cells("e", (uint16_t[]){0, 0xBE00, 0x7C00}, NULL), "-1.5\n\n");
    assert_string_equal(read_cells("b", (uint8_t[]){5}, NULL), "0\n1\n");
    assert_string_equal(read_cells("d:9,2", (int64_t[]){0, 0, -1234, -1, 5, 0}, NULL),
                        "-12.34\n0.05\n");
    assert_string_equal(read_cells("d:9,-2,32", (int32_t[]){0, 3, -4}, NULL), "300\n-400\n");
    assert_string_equal(read_cells("+l", NULL, NULL), "\n\n");
}

TEST(arrow_times) {
    assert_string_equal(read_cells("tsn:", (int64_t[]){0, 1767582600200000000, -1000000000}, NULL),
                        "2026-01-05 03:10:00.2\n1969-12-31 23:59:59\n");
    assert_string_equal(read_cells("tss:+01:30", (int64_t[]){0, 0, 1}, NULL),
                        "1970-01-01 01:30:00\n1970-01-01 01:30:01\n");
    assert_string_equal(read_cells("tdD", (int32_t[]){0, 1, 20458}, NULL),
                        "1970-01-02 00:00:00\n2026-01-05 00:00:00\n");
}

TEST(arrow_intervals_are_seconds) {
    assert_string_equal(read_cells("tiM", (int32_t[]){0, 1, -2}, NULL), "2592000\n-5184000\n");
    assert_string_equal(read_cells("tiD", (int32_t[]){0, 0, 1, 500, 0, -1200}, NULL),
                        "86400.5\n-1.2\n");
    assert_string_equal(read_cells("tin", (int32_t[12]){[6] = 1200000000, [8] = 1, 1}, NULL),
                        "1.2\n2678400\n");
}

TEST(arrow_runs) {
    struct ArrowArray ends = {.length = 3, .buffers = (const void *[]){NULL, (int16_t[]){3, 4, 6}}};
    struct ArrowArray values = {.length = 3,
                                .null_count = 1,
                                .buffers = (const void *[]){(uint8_t[]){5}, (double[]){7, 8, 9}}};
    struct ArrowSchema *fields[] = {&(struct ArrowSchema){.format = "s"},
                                    &(struct ArrowSchema){.format = "g"}};
    Producer producer = {
        {.format = "+r", .children = fields},
        {.length = 5, .offset = 1, .children = (struct ArrowArray *[]){&ends, &values}},
        .batches = 1};
    assert_string_equal(read_arrow(&producer, false), "x\n7\n\n9\n9\n");
}

TEST(a_null_record_has_no_cells) {
    Producer producer = {{.format = "g"},
                         {.length = 4, .buffers = (const void *[]){NULL, (double[]){0, 1, 2, 3}}},
                         .batches = 1,
                         .valid_rows = (uint8_t[]){0x0B}};
    assert_string_equal(read_arrow(&producer, false), "x\n1\n\n3\n");
}

TEST(a_stand_in_runs_through_the_batches) {
    int32_t matrix[4][2] = {{1}, {2}, {INT32_MIN}, {4}};
    astray_column column = {"y", .cells = matrix, ASTRAY_INT32, .stride = sizeof *matrix};
    Producer fitting = {{.format = "n"},
                        {.length = 3},
                        .batches = 2,
                        .input = {.stand_ins = &column, .row_count = 4}};
    Producer longer = fitting;
    longer.batches++;
    assert_string_equal(read_arrow(&fitting, false), "y\n1\n2\n-2147483648\n4\n");
    assert_contains(read_arrow(&longer, false), "more rows");
}

TEST(arrow_strings) {
    assert_string_equal(read_cells("u", (int32_t[]){0, 1, 4, 8}, "xRUNIDLE"), "RUN\nIDLE\n");
    assert_string_equal(read_cells("U", (int64_t[]){0, 1, 4, 4}, "xRUN"), "RUN\n\n");
    int32_t views[3][4] = {{0}, {3}, {13, 0, 0, 2}};
    memcpy(&views[1][1], "RUN", 4);
    assert_string_equal(read_cells("vu", views, "..WAITING FOR A"), "RUN\nWAITING FOR A\n");
}

TEST(arrow_dictionaries_nulls_and_offsets) {
    struct ArrowArray levels = {.length = 2,
                                .offset = 1,
                                .buffers = (const void *[]){NULL, (int32_t[]){0, 1, 2, 3}, "ZAB"}};
    Producer producer = {
        {.format = "c", .dictionary = &(struct ArrowSchema){.format = "u"}},
        {.length = 4,
         .offset = 1,
         .null_count = -1,
         .dictionary = &levels,
         .buffers = (const void *[]){(uint8_t[]){0x17}, (int8_t[]){0, 0, 1, 99, 0}}},
        .batches = 2};
    assert_string_equal(read_arrow(&producer, false), "x\nB\n\nA\nB\n\nA\n");
}

TEST(a_lazy_stream_is_not_held) {
    double cells[1000];
    for (int i = 0; i < COUNT_OF(cells); i++)
        cells[i] = i;
    Producer held = {{.format = "g"},
                     {.length = COUNT_OF(cells), .buffers = (const void *[]){NULL, cells}},
                     .batches = 200};
    Producer lazy = held, failing = held;
    assert_string_equal(read_arrow(&held, false), read_arrow(&lazy, true));
    assert_int_equal(held.most_held, 200);
    assert_true(lazy.most_held < 20);
    failing.fails = true;
    assert_contains(read_arrow(&failing, false), "the disk is gone");
}

TEST(milliseconds_join_their_time) {
    astray_column columns[] = {{"t", .cells = (double[]){60, 60, 61}, .is_time = true},
                               {"ms", .cells = (double[]){250, 750, NAN}},
                               {"x", .cells = (double[]){1, 2, 3}}};
    const char *table = read_columns(columns, 3, 3);
    assert_contains(table, "\n1970-01-01 00:01:00.75,");
    assert_contains(table, "\n1970-01-01 00:01:01,");
}

TEST(a_long_table_may_have_switches) {
    astray_column columns[] = {
        {"t", .cells = (double[]){60, 60, 61, 61}, .is_time = true},
        {"tag", .cells = (const char *[]){"flow", "pump", "flow", "pump"}, ASTRAY_STRING},
        {"value", .cells = (const char *[]){"1.5", "on", "2.5", "off"}, ASTRAY_STRING}};
    assert_string_equal(read_columns(columns, 3, 4),
                        "t,flow,pump\n1970-01-01 00:01:00,1.5,1\n1970-01-01 00:01:01,2.5,0\n");
}

TEST(a_bound_may_be_named_as_missing) {
    astray_column column = {"x", .cells = (const char *[]){"50", ">120", "<1", "51"},
                            ASTRAY_STRING};
    astray_input input = {.columns = &column, .column_count = 1, .row_count = 4};
    Options options = options_default();
    options.missing = (TextList){(const char *[]){">120"}, 1};
    assert_string_equal(dump_and_close(open_columns(&input, &options)), "x\n50\n\n1\n51\n");
}

TEST(readings_are_never_times) {
    astray_column column = {"x", .cells = (double[]){1700000001, 1700000002}, .is_reading = true};
    assert_string_equal(read_columns(&column, 1, 2), "x\n1700000001\n1700000002\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_in_any_direction),
        cmocka_unit_test(columns_of_each_type),
        cmocka_unit_test(narrow_and_unsigned_integers_have_no_missing_value),
        cmocka_unit_test(text_is_understood_as_in_a_file),
        cmocka_unit_test(a_float_is_its_shortest_decimal),
        cmocka_unit_test(a_float_does_not_depend_on_its_neighbours),
        cmocka_unit_test(missing_codes_match_floats),
        cmocka_unit_test(a_long_table_keeps_the_order_of_a_repeated_hour),
        cmocka_unit_test(arrow_numbers),
        cmocka_unit_test(arrow_intervals_are_seconds),
        cmocka_unit_test(arrow_runs),
        cmocka_unit_test(a_null_record_has_no_cells),
        cmocka_unit_test(a_stand_in_runs_through_the_batches),
        cmocka_unit_test(arrow_times),
        cmocka_unit_test(arrow_strings),
        cmocka_unit_test(arrow_dictionaries_nulls_and_offsets),
        cmocka_unit_test(a_lazy_stream_is_not_held),
        cmocka_unit_test(milliseconds_join_their_time),
        cmocka_unit_test(a_long_table_may_have_switches),
        cmocka_unit_test(a_bound_may_be_named_as_missing),
        cmocka_unit_test(readings_are_never_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
