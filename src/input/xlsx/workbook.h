/* What a workbook's sheets have in common: their list, shared strings and cell formats.
 * The format is ECMA-376, part 1. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "input/xlsx/package.h"

typedef struct {
    const char *name;
    const char *relation;
    const char *part; /* NULL for a sheet that is only a chart */
    bool hidden;
} Sheet;

/* How a cell's format shows a number. */
typedef enum { SHOWN_NUMBER, SHOWN_DATE, SHOWN_TIME, SHOWN_DURATION } Shown;

typedef struct {
    const char *name; /* of the file */
    const Job *job;
    Package *package;
    Buffer sheets; /* Sheet */
    bool from_1904;
    bool decimal_comma; /* numbers are to be written with one, to match those typed as text */
    Buffer styles;      /* Shown, by a cell's style number */
    Buffer strings;     /* the shared strings, end to end */
    Buffer string_ends; /* uint32_t */
    Arena arena;
} Workbook;

/* The file and the job outlive the workbook, which must be closed even on failure. */
bool workbook_open(Workbook *workbook, const TextFile *file, const Job *job, Error *error);
void workbook_close(Workbook *workbook);

/* False if there is no such string. */
bool workbook_string(const Workbook *workbook, int64_t index, const char **text, size_t *length);
Shown workbook_style(const Workbook *workbook, int64_t style);

/* Gathers the text of a cell or a shared string, which may come in several runs. */
typedef struct {
    bool inside, phonetic;
} TextRuns;

void text_runs_note(TextRuns *runs, const char *tag, bool starts);

/* Passes the letters of a place such as "AB12", and gives its column from 1; or 0. */
int64_t xlsx_take_column(const char **place);

/* A count or an index as the XML spells it, or NONE. */
int64_t xlsx_integer(const char *text, size_t length);
