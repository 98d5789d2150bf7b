/* The evidence of a row's change from the one before. A jump counts unless it is the way back from
 * a fault. A jump out and a like one soon back are an excursion, and in a scan the rows between are
 * outliers too. */
#pragma once

#include "base/tape.h"
#include "model/score/combine.h"

/* The sensor of a row that has moved furthest from where the row before would put it. */
typedef struct {
    int64_t row;
    int signal; /* NONE if there is none to speak of */
    float size; /* in the column's units */
    float score;
} Jump;

/* A jump that has not been undone. */
typedef struct {
    Jump jump;
    int64_t place; /* in the series */
    double scores; /* the sum of the earlier rows' */
} Opening;

typedef struct {
    const Model *model;
    int64_t rows;  /* so far */
    double scores; /* the sum of the rows' own */
    bool was_outlier;
    Opening *openings; /* by signal */
    Buffer excursions;
} Jumps;

bool jumps_init(Jumps *jumps, const Model *model, Arena *arena);
void jumps_free(Jumps *jumps);

/* Takes in the next row. If its own score is only that of its way back, that is cleared. */
Evidence jumps_step(Jumps *jumps, Jump jump, RowScore *own);

/* At the end of a scan, flags the rows of its excursions. */
bool jumps_revise(const Jumps *jumps, Spool *scores, Bitmap *outliers, Error *error);
