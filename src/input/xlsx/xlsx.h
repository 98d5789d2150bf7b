/* Excel workbooks. A sheet is rewritten as CSV, so that titles, units rows and the kinds of
 * columns are worked out in one place. */
#pragma once

#include "base/arena.h"
#include "base/job.h"
#include "input/staging.h"

typedef struct {
    const char *name;
    int others; /* visible sheets that were not looked at */
} SheetChoice;

/* Stages the sheet that `wanted` names or numbers from 1; for NULL, the first visible one that has
 * cells. Fields are split by commas, and numbers have a decimal point. */
bool xlsx_to_csv(const TextFile *file, const char *wanted, const Job *job, Staging *staging,
                 SheetChoice *choice, Arena *arena, Error *error);
