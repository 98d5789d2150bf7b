#include "base/cursor.h"

bool cursor_turn_page(Cursor *cursor, Error *error) {
    const Spool *spool = cursor->spool;
    int64_t room = (int64_t)(sizeof cursor->page / spool->record_size);
    int64_t count = MIN(room, spool->count - cursor->next);
    if (count <= 0)
        return false;
    cursor->failed = !spool_read(spool, cursor->next, count, cursor->page, error);
    cursor->used = 0;
    cursor->size = cursor->failed ? 0 : (size_t)count * spool->record_size;
    return !cursor->failed;
}
