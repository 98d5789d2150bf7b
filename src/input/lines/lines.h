/* A file's lines, one after another, for work that need not be fast. */
#pragma once

#include "base/buffer.h"
#include "base/job.h"
#include "input/cells/cells.h"
#include "input/text_file.h"

typedef struct {
    int64_t offset, line;
} LinePlace;

/* Start with the first two, and free `text` at the end. */
typedef struct {
    const TextFile *file;
    const Job *job;
    Buffer text;
    int64_t start;    /* of that in the file */
    size_t next;      /* in it */
    LinePlace latest; /* where the last line that was given began */
} Lines;

/* `line->at` is NULL at the end, and at a line that is too long to be one. */
bool lines_next(Lines *lines, Text *line, Error *error);
/* Lines are then counted from there. */
void lines_seek(Lines *lines, int64_t offset);
