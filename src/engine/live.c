#include "engine/live.h"

#include <math.h>
#include <stdlib.h>

#include "engine/analysis.h"

struct Live {
    Analysis analysis; /* as much of one as examining a row needs */
    Source source;     /* the stream's name and schema */
    Stream *stream;
    Expression where;
    Examiner examiner;
    History *history;
    Alarms *alarms;
    Buffer changes; /* Alarm, for one arrival */
    Block block;
    bool *chosen;
    bool *had_text; /* by column */
    RowScore *scores;
    Verdict *verdicts;
    Arena passing; /* for one arrival */
};

static bool choose_live_columns(const Options *options, const SavedModel *saved, Live *live,
                                Error *error) {
    const Schema *schema = &live->source.schema;
    Analysis *analysis = &live->analysis;
    analysis->saved = saved;
    analysis->findings.source = analysis->view.source = &live->source;
    if (!choose_columns(options, analysis, error) || !adopt_model(options, analysis, error) ||
        !set_fences(analysis, error))
        return false;
    live->where = (Expression){schema, options->date_order, &analysis->arena, NULL};
    for (int i = 0; i < options->where.count; i++)
        if (!expression_parse(&live->where, options->where.items[i], "--where", error))
            return false;
    /* An unread column of names cannot fill a dictionary, however long the stream lasts. */
    bool *wanted = NEW(&analysis->arena, bool, schema->width);
    if (!wanted)
        return FAIL_MEMORY(error);
    for (int j = 0; j < schema->width; j++)
        wanted[j] = j == schema->time || model_needs(analysis->model, j);
    expression_mark_columns(&live->where, wanted);
    return live->stream->want(live->stream, wanted) || FAIL_MEMORY(error);
}

static bool prepare(const Job *job, Live *live) {
    Analysis *analysis = &live->analysis;
    Arena *arena = &analysis->arena;
    int width = live->source.schema.width, rows = block_rows_for(width);
    analysis->findings.limit = model_limit(analysis->model, 0);
    live->alarms = alarms_new(&live->source.schema, analysis->fences, analysis->limits,
                              analysis->findings.limit.score, arena);
    block_init(&live->block, width, rows, arena);
    live->block.time_text = NEW(arena, TimeText, rows);
    live->chosen = NEW(arena, bool, rows);
    live->had_text = NEW(arena, bool, width);
    live->scores = NEW(arena, RowScore, rows);
    live->verdicts = NEW(arena, Verdict, rows);
    live->history = history_new(analysis->model, job->isa);
    return examiner_init(&live->examiner, analysis, job->isa, arena) && live->history &&
           !arena->failed;
}

bool live_begin(const Job *job, const Options *options, Stream *stream, const SavedModel *saved,
                Live **result, Error *error) {
    Live *live = calloc(1, sizeof *live);
    if (!live)
        return FAIL_MEMORY(error);
    live->stream = stream;
    live->source = (Source){.name = stream->name, .schema = stream->schema};
    bool ok = choose_live_columns(options, saved, live, error) &&
              (prepare(job, live) || FAIL_MEMORY(error)) &&
              state_restore(&live->analysis, live->history, live->alarms, error);
    if (ok)
        *result = live;
    else
        live_free(live);
    return ok;
}

void live_free(Live *live) {
    if (!live)
        return;
    examiner_free(&live->examiner);
    history_free(live->history);
    buffer_free(&live->changes);
    model_free(live->analysis.model);
    arena_free(&live->analysis.arena);
    arena_free(&live->passing);
    free(live);
}

const Findings *live_findings(const Live *live) {
    return &live->analysis.findings;
}

static Verdict judge_row(Live *live, int i) {
    Analysis *analysis = &live->analysis;
    const Block *block = &live->block;
    int time = live->source.schema.time;
    Outlier row = {.row = block->row[i],
                   .time = time == NONE ? NAN : block_column(block, time)[i],
                   .score = live->scores[i]};
    if (model_flags(analysis->model, &analysis->findings.limit, row.score))
        row.level = LEVEL_SYSTEM;
    for (int j = 0; j < block->width; j++)
        row.level |= is_odd_cell(analysis, block, i, j) ? LEVEL_ATTRIBUTE : 0;
    if (row.level != LEVEL_NONE)
        row.blame = examine_at_level(&live->examiner, block, i, row.score, row.level);
    alarms_step(live->alarms, block, i, row.level != LEVEL_NONE ? &row : NULL, &live->changes);
    analysis->findings.rows++;
    analysis->findings.outliers += row.level != LEVEL_NONE;
    return verdict_on(analysis, &row, time == NONE ? "" : block->time_text[i].text);
}

static void judge_block(Live *live) {
    Block *block = &live->block;
    for (int j = 0; j < block->width; j++)
        if (live->analysis.fences[j].watched)
            codes_blank(&live->analysis.fences[j].codes, block_column(block, j), block->count);
    scorer_score(live->examiner.scorer, block, live->scores);
    history_weigh(live->history, live->examiner.scorer, live->scores);
    for (int i = 0; i < block->count; i++)
        live->verdicts[i] = judge_row(live, i);
}

/* Once for each column, since a live run has no summary to say it in. */
static void warn_of_text(Live *live, const ReadNotes *notes, TextList *list) {
    for (int j = 0; j < notes->width; j++) {
        if (notes->status[j].count == 0 || live->had_text[j] || !live->analysis.fences[j].watched)
            continue;
        live->had_text[j] = true;
        list->items[list->count++] =
            arena_format(&live->passing, "%s reads '%s'; such text counts as a missing reading",
                         live->source.schema.columns[j].name, notes->status[j].kinds[0].text);
    }
}

bool live_next(Live *live, Arrival *arrival, Error *error) {
    ReadNotes notes;
    arena_free(&live->passing);
    live->changes.size = 0;
    const char **warnings = NEW(&live->passing, const char *, NOTED_REJECTIONS + live->block.width);
    if (!warnings || !notes_init(&notes, live->block.width, &live->passing))
        return FAIL_MEMORY(error);
    if (!live->stream->next(live->stream, &live->block, &notes, error))
        return false;
    if (live->where.clauses)
        expression_filter(&live->where, &live->block, live->chosen);
    if (live->block.count > 0)
        judge_block(live);
    *arrival = (Arrival){live->verdicts,
                         live->block.count,
                         {warnings, 0},
                         live->changes.data,
                         (int)BUFFER_COUNT(&live->changes, Alarm)};
    warn_of_rejections(&notes, &arrival->warnings, &live->passing);
    warn_of_text(live, &notes, &arrival->warnings);
    return (!live->passing.failed && !live->changes.failed) || FAIL_MEMORY(error);
}

bool live_write_state(Live *live, Buffer *text) {
    return state_write(&live->analysis, live->history, live->alarms, text);
}
