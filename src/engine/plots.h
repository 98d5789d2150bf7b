/* The data behind the report's charts. Each is of a bounded size, however long the table is. */
#pragma once

#include "engine/engine.h"
#include "engine/plot_trends.h"

/* ---- The score over the whole table ---- */

/* The leading faults and modes have a lane each, and the rest share the last one. */
enum { FAULT_LANES = 6, MODE_LANES = 6 };

/* Neighbouring rows, summed up by their highest scores so that no spike is lost. */
typedef struct {
    float ordinary, outlier; /* NaN if there is no such row */
    int64_t outlier_row;     /* the one with that score */
    int64_t event;           /* its event's place */
    Suspect cause;           /* and its main suspect, which may be NONE */
    uint8_t faults, modes;   /* a bit for each lane that has a row here */
} Bucket;

/* A row whose time is known. */
typedef struct {
    int64_t row;
    double time;
} Milestone;

typedef struct {
    int64_t first_row, last_row; /* of those analysed */
    int64_t bucket_rows;
    Bucket *buckets;
    int bucket_count;
    Milestone *milestones; /* ascending by row; none without a time column */
    int milestone_count;
} Timeline;

bool plot_timeline(const Job *job, const Analysis *analysis, Timeline *timeline, Arena *arena,
                   Error *error);

/* ---- Each sensor over the whole table ---- */

const Trends *plot_trends(const Analysis *analysis);

/* ---- Reading against expected value, around an event ---- */

/* An event's leading suspects, and that of its worst row if it is not among them. */
enum { LEADING_TRACES = 3, MOST_TRACES = LEADING_TRACES + 1 };

typedef struct {
    int column;
    int cadence;                 /* the rows from one of its readings to the next */
    double *readings, *expected; /* by point */
} Trace;

typedef struct {
    int64_t *rows;   /* where there are too many, each is the highest-scoring of its neighbours */
    double *times;   /* NaN if there are none */
    int64_t *events; /* the place of an outlier's event; NONE for another row */
    int count;
    Trace traces[MOST_TRACES];
    int trace_count;
} Closeup;

/* Fills in a close-up of each event, rereading only the rows that they show. */
bool plot_closeups(const Job *job, const Analysis *analysis, const Event *events, int count,
                   Closeup *closeups, Arena *arena, Error *error);
