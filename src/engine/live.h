/* Verdicts on a stream's rows as they arrive, in constant memory. */
#pragma once

#include "engine/engine.h"

typedef struct Live Live;

/* What one wait brought. It lasts until the next. */
typedef struct {
    const Verdict *verdicts;
    int count;
    TextList warnings;
} Arrival;

/* The stream and the model outlive it. */
bool live_begin(const Job *job, const Options *options, Stream *stream, const SavedModel *saved,
                Live **live, Error *error);
void live_free(Live *live);

/* Only the source's name and schema, the model, the limit, and the counts of rows and outliers. */
const Findings *live_findings(const Live *live);

/* Waits for a row or for the end of the stream. */
bool live_next(Live *live, Arrival *arrival, Error *error);
