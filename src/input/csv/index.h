/* Where a file's rows are, so that any of them can be read without those before it. */
#pragma once

#include "base/job.h"
#include "input/csv/records.h"
#include "input/text_file.h"

/* The start of a record, and the first row at or after it. */
typedef struct {
    int64_t offset, row, line;
} Mark;

typedef struct {
    const TextFile *file;
    const Dialect *dialect;
    Buffer marks; /* ascending; the last is the end of the file, and counts its rows */
} RowIndex;

/* In bytes: one thread's share at a time, what it reads at once, and the way between marks. */
typedef struct {
    int64_t chunk, window, spacing;
} IndexSizes;

IndexSizes index_sizes_for(int64_t file_size);

/* Fills `marks`, from `start` to the end of the file. The caller frees them, even on failure. */
bool index_build(RowIndex *index, Mark start, IndexSizes sizes, const Job *job, Error *error);
int64_t index_rows(const RowIndex *index);

/* Some text of an indexed file, from one mark to another. Start from `{.index = index}`. */
typedef struct {
    const RowIndex *index;
    Scanner scanner;
    int64_t row;     /* the next that the scanner will give */
    int64_t end_row; /* the first that it has not */
    Buffer text;
} RowCursor;

/* Puts the scanner at `row`, with as many of the rows before `end` as suit the cache. */
bool row_cursor_seek(RowCursor *cursor, int64_t row, int64_t end, Error *error);
bool row_cursor_next(RowCursor *cursor, Record *record, Error *error);

/* For a file whose rows are no longer where they were. Sets `error` and returns false. */
bool row_cursor_fail_changed(const RowCursor *cursor, Error *error);
