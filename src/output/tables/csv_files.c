/* The tables that are also CSV files. They may be long, so they are written in pieces. */
#include "output/batches.h"
#include "output/tables/tables.h"
#include "output/tables/writers.h"

enum { PIECE_ROWS = 1024 };

typedef struct {
    const Table *table;
    const char *const *names;
    const Sink *sink;
    Arena arena;
    Frame piece;
    Buffer text;
} CsvFile;

static void begin_piece(CsvFile *file, const Findings *findings) {
    Speaker speaker = speaker_for(findings, &file->arena);
    file->piece = frame_make(file->table->fields, &speaker);
}

static void begin_file(CsvFile *file, const Findings *findings) {
    frame_write_header(file->names, &file->text);
    begin_piece(file, findings);
}

static bool end_piece(CsvFile *file, bool ok, Error *error) {
    frame_write_lines(&file->piece, file->names, &file->text);
    frame_free(&file->piece);
    arena_free(&file->arena);
    return ok && sink_drain(file->sink, &file->text, error);
}

static bool end_row(CsvFile *file, Error *error) {
    if (file->piece.rows < PIECE_ROWS)
        return true;
    bool ok = end_piece(file, true, error);
    begin_piece(file, file->piece.speaker.findings);
    return ok;
}

static bool end_file(CsvFile *file, bool ok, Error *error) {
    ok = end_piece(file, ok, error);
    buffer_free(&file->text);
    return ok;
}

static bool write_event(void *context, const ListedEvent *listed, Error *error) {
    CsvFile *file = context;
    add_event(&file->piece, listed);
    return end_row(file, error);
}

bool output_events(const Subject *subject, const Sink *sink, Error *error) {
    CsvFile file = {.table = &EVENT_TABLE, .names = EVENT_CSV, .sink = sink};
    begin_file(&file, subject->findings);
    return end_file(&file, event_list_visit(subject->findings, write_event, &file, error), error);
}

bool output_batches(const Subject *subject, const Sink *sink, Error *error) {
    const BatchFindings *found = subject->findings->batches;
    if (!found)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--batches needs --batch, or a model that was fitted with it");
    CsvFile file = {.table = &BATCH_TABLE, .names = BATCH_CSV, .sink = sink};
    begin_file(&file, subject->findings);
    bool ok = true;
    for (int64_t i = 0; ok && i < batch_count(&found->table); i++) {
        add_batch_at(&file.piece, i);
        ok = end_row(&file, error);
    }
    return end_file(&file, ok, error);
}

void output_batch_header(Buffer *text) {
    frame_write_header(BATCH_CSV, text);
}

void output_batch_line(const Speaker *speaker, const BatchPlan *plan, const Batch *batch,
                       const BatchVerdict *verdict, Buffer *text) {
    Frame frame = frame_make(BATCH_TABLE.fields, speaker);
    add_batch(&frame, plan, batch, verdict, NONE);
    frame_write_lines(&frame, BATCH_CSV, text);
    frame_free(&frame);
}
