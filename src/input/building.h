/* Steps that several kinds of source share. A failed allocation shows in `arena`. */
#pragma once

#include "table/source.h"

/* A copy that is valid UTF-8; "" for NULL. */
const char *source_keep_text(const char *text, Arena *arena);

/* The texts must outlive the source. Of two facts with one name, the first is kept. */
void source_add_fact(Source *source, const char *name, const char *value, Arena *arena);
void source_add_warning(Source *source, const char *text, Arena *arena);

/* Warns if some column of one table has another unit in the other. The names are the tables'. */
void source_warn_of_units(Source *source, const Schema *one, const char *name, const Schema *other,
                          const char *other_name, Arena *arena);

/* Adds copies of another source's facts and warnings. */
void source_inherit(Source *source, const Source *from, Arena *arena);

/* Completes a read whose cells are in place past the block's rows: numbers the new rows from
 * `first`, spells their times if that is wanted, and counts them in. */
void source_finish_read(const Source *source, int64_t first, int count, Block *block);

/* The k-th of `count` rows that a sample takes from `rows`: short runs, evenly spread from the
 * first row to the last. */
int64_t source_sample_row(int64_t rows, int k, int count);

/* Fills an empty block with a sample. */
bool source_sample(const Source *source, const bool *wanted, Block *block, Error *error);
