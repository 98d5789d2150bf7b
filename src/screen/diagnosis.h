/* Which of a column's spells an engineer would want to hear of. */
#pragma once

#include "screen/health.h"
#include "screen/ramps.h"

typedef enum { SPELLS_FLAT, SPELLS_BLANK, SPELLS_CODED, SPELL_KINDS } SpellKind;

typedef struct {
    int64_t readings, repeats; /* repeats equal the reading before */
    int64_t missing, holes;    /* holes are runs of missing cells */
} CellCounts;

typedef struct {
    Ledger ledgers[SPELL_KINDS];
    RampTally ramps;
    CellCounts cells;
    bool is_smooth;      /* as in its texture */
    bool failed_to_zero; /* the open flat spell is of zeros, and is no stop of the machine */
} Chronicle;

/* An empty chronicle, whose ledgers say how short a spell they want to hear of. */
Chronicle chronicle_make(void);

/* Appends Health entries, and closes the ledgers. */
void diagnose(Chronicle *chronicle, int column, Buffer *health);
