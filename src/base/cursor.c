#include "base/cursor.h"

const void *cursor_next(Cursor *cursor, Error *error) {
    const Spool *spool = cursor->spool;
    if (cursor->next >= spool->count)
        return NULL;
    if (cursor->used == cursor->size) {
        int64_t room = (int64_t)(sizeof cursor->page / spool->record_size);
        int64_t count = MIN(room, spool->count - cursor->next);
        cursor->failed = !spool_read(spool, cursor->next, count, cursor->page, error);
        if (cursor->failed)
            return NULL;
        cursor->used = 0;
        cursor->size = (size_t)count * spool->record_size;
    }
    cursor->next++;
    cursor->used += spool->record_size;
    return cursor->page + cursor->used - spool->record_size;
}
