/* Whole files and streams: round trips, the index, and files that go wrong while being read. */
#include <stdio.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "input/csv/index.h"
#include "support/csv_text.h"
#include "support/inputs.h"
#include "support/testing.h"
#include "system/file.h"
#include "table/pass.h"
#include "table/time_text.h"

#define PICK(random, ...)                                                                          \
    (const char *[]){__VA_ARGS__}[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* ---- Round trips ---- */

typedef struct {
    Random random;
    const char *delimiter, *decimal, *line_end, *quote, *padding, *trailer;
    Buffer text, clean;
} Writer;

static void put_cell(Writer *writer, const char *cell, bool is_number, bool last) {
    text_format(&writer->clean, "%s%c", cell, last ? '\n' : ',');
    bool needs = strpbrk(cell, "\",;\n") || (is_number && *writer->decimal == *writer->delimiter);
    const char *quote = needs ? "\"" : writer->quote;
    text_format(&writer->text, "%s%s", writer->padding, quote);
    for (; *cell; cell++) {
        buffer_append(&writer->text, is_number && *cell == '.' ? writer->decimal : cell, 1);
        text_put(&writer->text, *cell == '"' ? "\"" : "");
    }
    text_format(&writer->text, "%s%s%s", quote, !last || *writer->trailer ? writer->delimiter : "",
                last ? writer->line_end : "");
}

static void put_row(Writer *writer, int row, int numbers) {
    Random *random = &writer->random;
    char cell[NUMBER_TEXT_SIZE];
    time_format(1.77e9 + row, cell);
    put_cell(writer, cell, false, false);
    put_cell(writer, PICK(random, "run", "run", "idle", "a;b", "c, d", "5\" pipe", "two\nlines"),
             false, false);
    for (int j = 0; j < numbers; j++) {
        double value = random_normal(random);
        number_format(j % 3 == 1 ? value * 1e-4 : round(value * 1e4) / 100, 0, cell);
        put_cell(writer, row > 1 && !random_below(random, 8) ? "" : cell, true, j + 1 == numbers);
    }
    if (!random_below(random, 50))
        text_format(&writer->text, "%s%s", PICK(random, "", " ", writer->delimiter),
                    writer->line_end);
}

static Writer write_table(uint64_t seed, int rows) {
    Writer writer = {.random = {seed}};
    Random *random = &writer.random;
    writer.delimiter = PICK(random, ",", ";", "\t", "|");
    writer.decimal = PICK(random, ".", ",");
    writer.line_end = PICK(random, "\n", "\r\n", "\r");
    writer.quote = PICK(random, "", "", "\"");
    writer.padding = PICK(random, "", "", " ");
    writer.trailer = PICK(random, "", "", "yes");
    text_put(&writer.text, PICK(random, "", "\xEF\xBB\xBF", "Press 4, daily export\n\n"));
    int numbers = 2 + random_below(random, 20);
    put_cell(&writer, "time", false, false);
    put_cell(&writer, "state", false, false);
    for (int j = 0; j < numbers; j++)
        put_cell(&writer, (char[]){'x', (char)('a' + j), '\0'}, false, j + 1 == numbers);
    for (int row = 0; row < rows; row++)
        put_row(&writer, row, numbers);
    buffer_append(&writer.clean, "", 1);
    return writer;
}

static void free_writer(Writer *writer) {
    buffer_free(&writer->text);
    buffer_free(&writer->clean);
}

static Source *open_text(const Buffer *text, const Schema *like, Isa isa) {
    Options options = options_default();
    Job job = test_job(2);
    job.isa = isa;
    Source *source = NULL;
    assert_ok(
        csv_open(csv_text_file(text->data, text->size), &options, like, &job, &source, &error));
    return source;
}

TEST(any_dialect_reads_back_as_written_on_every_instruction_set) {
    for (int seed = 0; seed < 150; seed++) {
        int rows = seed % 25 ? 3 + seed : 4000;
        Writer writer = write_table((uint64_t)seed, rows);
        for (Isa isa = ISA_PORTABLE; isa <= isa_detect(); isa++) {
            Source *source = open_text(&writer.text, NULL, isa);
            assert_string_equal(input_dump(source, 1 + seed % 3, NULL), writer.clean.data);
            assert_int_equal(source->rows, rows);
            source->close(source);
        }
        free_writer(&writer);
    }
}

TEST(any_rows_and_columns_can_be_read_in_any_order) {
    enum { ROWS = 9000, RUN = 150 };
    Writer writer = write_table(5, ROWS);
    Source *source = open_text(&writer.text, NULL, isa_detect());
    Arena arena = {0};
    Job job = test_job(1);
    Block all, part;
    assert_ok(pass_collect(&job, (View){source, NULL}, "", &all, &arena, &error));
    block_init(&part, all.width, RUN, &arena);
    part.time_text = NEW(&arena, TimeText, RUN);
    bool *wanted = NEW(&arena, bool, all.width);
    wanted[3] = true;
    Reader *reader = NULL;
    assert_ok(source->open_reader(source, wanted, &reader, &error));
    for (int trial = 0; trial < 300; trial++) {
        int first = random_below(&writer.random, ROWS);
        int count = 1 + random_below(&writer.random, MIN(RUN, ROWS - first));
        part.count = 0;
        assert_ok(reader->read(reader, first, count, &part, NULL, &error));
        assert_int_equal(part.count, count);
        assert_memory_equal(part.row, all.row + first, (size_t)count * sizeof(int64_t));
        assert_memory_equal(block_column(&part, 3), block_column(&all, 3) + first,
                            (size_t)count * sizeof(double));
        assert_true(block_column(&part, 2)[0] == 0);
        char time[TIME_TEXT_SIZE];
        time_format(block_column(&all, 0)[first], time);
        assert_string_equal(part.time_text[0].text, time);
    }
    reader->close(reader);
    source->close(source);
    arena_free(&arena);
    free_writer(&writer);
}

/* ---- The index ---- */

TEST(the_index_is_the_same_wherever_its_chunks_and_windows_end) {
    static const char text[] =
        "1,a\r\n\r\n2,\"b\r\nc\"\r\n3,5\" pipe\n,\n4,\"open\n5,d\r6,\"e\n\nf\n\"\n"
        "bad\n7,\"\"\"\n\"\"\"\n8,g";
    static const int64_t lines[] = {1, 3, 5, 7, 8, 9, 13, 14, 16};
    TextFile file = csv_text_file(text, sizeof text - 1);
    Dialect dialect = {KERNELS_FOR(line_kernels, isa_detect()), ',', .width = 2, .fields = 2};
    dialect_finish(&dialect);
    for (int64_t chunk = 1; chunk <= file.size; chunk++) {
        for (int64_t window = 1; window <= 24; window++) {
            Job job = test_job(window % 8 ? 1 : 3);
            RowIndex index = {.file = &file, .dialect = &dialect};
            IndexSizes sizes = {chunk, window, window % 7};
            assert_ok(index_build(&index, (Mark){.line = 1}, sizes, &job, &error));
            assert_int_equal(index_rows(&index), COUNT_OF(lines));
            RowCursor cursor = {.index = &index};
            for (int row = COUNT_OF(lines) - 1; row >= 0; row--) {
                Record record = {0};
                assert_ok(row_cursor_seek(&cursor, row, row + 1, &error) &&
                          row_cursor_next(&cursor, &record, &error));
                assert_int_equal(record.line, lines[row]);
            }
            buffer_free(&cursor.text);
            buffer_free(&index.marks);
        }
    }
    text_file_close(&file);
}

/* Under the address sanitizer, this also shows that no byte beyond the text is read. */
TEST(rows_may_lack_most_of_the_header) {
    Buffer text = {0};
    text_put(&text, "x,y,z");
    for (int j = 0; j < 3000; j++)
        text_format(&text, ",c%d", j);
    text_put(&text, "\n1.5,2,3\n2.5,4,1\n3.5,1,2\n4.5,3,5\n5.5,2,2\n");
    buffer_append(&text, "", 1);
    CsvReading reading = csv_text_read(text.data, NULL);
    assert_int_equal(reading.rows, 5);
    assert_contains(reading.table, "5.5,2,2");
    buffer_free(&text);
}

/* ---- Faults that only the full pass meets ---- */

static bool ignore_block(void *context, int worker, Block *block, Error *error) {
    (void)context, (void)worker, (void)block, (void)error;
    return true;
}

static void assert_pass_fails(Source *source, const char *message) {
    Job job = test_job(2);
    Error error = {0};
    assert_false(pass_run(&job, (View){source, NULL}, &(Pass){"", .visit = ignore_block}, &error));
    assert_contains(error.message, message);
    source->close(source);
}

static Buffer long_text(const char *odd_line) {
    Buffer text = {0};
    text_put(&text, "x,y,state\n");
    for (int i = 0; i < 30000; i++)
        text_put(&text, i == 20020 ? odd_line : "1.5,2,run\n");
    return text;
}

TEST(a_fault_deep_in_the_file_names_its_line) {
    static const char *const faults[][2] = {
        {"1,2,gr\xFCn\n", "line 20022: the text is not UTF-8"},
        {"1,\xB0,run\n", "line 20022: the text is not UTF-8"},
        {"u,v,mode\n", "line 20022: a second header has other columns"},
        {"y,x,state\n", "line 20022: a second header has other columns, or another order"}};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        Buffer text = long_text(faults[i][0]);
        assert_pass_fails(open_text(&text, NULL, isa_detect()), faults[i][1]);
        buffer_free(&text);
    }
}

TEST(a_file_that_changes_under_the_reader_is_an_error) {
    Buffer text = long_text("");
    Options options = options_default();
    Job job = test_job(1);
    for (int refill = 0; refill < 2; refill++) {
        TextFile file = csv_text_file(text.data, text.size);
        Source *source = NULL;
        assert_ok(csv_open(file, &options, NULL, &job, &source, &error));
        assert_int_equal(ftruncate(file.descriptor, file.size / 2), 0);
        assert_int_equal(refill ? ftruncate(file.descriptor, file.size) : 0, 0);
        assert_pass_fails(source, refill ? "changed while" : "t.csv");
    }
    buffer_free(&text);
}

TEST(categories_without_end_are_refused) {
    Buffer text = {0};
    text_put(&text, "x,id\n");
    for (int i = 0; i <= 100000; i++)
        text_format(&text, "1,part%d\n", i);
    Schema like = {&(Column){.name = "id", .kind = KIND_CATEGORY}, 1, .time = NONE};
    assert_pass_fails(open_text(&text, &like, isa_detect()), "limit of 100000 categories");
    buffer_free(&text);
}

/* ---- Streams ---- */

typedef struct {
    int writer;
    Stream *stream;
    Block block;
    ReadNotes notes;
    Arena arena;
} Pipe;

static void send_text(const Pipe *pipe, const char *text) {
    assert_int_equal(write(pipe->writer, text, strlen(text)), strlen(text));
}

/* The pipe stays open, so a reader that waited for more than it needs would never return. */
static Pipe open_pipe(const char *first, bool expect) {
    static Column columns[] = {{.name = "time", .kind = KIND_TIME},
                               {.name = "x", .kind = KIND_NUMBER},
                               {.name = "recipe", .kind = KIND_CATEGORY}};
    Schema like = {columns, COUNT_OF(columns), .time = 0};
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Pipe made = {.writer = ends[1]};
    send_text(&made, first);
    static Job job;
    job = test_job(1);
    Options options = options_default();
    ByteStream *bytes = NULL;
    assert_ok(
        byte_stream_open(arena_format(&made.arena, "/dev/fd/%d", ends[0]), &job, &bytes, &error));
    close(ends[0]);
    if (!expect)
        close(made.writer);
    assert_ok(csv_open_stream(bytes, &options, expect ? &like : NULL, &job, &made.stream, &error));
    block_init(&made.block, made.stream->schema.width, 2, &made.arena);
    notes_init(&made.notes, made.stream->schema.width, &made.arena);
    return made;
}

static void assert_next(Pipe *pipe, int count, int64_t row, double x) {
    assert_ok(pipe->stream->next(pipe->stream, &pipe->block, &pipe->notes, &error));
    assert_int_equal(pipe->block.count, count);
    if (!count)
        return;
    double cell = block_column(&pipe->block, 1)[count - 1];
    assert_int_equal(pipe->block.row[count - 1], row);
    assert_true(isnan(x) ? isnan(cell) : cell == x);
}

static void close_pipe(Pipe *pipe) {
    pipe->stream->close(pipe->stream);
    arena_free(&pipe->arena);
}

TEST(a_stream_gives_each_row_when_its_line_is_complete) {
    Pipe pipe = open_pipe("Log\r\ntime;x;recipe\r\n;bar;\r\n2026-01-05 00:00:00;Shut;7\r", true);
    assert_string_equal(pipe.stream->schema.columns[1].unit, "bar");
    assert_int_equal(pipe.stream->schema.columns[2].kind, KIND_CATEGORY);
    assert_next(&pipe, 1, 0, NAN);
    send_text(&pipe, "\n2026-01-05 00:00:01;2,5;7\r\n2026-01-05 00:00:02;3");
    assert_next(&pipe, 1, 1, 2.5);
    send_text(&pipe, "4,125;5\" pipe\r\n");
    assert_next(&pipe, 1, 2, 34.125);
    send_text(&pipe, "bad\r\nworse\r\ntime;x;recipe\r\n;5;\"a\r\nb\"\r\n;6;\"cu");
    assert_next(&pipe, 0, 0, 0); /* rejections are told at once */
    assert_false(pipe.stream->ended);
    assert_next(&pipe, 1, 5, 5);
    close(pipe.writer);
    assert_next(&pipe, 0, 0, 0);
    assert_true(pipe.stream->ended);
    assert_contains(pipe.notes.rejections[0], "line 7: 1 field");
    assert_contains(pipe.notes.rejections[2], "line 12: the file ends in the middle");
    close_pipe(&pipe);
}

TEST(a_stream_that_starts_below_the_header_takes_the_expected_names) {
    Pipe pipe = open_pipe("2026-01-05 00:00:00,1.5,A\n", true);
    assert_string_equal(pipe.stream->schema.columns[1].name, "x");
    assert_next(&pipe, 1, 0, 1.5);
    close(pipe.writer);
    close_pipe(&pipe);
}

TEST(a_short_stream_needs_no_hint) {
    Pipe pipe = open_pipe("a,b\n1,2\n3,4\n5,6", false);
    assert_next(&pipe, 2, 1, 4);
    assert_next(&pipe, 1, 2, 6);
    assert_next(&pipe, 0, 0, 0);
    close_pipe(&pipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_dialect_reads_back_as_written_on_every_instruction_set),
        cmocka_unit_test(any_rows_and_columns_can_be_read_in_any_order),
        cmocka_unit_test(the_index_is_the_same_wherever_its_chunks_and_windows_end),
        cmocka_unit_test(rows_may_lack_most_of_the_header),
        cmocka_unit_test(a_fault_deep_in_the_file_names_its_line),
        cmocka_unit_test(a_file_that_changes_under_the_reader_is_an_error),
        cmocka_unit_test(categories_without_end_are_refused),
        cmocka_unit_test(a_stream_gives_each_row_when_its_line_is_complete),
        cmocka_unit_test(a_stream_that_starts_below_the_header_takes_the_expected_names),
        cmocka_unit_test(a_short_stream_needs_no_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
