/* The ways in which a table comes in. A source in long format (tag, time, value) is pivoted.
 *
 * Unless `like` is NULL, its columns' kinds and its time column are taken as known, and a table
 * with no names takes its names if it is as wide. */
#pragma once

#include "astray/arrow.h"
#include "base/job.h"
#include "base/options.h"
#include "table/source.h"

/* Files, in order, as one table; "-" is standard input. */
bool input_open_files(const char *const *paths, int count, const Options *options,
                      const Schema *like, const Job *job, Source **source, Error *error);

/* One file or pipe, row by row as it arrives. */
bool input_open_stream(const char *path, const Options *options, const Schema *like, const Job *job,
                       Stream **stream, Error *error);

/* The cells are not copied, and must outlive the source; nothing else need. */
bool input_open_columns(const astray_input *input, const Options *options, const Schema *like,
                        const Job *job, Source **source, Error *error);

/* Reads the stream to its end on this thread, and releases it, even on failure. Its batches are
 * held, unless it is lazy and large: then they go to a temporary file. */
bool input_open_arrow(const astray_input *input, const Options *options, const Schema *like,
                      const Job *job, Source **source, Error *error);
