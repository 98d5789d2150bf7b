/* An append-only array of records that holds its newest part in memory and the rest on disk. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    size_t record_size, budget;
    int64_t count;
    int64_t on_disk; /* the first records; `descriptor` is open once there are any */
    int descriptor;
    Buffer tail;
} Spool;

/* An empty spool that keeps about `budget` bytes in memory. A zeroed Spool may be freed. */
Spool spool_make(size_t record_size, size_t budget);
/* Likewise, for a known count. If that is over the budget, it goes to disk from the start. */
Spool spool_make_for(int64_t count, size_t record_size, size_t budget);
bool spool_append(Spool *spool, const void *records, int64_t count, Error *error);

/* Copies records that were appended. Several threads may read at once. */
bool spool_read(const Spool *spool, int64_t first, int64_t count, void *records, Error *error);
/* The records at those places. */
bool spool_gather(const Spool *spool, const int64_t *places, int count, void *records,
                  Error *error);
/* Replaces records that were appended. Several threads may, if each keeps to its own. */
bool spool_write(Spool *spool, int64_t first, int64_t count, const void *records, Error *error);
void spool_free(Spool *spool);
