/* Runs the column screen over a table in memory, as the engine does. */
#pragma once

#include "screen/screen.h"
#include "support/table.h"
#include "support/testing.h"

typedef struct {
    Job job;
    Options options;
    bool in_order;
    int sample_every; /* runs of 32 rows; 1 samples the whole table */
    Profile *profiles;
    ScreenFindings found;
    Arena arena;
} Screening;

/* The defaults: two threads, the tested screen, rows in order, and a whole sample. */
Screening screening_make(void);

/* Fills `profiles` and `found`, which last until the arena is freed. */
void screening_run(Screening *screening, const TestTable *table);
void screening_end(Screening *screening, TestTable *table);
