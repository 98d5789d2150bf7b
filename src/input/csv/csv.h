/* Delimited text as a source, or as a stream.
 *
 * `like` may be NULL. If it is given, a column of the same name takes its kind, and the table its
 * time column and its clock, whatever the text's own rows suggest. */
#pragma once

#include "base/job.h"
#include "base/options.h"
#include "input/byte_stream.h"
#include "input/text_file.h"
#include "table/source.h"

/* Works out the file's layout and indexes its rows. Takes over the file, even on failure. */
bool csv_open(TextFile file, const Options *options, const Schema *like, const Job *job,
              Source **source, Error *error);

/* Both sources are from csv_open, and have no reader yet. If their columns are the same, the first
 * frees its description of them and uses the other's, so that many files take little memory. */
bool csv_share_columns(Source *source, const Source *other);

/* Columns are judged on some runs of rows from all over a table, and then on its last row. */
int64_t csv_survey_runs(int width);
void csv_survey_run(int64_t rows, int width, int64_t run, int64_t *first, int64_t *end);

/* Waits until the layout is clear, which with `like` is at the first row. Takes over `bytes`, even
 * on failure. */
bool csv_open_stream(ByteStream *bytes, const Options *options, const Schema *like, const Job *job,
                     Stream **stream, Error *error);
