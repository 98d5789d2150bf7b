/* The batches as a table with a row for each, so that what is written for rows serves them too.
 * Each lives in the arena, needs no closing, and is NULL if memory runs out. */
#pragma once

#include "batch/table.h"
#include "table/source.h"

/* It has the log's own columns: each sensor's level over the whole batch, and the labels. */
const Source *batch_source_of_levels(const BatchTable *table, Arena *arena);

/* It has each phase's levels and duration, then the labels, and last the batch's own among
 * `outcomes`, which outlive its readers. */
const Source *batch_source_of_features(const BatchTable *table, const double *outcomes,
                                       Arena *arena);
