/* A verdict for each row, from what the passes kept. Only the time column is read again. */
#include <math.h>

#include "engine/analysis.h"

typedef struct {
    RowScore *scores; /* for the rows that a block spans */
    Outlier *outliers;
    Verdict *verdicts;
    int64_t *rows; /* stands in for a block if there is no time to read */
} Clerk;

typedef struct {
    const Analysis *analysis;
    const VerdictSink *sink;
    View view;
    int block_rows, batch_rows;
    Clerk *clerks;
} Delivery;

Verdict verdict_on(const Analysis *analysis, const Outlier *row, const char *time_text) {
    return (Verdict){.row = row->row,
                     .time = row->time,
                     .time_text = time_text,
                     .score = row->score,
                     .log_p = model_log_p(analysis->model, row->score),
                     .level = row->level,
                     .cause = outlier_cause(row)};
}

bool read_outliers(const Analysis *analysis, const Block *block, Outlier *outliers, int *count,
                   Error *error) {
    *count = 0;
    for (int i = 0; i < block->count; i++)
        *count += bitmap_has(&analysis->flagged, block->row[i]);
    int64_t first = 0;
    return *count == 0 || (outliers_find(&analysis->outliers, block->row[0], &first, error) &&
                           spool_read(&analysis->outliers, first, *count, outliers, error));
}

static bool visit(void *context, int worker, Block *block, Error *error) {
    const Delivery *delivery = context;
    const Analysis *analysis = delivery->analysis;
    const Clerk *clerk = &delivery->clerks[worker];
    int64_t first = block->row[0], span = block->row[block->count - 1] - first + 1;
    int flagged = 0;
    if (!spool_read(&analysis->scores, first, span, clerk->scores, error) ||
        !read_outliers(analysis, block, clerk->outliers, &flagged, error))
        return false;

    int time = analysis->view.source->schema.time, count = 0;
    const Outlier *next_outlier = clerk->outliers;
    Outlier ordinary = {0};
    for (int i = 0; i < block->count; i++) {
        ordinary.row = block->row[i];
        ordinary.time = time == NONE ? NAN : block_column(block, time)[i];
        ordinary.score = clerk->scores[ordinary.row - first];
        const Outlier *row =
            bitmap_has(&analysis->flagged, ordinary.row) ? next_outlier++ : &ordinary;
        if (!isnan(row->score.score))
            clerk->verdicts[count++] =
                verdict_on(analysis, row, time == NONE ? "" : block->time_text[i].text);
    }
    return delivery->sink->take(delivery->sink->context, worker, clerk->verdicts, count, error);
}

static bool flush_task(void *context, int worker, int64_t batch, Error *error) {
    (void)batch;
    const VerdictSink *sink = ((const Delivery *)context)->sink;
    return sink->flush(sink->context, worker, error);
}

static bool flush_batch(void *context, int worker, RowRange batch, Error *error) {
    return flush_task(context, worker, batch.first, error);
}

/* Visits a batch as blocks that hold row numbers and no cells. */
static bool visit_unread(void *context, int worker, int64_t batch, Error *error) {
    const Delivery *delivery = context;
    const Bitmap *rows = delivery->view.rows;
    int64_t end = MIN((batch + 1) * delivery->batch_rows, delivery->view.source->rows);
    Block block = {.row = delivery->clerks[worker].rows};
    for (int64_t row = batch * delivery->batch_rows; row < end;) {
        for (block.count = 0; row < end && block.count < delivery->block_rows; row++)
            if (!rows || bitmap_has(rows, row))
                block.row[block.count++] = row;
        if (block.count > 0 && !visit(context, worker, &block, error))
            return false;
    }
    return true;
}

static bool deliver(const Job *job, Delivery *delivery, bool *wanted, Error *error) {
    const char *stage = "Writing rows";
    const Source *source = delivery->view.source;
    if (source->schema.time == NONE) {
        Tasks tasks = {stage, CEIL_DIV(source->rows, delivery->batch_rows), delivery, visit_unread,
                       flush_task};
        return job_run(job, &tasks, error);
    }
    wanted[source->schema.time] = true;
    Pass pass = {.stage = stage,
                 .wanted = wanted,
                 .time_text = true,
                 .context = delivery,
                 .visit = visit,
                 .commit = flush_batch};
    return pass_run(job, delivery->view, &pass, error);
}

bool analysis_verdicts(const Job *job, const Analysis *analysis, bool all_rows,
                       const VerdictSink *sink, Error *error) {
    if (!analysis->model)
        return FAIL(error, ASTRAY_BAD_USAGE, "rows have no verdicts unless they are scanned");
    const Source *source = analysis->view.source;
    int width = source->schema.width;
    Arena scratch = {0};
    Delivery delivery = {.analysis = analysis,
                         .sink = sink,
                         .view = all_rows ? analysis->view : (View){source, &analysis->flagged},
                         .block_rows = block_rows_for(width),
                         .batch_rows = pass_batch_rows(width),
                         .clerks = NEW(&scratch, Clerk, job->threads)};
    for (int i = 0; delivery.clerks && i < job->threads; i++)
        delivery.clerks[i] = (Clerk){NEW(&scratch, RowScore, delivery.batch_rows),
                                     NEW(&scratch, Outlier, delivery.block_rows),
                                     NEW(&scratch, Verdict, delivery.block_rows),
                                     NEW(&scratch, int64_t, delivery.block_rows)};
    bool *wanted = NEW(&scratch, bool, width);
    bool ok = scratch.failed ? FAIL_MEMORY(error) : deliver(job, &delivery, wanted, error);
    arena_free(&scratch);
    return ok;
}
