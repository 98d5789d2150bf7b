/* Learns how a baseline's rows follow one another. */
#pragma once

#include "model/fitted.h"

/* The sample as the scorer sees it. */
typedef struct {
    int count;
    RowScore *scores;
    float *traces;   /* each row's errors */
    bool *breaks;    /* the row does not follow on from the one before */
    double *scratch; /* SIGN_COUNT for each row */
} Series;

bool series_init(Series *series, const Model *model, const Block *sample, Arena *arena);

/* From held-out rows. `drifting` is by coordinate. False if memory runs out. */
bool habits_learn(Model *model, const Series *series, const bool *drifting, Isa isa);
