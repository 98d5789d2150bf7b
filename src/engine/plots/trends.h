/* Each sensor's range along the table. It rides on the full pass, since another would cost as much
 * again. */
#pragma once

#include "kernels/screen.h"
#include "screen/column.h"
#include "table/pass.h"

typedef struct {
    int column;
    double grain;    /* a power of ten that is too small a step to see in this column */
    double typical;  /* a multiple of that, near its median */
    Interval *bands; /* by bucket; `low` is above `high` where there is no reading */
} Trend;

typedef struct {
    int64_t first_row, bucket_rows;
    int bucket_count;
    Trend *items;
    int count;
} Trends;

/* From a view's first row to its last. */
RowRange plot_span(View view);

typedef struct TrendRecorder TrendRecorder;

/* Fills in `trends`, from `kept`, as the pass goes on. NULL if memory runs out. */
TrendRecorder *trends_begin(const Job *job, View view, const Profile *profiles, Trends *trends,
                            Arena *kept, Arena *scratch);
/* `whole` has the extent of each column in the block. */
void trends_visit(TrendRecorder *recorder, int worker, const Block *block, const Extent *whole);
void trends_commit(TrendRecorder *recorder, int worker);
