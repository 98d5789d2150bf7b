/* A small table with the row model's verdicts on it, and ways to make such tables. */
#pragma once

#include "model/model.h"
#include "support/table.h"
#include "support/testing.h"

typedef struct {
    TestTable *table;
    Model *model;
    Scorer *scorer;
    RowScore *scores;
    Limit limit;
    Bitmap outliers;
} Judged;

/* Takes over the table, all of which is the sample. */
Judged judge_table(TestTable *table, const Options *options);
/* Fits the table's first rows as a baseline, and scores all of it as new rows. */
Judged monitor_table(TestTable *table, int baseline_rows, const Options *options);

void judged_free(Judged *judged);

int judged_count(const Judged *judged, int first, int end);
Blame judged_blame(const Judged *judged, int row);

/* Sensors of spread about 1 that follow three hidden causes, with noise of 0.1. Each cause keeps
 * `memory` of its last value. */
TestTable *correlated_table(Random *random, int rows, int width, double memory);
