#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "base/text.h"
#include "input/input.h"
#include "support/inputs.h"
#include "support/testing.h"

static const char SMALL[] = "a,b\n1,2\n3,4\n";

static const char *read_file(const char *path) {
    return input_dump_files(&path, 1, NULL);
}

static const char *read_bytes(const void *bytes, size_t size) {
    return read_file(input_file("bytes", bytes, size));
}

/* Longer than any buffer on the way. */
static Buffer long_log(void) {
    Buffer text = {0};
    Random random = {1};
    text_put(&text, "a,b\n");
    for (int i = 0; i < 60000; i++)
        text_format(&text, "%d,%d\n", i, random_below(&random, 99999));
    return text;
}

static void add_gzip(Buffer *packed, const char *text, size_t size) {
    z_stream zlib = {.next_in = (Bytef *)text, .avail_in = (uInt)size};
    assert_int_equal(deflateInit2(&zlib, 1, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, size);
    zlib.next_out = buffer_extend(packed, zlib.avail_out);
    assert_int_equal(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    packed->size -= zlib.avail_out;
    deflateEnd(&zlib);
}

static void add_zstd(Buffer *packed, const char *text, size_t size) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(size);
    size_t used = ZSTD_compress2(context, buffer_extend(packed, room), room, text, size);
    packed->size -= room - used;
    ZSTD_freeCCtx(context);
}

static void (*const packers[])(Buffer *, const char *, size_t) = {add_gzip, add_zstd};

TEST(unpacked_text_is_written_in_order) {
    Buffer text = long_log(), packed = {0}, whole = {0};
    for (int i = 0; i < 6; i++) {
        add_gzip(&packed, text.data, text.size);
        buffer_append(&whole, text.data, text.size);
    }
    const char *plain = read_bytes(whole.data, whole.size);
    assert_string_equal(read_bytes(packed.data, packed.size), plain);
    buffer_free(&text);
    buffer_free(&packed);
    buffer_free(&whole);
}

TEST(packed_files_of_several_members_read_as_plain) {
    Buffer text = long_log();
    const char *plain = read_bytes(text.data, text.size);
    for (int k = 0; k < COUNT_OF(packers); k++) {
        Buffer packed = {0};
        packers[k](&packed, text.data, 1001);
        packers[k](&packed, (char *)text.data + 1001, text.size - 1001);
        assert_string_equal(read_bytes(packed.data, packed.size), plain);
        buffer_free(&packed);
    }
    buffer_free(&text);
}

TEST(damage_is_an_error_and_never_other_data) {
    for (int k = 0; k < COUNT_OF(packers); k++) {
        Buffer packed = {0};
        packers[k](&packed, SMALL, strlen(SMALL));
        for (size_t at = 4; at < packed.size; at++) {
            assert_contains(read_bytes(packed.data, at), "cut off");
            ((char *)packed.data)[at] ^= 0x10;
            const char *read = read_bytes(packed.data, packed.size);
            assert_true(strcmp(read, SMALL) == 0 || strncmp(read, "error", 5) == 0);
            ((char *)packed.data)[at] ^= 0x10;
        }
        text_put(&packed, "5,6\n7,8\n");
        assert_contains(read_bytes(packed.data, packed.size), "damaged");
        buffer_free(&packed);
    }
}

typedef struct {
    int ends[2];
    Buffer bytes;
    char path[32];
} Pipe;

static void open_pipe(Pipe *line) {
    assert_int_equal(pipe(line->ends), 0);
    snprintf(line->path, sizeof line->path, "/dev/fd/%d", line->ends[0]);
}

static void *fill_pipe(void *argument) {
    const Pipe *line = argument;
    bool ok = write(line->ends[1], line->bytes.data, line->bytes.size) > 0;
    close(line->ends[1]);
    return ok ? argument : NULL;
}

TEST(a_pipe_reads_as_a_file) {
    Buffer text = long_log();
    Pipe line = {0};
    add_gzip(&line.bytes, text.data, text.size);
    open_pipe(&line);
    pthread_t writer;
    pthread_create(&writer, NULL, fill_pipe, &line);
    assert_string_equal(read_file(line.path), read_bytes(text.data, text.size));
    pthread_join(writer, NULL);
    close(line.ends[0]);
    buffer_free(&line.bytes);
    buffer_free(&text);
}

static int cancel_on_second_call(void *calls, const char *stage, double done) {
    (void)stage, (void)done;
    return ++*(int *)calls > 1;
}

TEST(the_wait_for_a_pipe_can_be_cancelled) {
    Pipe line = {0};
    open_pipe(&line);
    int calls = 0;
    Job job = {.threads = 1, .progress = cancel_on_second_call, .progress_user = &calls};
    Options options = options_default();
    Source *source = NULL;
    Error error;
    assert_false(
        input_open_files(&(const char *){line.path}, 1, &options, NULL, &job, &source, &error));
    assert_int_equal(error.status, ASTRAY_CANCELLED);
    close(line.ends[0]);
    close(line.ends[1]);
}

TEST(encodings_are_named_and_never_guessed) {
    static const char utf16[] = "\xFF\xFE\xB5\0,\0x\0\n\0"
                                "1\0,\0"
                                "2\0\n\0";
    const char *path = input_file("utf16", utf16, sizeof utf16 - 1);
    Options options = options_default();
    assert_contains(read_file(path), "--encoding utf-16");
    options.encoding = "utf-16";
    assert_string_equal(input_dump_files(&path, 1, &options), "µ,x\n1,2\n");
    options.encoding = "ascii";
    assert_contains(input_dump_files(&path, 1, &options), "not in the given --encoding");
    options.encoding = "klingon";
    assert_contains(input_dump_files(&path, 1, &options), "'klingon' is unknown");
}

TEST(other_formats_say_how_to_come_in) {
    assert_contains(read_bytes("PAR1\x15\x04\x15\x10", 8), "Parquet");
    assert_contains(read_bytes("\xFF\xFF\0\0\7\0\0\0", 8), "JMP");
    assert_contains(read_bytes("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", 8), ".xlsx");
    assert_contains(read_bytes("\177ELF\2\1\1\0", 8), "not a text table");
    assert_string_equal(read_file(input_text_file("p", "PAR1,PAR2\n1,2\n")), "PAR1,PAR2\n1,2\n");
    assert_contains(read_file("/"), "is a folder");
    assert_contains(read_file("/no/such/file"), "cannot open");
}

static const char *read_pair(const char *first, const char *second) {
    const char *paths[] = {input_text_file("first", first), input_text_file("second", second)};
    return input_dump_files(paths, 2, NULL);
}

TEST(files_are_matched_by_name) {
    assert_string_equal(read_pair("x,state,y\n1,RUN,2\n3,IDLE,4\n", "z;state;x\n5,5;IDLE;6\n"),
                        "x,state,y,z\n1,RUN,2,\n3,IDLE,4,\n6,IDLE,,5.5\n");
    assert_string_equal(read_pair("", SMALL), SMALL);
    assert_string_equal(read_pair("a,b\n", SMALL), SMALL);
    assert_contains(read_pair(SMALL, "c,d\n1,2\n"), "no column in common");
}

TEST(files_agree_on_kinds_date_order_and_zone) {
    assert_string_equal(read_pair("x,lot\n1,\n2,\n3,\n", "x,lot\n4,A\n"),
                        "x,lot\n1,\n2,\n3,\n4,A\n");
    assert_string_equal(read_pair("x,lot\n1,7\n", "x,lot\n2,A\n3,B\n"), "x,lot\n1,7\n2,A\n3,B\n");
    assert_string_equal(read_pair("x,y\n1,Offline\n", "x,y\n2,5\n3,6\n"), "x,y\n1,\n2,5\n3,6\n");
    assert_string_equal(read_pair("t,x\n03/12/2026 10:00,1\n", "t,x\n03/13/2026 10:00,2\n"),
                        "t,x\n2026-03-12 10:00:00,1\n2026-03-13 10:00:00,2\n");
    assert_string_equal(
        read_pair("t,x\n2026-03-29T01:59+01:00,1\n", "t,x\n2026-03-29T03:00+02:00,2\n"),
        "t,x\n2026-03-29 01:59:00,1\n2026-03-29 02:00:00,2\n");
}

TEST(notes_follow_their_columns) {
    const char *paths[] = {input_text_file("first", SMALL),
                           input_text_file("second", "b,a\n1,2\n3,Bad\n5,6,7\n8,9\n")};
    Options options = options_default();
    Job job = test_job(1);
    Source *source = NULL;
    ReadNotes notes;
    assert_ok(input_open_files(paths, 2, &options, NULL, &job, &source, &error));
    input_dump(source, 1, &notes);
    assert_int_equal(notes.status[0].count, 1);
    assert_int_equal(notes.status[1].count, 0);
    assert_int_equal(notes.rejected_rows, 1);
    assert_contains(notes.rejections[0], "second, line 4");
    source->close(source);
}

TEST(more_files_than_descriptors) {
    enum { FILES = 200, ROWS = 100 };
    const char *paths[FILES];
    Buffer whole = {0};
    text_put(&whole, "n,lot\n");
    for (int k = 0; k < FILES; k++) {
        Buffer text = {0}, packed = {0};
        text_put(&text, "lot,n\n");
        for (int n = k * ROWS; n < (k + 1) * ROWS; n++) {
            text_format(&text, "L%d,%d\n", n / 30 % 70, n);
            text_format(&whole, "%d,L%d\n", n, n / 30 % 70);
        }
        add_gzip(&packed, text.data, text.size);
        char name[16];
        snprintf(name, sizeof name, "day%d", k);
        const Buffer *bytes = k % 2 ? &packed : &text;
        paths[k] = k ? input_file(name, bytes->data, bytes->size)
                     : input_file(name, whole.data, whole.size);
        buffer_free(&text);
        buffer_free(&packed);
    }
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){48, limit.rlim_max}), 0);
    const char *joined = input_dump_files(paths, FILES, NULL);
    setrlimit(RLIMIT_NOFILE, &limit);
    assert_string_equal(joined, read_bytes(whole.data, whole.size));
    buffer_free(&whole);
}

TEST(a_stream_gives_rows_before_its_pipe_ends) {
    Pipe line = {0};
    open_pipe(&line);
    assert_int_equal(write(line.ends[1], "\xB5,b\n1,2\n3,4\n", 12), 12);
    Column columns[] = {{.name = "µ", .unit = ""}, {.name = "b", .unit = ""}};
    Schema like = {columns, 2, .time = NONE};
    Options options = options_default();
    options.encoding = "latin1";
    Job job = test_job(1);
    Stream *stream = NULL;
    Arena arena = {0};
    Block block;
    assert_true(block_init(&block, 2, 64, &arena));
    assert_ok(input_open_stream(line.path, &options, &like, &job, &stream, &error));
    assert_string_equal(stream->schema.columns[0].name, "µ");
    assert_ok(stream->next(stream, &block, NULL, &error));
    assert_near(block_column(&block, 1)[0], 2, 0);
    stream->close(stream);
    arena_free(&arena);
    close(line.ends[0]);
    close(line.ends[1]);
}

TEST(zstd_may_open_with_any_skippable_frame) {
    for (int magic = 0x50; magic <= 0x5F; magic++) {
        Buffer packed = {0};
        buffer_append(&packed, (char[]){(char)magic, 0x2A, 0x4D, 0x18, 1, 0, 0, 0, 7}, 9);
        add_zstd(&packed, SMALL, strlen(SMALL));
        assert_string_equal(read_bytes(packed.data, packed.size), SMALL);
        buffer_free(&packed);
    }
}

TEST(files_agree_on_a_unit) {
    const char *paths[] = {input_text_file("a.csv", "x,p\n1,950 W\n2,960 W\n"),
                           input_text_file("b.csv", "x,p\n3,1.5 kW\n4,2 kW\n")};
    assert_string_equal(input_dump_files(paths, 2, NULL), "x,p\n1,950\n2,960\n3,1500\n4,2000\n");
}

/* The time column of a table whose clock restarts at the given rows, in one file or cut in two. */
static int time_column_of(int period, int restarts, bool cut) {
    enum { ROWS = 600 };
    Buffer texts[2] = {0};
    for (int i = 0; i < ROWS; i++) {
        Buffer *text = &texts[cut && i >= ROWS / 2];
        text_format(text, "%s%d,%d\n", text->size ? "" : "x,ClockTime\n", i * 7 % 13,
                    i - MIN(i / period, restarts) * period);
    }
    const char *paths[] = {input_file("a.csv", texts[0].data, texts[0].size),
                           cut ? input_file("b.csv", texts[1].data, texts[1].size) : NULL};
    Options options = options_default();
    Job job = test_job(1);
    Source *source = NULL;
    assert_ok(input_open_files(paths, 1 + cut, &options, NULL, &job, &source, &error));
    int time = source->schema.time;
    source->close(source);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return time;
}

TEST(a_table_cut_in_two_has_the_same_time_column) {
    for (int cut = 0; cut < 2; cut++) {
        assert_int_equal(time_column_of(20, 10, cut), NONE);
        assert_int_equal(time_column_of(110, 4, cut), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unpacked_text_is_written_in_order),
        cmocka_unit_test(packed_files_of_several_members_read_as_plain),
        cmocka_unit_test(damage_is_an_error_and_never_other_data),
        cmocka_unit_test(a_pipe_reads_as_a_file),
        cmocka_unit_test(the_wait_for_a_pipe_can_be_cancelled),
        cmocka_unit_test(encodings_are_named_and_never_guessed),
        cmocka_unit_test(other_formats_say_how_to_come_in),
        cmocka_unit_test(files_are_matched_by_name),
        cmocka_unit_test(files_agree_on_kinds_date_order_and_zone),
        cmocka_unit_test(notes_follow_their_columns),
        cmocka_unit_test(more_files_than_descriptors),
        cmocka_unit_test(a_stream_gives_rows_before_its_pipe_ends),
        cmocka_unit_test(zstd_may_open_with_any_skippable_frame),
        cmocka_unit_test(files_agree_on_a_unit),
        cmocka_unit_test(a_table_cut_in_two_has_the_same_time_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
