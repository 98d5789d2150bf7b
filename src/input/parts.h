/* The files of one table, each opened as a source of its own. */
#pragma once

#include "base/job.h"
#include "input/staging.h"
#include "table/source.h"

typedef struct {
    TextFile text;
    bool from_sheet, from_json;
} PartFile;

typedef struct {
    Source **sources;
    PartFile *files;
    int count, room;
    Source remarks; /* only its facts and warnings: those that no one part has */
    Staging staging;
    Arena arena;
} Parts;

/* Start from zeroes, and close it even after a failure. Among several files, an empty one is
 * passed over. */
bool parts_open(Parts *parts, const char *const *paths, int count, const Options *options,
                const Schema *like, const Job *job, Error *error);

/* Gives their joint schema, and reopens each part that had come to another conclusion alone: on a
 * column's kind, on its unit, on the order of day and month, or on the time column and its zone. */
bool parts_reconcile(Parts *parts, const Options *options, const Schema *like, const Job *job,
                     Schema *schema, Error *error);

void parts_close(Parts *parts);
