/* Verdicts on a stream's rows as they arrive, in constant memory. */
#pragma once

#include "engine/engine.h"

typedef struct Live Live;

/* What one wait brought. It lasts until the next. */
typedef struct {
    const Verdict *verdicts;
    int count;
    TextList warnings;
    const Alarm *alarms; /* raised or cleared */
    int alarm_count;
} Arrival;

/* The stream and the model outlive it. */
bool live_begin(const Job *job, const Options *options, Stream *stream, const SavedModel *saved,
                Live **live, Error *error);
void live_free(Live *live);

/* Only the source's name and schema, the model, the limit, and the counts of rows and outliers. */
const Findings *live_findings(const Live *live);

/* Waits for a row or for the end of the stream. */
bool live_next(Live *live, Arrival *arrival, Error *error);

/* Appends the state after the rows so far. False if memory runs out. */
bool live_write_state(Live *live, Buffer *text);
