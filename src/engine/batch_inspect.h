/* One batch in full, and its chart. */
#pragma once

#include "engine/engine.h"

/* `name` is the user's text. Of batches that share it, the most unusual is taken. */
bool analysis_explain_batch(const Analysis *analysis, const char *name, Explanation *explanation,
                            Arena *arena, Error *error);

enum { POINTS_PER_PHASE = 24, MOST_TRACE_POINTS = POINTS_PER_PHASE * MOST_PHASES };

/* A batch's course in one sensor, and the range of the ordinary batches that are most like it.
 * Those are stretched to its own phases. */
typedef struct {
    int column;
    int count;
    int phases[MOST_TRACE_POINTS];
    double places[MOST_TRACE_POINTS]; /* in rows from its start, ascending */
    double values[MOST_TRACE_POINTS], lows[MOST_TRACE_POINTS], highs[MOST_TRACE_POINTS];
} BatchTrace;

/* The sensor is the one that is furthest off. */
bool analysis_trace_batch(const Analysis *analysis, int64_t index, BatchTrace *trace, Error *error);

/* The features of a batch, in the arena. */
bool batch_detail(const BatchFindings *found, int64_t index, BatchDetail *detail, Arena *arena,
                  Error *error);
