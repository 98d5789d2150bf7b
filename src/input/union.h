/* Several tables, one after another, as one. Columns are matched by name. */
#pragma once

#include "table/source.h"

/* The parts' columns, in the order in which they first appear. Where parts disagree on a column's
 * kind, it is the kind that most of its cells have. The schema has no dictionaries. */
bool union_schema(Source *const *parts, int count, Schema *schema, Arena *arena, Error *error);

/* The parts and the schema outlive the source, and agree on kinds. A part's cells in a column that
 * it lacks are missing. */
bool union_open(Source *const *parts, int count, const Schema *schema, Source **source,
                Error *error);
