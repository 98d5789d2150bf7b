/* The cells that cleaning changes: each outlier's suspects, and missing-value codes. */
#pragma once

#include "engine/engine.h"

typedef struct {
    int place; /* of its row in the block */
    int column;
    double value, expected; /* the latter is NaN if the model does not use the column */
    bool is_code;
} Correction;

/* Blocks come on several threads, as verdicts do. */
typedef struct {
    void *context;
    bool spelled; /* the blocks are to have their cells' text */
    /* The corrections are in row order. */
    bool (*take)(void *context, int worker, const Block *block, const Correction *corrections,
                 int count, Error *error);
    bool (*flush)(void *context, int worker, Error *error);
} CorrectionSink;

/* Visits every row of the table, analysed or not. */
bool analysis_corrections(const Job *job, const Analysis *analysis, const CorrectionSink *sink,
                          Error *error);
