/* The rules about columns that every reader follows, so that a table gives one answer however it
 * comes in. */
#pragma once

#include "base/options.h"
#include "table/schema.h"

/* Calls an empty name "column_7", and the second "temp" "temp_2". New names come from `arena`. */
bool columns_make_names_unique(Schema *schema, Arena *arena, Error *error);

/* Whether a column of text is a category or free text, from a sample of its non-empty cells. */
ColumnKind columns_kind_of_text(int64_t cells, int64_t distinct);

/* Sets `schema->time`: to the column that --time names, or else to the first one of times. */
bool columns_choose_time(Schema *schema, const Options *options, Error *error);

/* The warning for dates whose day and month cannot be told apart. */
const char *columns_guessed_order(const char *name, DateOrder order, Arena *arena);

/* Gives each category column a dictionary if it has none; and frees them all. */
bool columns_add_dictionaries(Schema *schema, Error *error);
void columns_free_dictionaries(Schema *schema);
