/* Any bytes are a table or an error; the same table on every instruction set and in runs of any
 * length; and they do a stream no harm. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/csv_text.h"
#include "support/testing.h"

static uint64_t mix(uint64_t digest, double value) {
    uint64_t bits = 0;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return (digest ^ bits) * 0x100000001B3 + 1;
}

/* A digest of the rows, their numbers and the rejections; 0 for an error. */
static uint64_t digest_rows(const Source *source, int run, Arena *arena) {
    Block block;
    ReadNotes notes;
    Reader *reader = NULL;
    Error error;
    if (!block_init(&block, source->schema.width, run, arena) ||
        !notes_init(&notes, block.width, arena) ||
        !source->open_reader(source, NULL, &reader, &error))
        abort();
    block.time_text = NEW(arena, TimeText, run);
    uint64_t digest = 1;
    int64_t rows = 0;
    bool ok = true;
    for (int64_t first = 0; ok && first < source->rows; first += run) {
        block.count = 0;
        ok = reader->read(reader, first, (int)MIN(run, source->rows - first), &block, &notes,
                          &error);
        for (int i = 0; ok && i < block.count; i++, rows++) {
            digest = mix(digest, (double)block.row[i]);
            for (int j = 0; j < block.width; j++)
                digest = mix(digest, block_column(&block, j)[i]);
        }
    }
    reader->close(reader);
    /* The index and the parser must agree on what is a row. */
    if (ok ? rows + notes.rejected_rows != source->rows
           : strstr(error.message, "changed while") != NULL)
        abort();
    return ok ? digest : 0;
}

static uint64_t digest_file(TextFile file, const Options *options, Isa isa) {
    Job job = test_job(1);
    job.isa = isa;
    Source *source = NULL;
    Error error;
    if (!csv_open(file, options, NULL, &job, &source, &error))
        return 0;
    Arena arena = {0};
    uint64_t digest = digest_rows(source, 1 + 40 * (int)isa, &arena);
    arena_free(&arena);
    source->close(source);
    return digest;
}

static void drain_stream(TextFile file, const Options *options) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file.descriptor);
    Job job = test_job(1);
    ByteStream *bytes = NULL;
    Stream *stream = NULL;
    Error error;
    if (!byte_stream_open(path, &job, &bytes, &error))
        abort();
    if (!csv_open_stream(bytes, options, NULL, &job, &stream, &error))
        return;
    Arena arena = {0};
    Block block;
    block_init(&block, stream->schema.width, 16, &arena);
    while (stream->next(stream, &block, NULL, &error) && block.count) {
    }
    arena_free(&arena);
    stream->close(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Options options = options_default();
    options.skip = size % 8 == 1 ? 1 : NONE;
    options.decimal = size % 8 == 2 ? ',' : 0;
    options.delimiter = size % 8 == 3 ? ' ' : 0;
    TextFile file = csv_text_file(data, size);
    file.borrowed = true;
    uint64_t digest = digest_file(file, &options, ISA_PORTABLE);
    for (Isa isa = ISA_AVX2; isa <= isa_detect(); isa++)
        if (digest_file(file, &options, isa) != digest)
            abort();
    drain_stream(file, &options);
    file.borrowed = false;
    text_file_close(&file);
    return 0;
}
