/* Which of a column's spells an engineer would want to hear of. */
#pragma once

#include "screen/health.h"
#include "screen/spells.h"

typedef enum { SPELLS_FLAT, SPELLS_BLANK, SPELLS_CODED, SPELL_KINDS } SpellKind;

typedef struct {
    int64_t readings, repeats; /* repeats equal the reading before */
    int64_t missing, holes;    /* holes are runs of missing cells */
} CellCounts;

typedef struct {
    Ledger ledgers[SPELL_KINDS];
    CellCounts cells;
} History;

/* An empty history, whose ledgers say how short a spell they want to hear of. */
History history_make(void);

/* Appends Health entries, and closes the ledgers. */
void diagnose(History *history, int column, Buffer *health);
