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

/* False at the end, or after a failure, which sets `failed`. */
bool cursor_turn_page(Cursor *cursor, Error *error);

/* Valid until the next call. NULL when no page is left to turn to. */
static inline const void *cursor_next(Cursor *cursor, Error *error) {
    if (cursor->used == cursor->size && !cursor_turn_page(cursor, error))
        return NULL;
    cursor->next++;
    cursor->used += cursor->spool->record_size;
    return cursor->page + cursor->used - cursor->spool->record_size;
}
