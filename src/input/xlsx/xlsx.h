/* Excel workbooks. A sheet is rewritten as CSV, so that titles, units rows and the kinds of
 * columns are worked out in one place. */
#pragma once

#include "base/job.h"
#include "base/options.h"
#include "input/staging.h"

typedef struct {
    const char *name;
    int others; /* visible sheets that were not looked at */
} SheetChoice;

/* Stages the sheet that --sheet names or numbers from 1, or else the first visible one that has
 * cells. Fields are split by commas, and numbers have a point unless --decimal says otherwise. */
bool xlsx_to_csv(const TextFile *file, const Options *options, const Job *job, Staging *staging,
                 SheetChoice *choice, Arena *arena, Error *error);
