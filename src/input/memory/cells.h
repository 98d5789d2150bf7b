/* What cells in memory mean. Text is understood as it would be in a file, because a data frame
 * that was read from one often holds its times, and numbers among status words, as text. */
#pragma once

#include "base/options.h"
#include "input/memory/array.h"
#include "table/notes.h"
#include "table/schema.h"
#include "table/time_text.h"

typedef struct {
    const Schema *schema;
    TimeStyle *styles; /* by column */
    TextList missing;  /* --missing */
    double *codes;     /* those of them that are numbers */
    int code_count;
    char decimal;
} CellRules;

/* `rules` has its schema and styles already. A failed allocation shows in `arena`. */
void cell_rules_take_options(CellRules *rules, const Options *options, Arena *arena);

typedef struct {
    const char *text;
    size_t length;
} CellText;

/* Decides what a column of text holds, from a sample of its cells in row order. The cells of a
 * `factor` stay categories even if they look like numbers. */
bool cells_decide(const CellRules *rules, const CellText *sample, int count, bool factor,
                  DateOrder order, ColumnKind *kind, TimeStyle *style, Error *error);

/* `notes` may be NULL. */
bool cells_convert(const CellRules *rules, int column, const Array *array, int64_t first, int count,
                   double *cells, ReadNotes *notes, Error *error);
