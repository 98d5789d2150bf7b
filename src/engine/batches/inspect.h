/* One batch in full, and its chart. */
#pragma once

#include "engine/engine.h"

/* `name` is the user's text. Of batches that share it, the most unusual is taken. */
bool analysis_explain_batch(const Analysis *analysis, const char *name, Explanation *explanation,
                            Arena *arena, Error *error);

enum { TRACE_POINTS = 160, MOST_TRACE_POINTS = 3 * TRACE_POINTS, SHOWN_NEIGHBOURS = 40 };

/* A reading, and the median and the range of the others' at that point. Any may be NaN. */
typedef struct {
    double value, usual, low, high;
} BandPoint;

/* A batch's course in some sensors, and that of the ordinary batches that are most like it. */
typedef struct {
    int *sensors, sensor_count; /* the furthest off first */
    int count;
    int64_t spacing; /* the rows from one point to the next */
    int phases[MOST_TRACE_POINTS];
    bool is_own[MOST_TRACE_POINTS]; /* otherwise its phase had ended, though the others' had not */
    BandPoint *points;              /* MOST_TRACE_POINTS for each sensor */
} BatchTrace;

bool analysis_trace_batch(const Analysis *analysis, int64_t index, int most_sensors,
                          BatchTrace *trace, Arena *arena, Error *error);

/* The feature that a batch is blamed for, in it and in the ordinary batches around it. */
typedef struct {
    int count;
    int64_t indices[SHOWN_NEIGHBOURS];
    Deviation deviations[SHOWN_NEIGHBOURS];
} BatchNeighbours;

bool batch_neighbours(const BatchFindings *found, int64_t index, BatchNeighbours *neighbours,
                      Arena *arena, Error *error);

/* The features of a batch, in the arena. */
bool batch_detail(const BatchFindings *found, int64_t index, BatchDetail *detail, Arena *arena,
                  Error *error);
