/* A source over batches of arrays in the caller's memory.
 *
 * Make it, describe its columns, add batches, and finish it. It can be closed at any point. */
#pragma once

#include "base/job.h"
#include "base/spool.h"
#include "input/memory/cells.h"
#include "input/memory/zone.h"
#include "table/source.h"

typedef struct {
    int64_t first, rows;
    const Array *arrays; /* by column */
    void *owner;
} Batch;

typedef struct {
    Source source;
    Format format;
    const Schema *like;         /* may be NULL */
    const char **time_examples; /* by column */
    Zone zone;
    bool *zoned; /* by column: it holds UTC, and is told on the zone's clocks */
    void (*release)(void *owner);
    Buffer batches;    /* Batch: the rows after those that are stored */
    Arena batch_arena; /* for what the batches point to */
    Spool stored;      /* rows of doubles; in the end, all of them or none */
    ReadNotes stored_notes;
} Batches;

/* NULL if memory runs out. */
Batches *batches_new(int width, const astray_input *input, const Options *options,
                     const Schema *like);

/* For a column that stores times as numbers, `time_example` spells one with the same parts and
 * zone; it outlives the table. Any of the texts may be NULL. */
void batches_describe(Batches *table, int column, const char *name, const char *unit,
                      const char *time_example);

/* An array for each column. `owner`, unless NULL, is released in the end, even on failure. */
bool batches_add(Batches *table, const Array *arrays, int64_t rows, void *owner, Error *error);

/* The batch that holds a row. */
const Batch *batches_find(const Batches *table, int64_t row);

/* Moves the batches to a temporary file and releases them. The first time, they alone decide what
 * the columns of text hold; after that, each new batch must be stored too. */
bool batches_store(Batches *table, const Options *options, Error *error);

/* Gives the finished source or, on failure, closes the table. */
bool batches_finish(Batches *table, const astray_input *input, const Options *options,
                    const Job *job, Source **source, Error *error);
