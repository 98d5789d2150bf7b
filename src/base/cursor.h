/* Reads a spool in order, a page at a time. Start from `Cursor cursor = {.spool = spool}`. */
#pragma once

#include "base/spool.h"

typedef struct {
    const Spool *spool;
    int64_t next;      /* the place of the record that comes next */
    size_t used, size; /* bytes of the page */
    bool failed;
    _Alignas(max_align_t) char page[16384];
} Cursor;

/* Valid until the next call. NULL at the end, or after a failure, which sets `failed`. */
const void *cursor_next(Cursor *cursor, Error *error);
