/* The table with one row for each batch, and the means of filling it during a pass. */
#pragma once

#include "base/spool.h"
#include "batch/cutter.h"

typedef struct {
    BatchPlan plan;
    Buffer batches;  /* Batch, in order */
    Spool summaries; /* summary_size(&plan) doubles for each */
} BatchTable;

static inline int64_t batch_count(const BatchTable *table) {
    return table->summaries.count;
}

static inline const Batch *batch_at(const BatchTable *table, int64_t index) {
    return (const Batch *)table->batches.data + index;
}

/* The place of the last batch that starts by this row. */
int64_t batch_of_row(const BatchTable *table, int64_t row);

/* Several threads may read at once. feature_index says where a feature is in `summary`. */
static inline bool batch_read(const BatchTable *table, int64_t index, double *summary,
                              Error *error) {
    return spool_read(&table->summaries, index, 1, summary, error);
}

void batch_table_free(BatchTable *table);

/* Rides on a pass, to fill a table that has its plan. */
typedef struct BatchRecorder BatchRecorder;

/* It lives in the arena. NULL if memory runs out. */
BatchRecorder *batch_recorder_new(const Job *job, BatchTable *table, Arena *arena);
Cutter *batch_recorder_cutter(const BatchRecorder *recorder);
void batch_recorder_visit(BatchRecorder *recorder, int worker, const Block *block);
bool batch_recorder_commit(BatchRecorder *recorder, int worker, Error *error);
bool batch_recorder_finish(BatchRecorder *recorder, Error *error);
