#include "screen/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "math/sort.h"

enum { CHUNK = 256, SHORTEST_RUN = 256, LONGEST_RUN = 1 << 18 };

typedef struct {
    int64_t first, end;
} Run;

typedef struct {
    double *values;
    int64_t count;
    Buffer runs;
} Pending;

struct Tally {
    int width;
    int64_t capacity; /* of each column's values */
    Pending *columns;
    double *scratch;
    Spool spool;
    Arena room; /* for the values and the scratch */
};

/* Adds up equal values on their way to a spool. */
typedef struct {
    Spool *spool;
    Distinct chunk[CHUNK];
    int count;
} Writer;

static inline bool writer_add(Writer *writer, Distinct item, Error *error) {
    if (writer->count && writer->chunk[writer->count - 1].value == item.value) {
        writer->chunk[writer->count - 1].count += item.count;
        return true;
    }
    if (writer->count == CHUNK) {
        if (!spool_append(writer->spool, writer->chunk, CHUNK, error))
            return false;
        writer->count = 0;
    }
    writer->chunk[writer->count++] = item;
    return true;
}

static bool writer_end(Writer *writer, Error *error) {
    return writer->count == 0 || spool_append(writer->spool, writer->chunk, writer->count, error);
}

bool tally_sorted(const double *sorted, int64_t count, Spool *distinct, Error *error) {
    Writer writer = {.spool = distinct};
    for (int64_t i = 0; i < count; i++)
        if (!writer_add(&writer, (Distinct){sorted[i], 1}, error))
            return false;
    return writer_end(&writer, error);
}

Tally *tally_new(int width, size_t memory) {
    Tally *tally = malloc(sizeof *tally);
    if (!tally)
        return NULL;
    int64_t capacity = (int64_t)(memory / 2 / sizeof(double)) / (width + 1);
    *tally = (Tally){.width = width,
                     .capacity = CLAMP(capacity, SHORTEST_RUN, LONGEST_RUN),
                     .columns = calloc((size_t)width, sizeof(Pending)),
                     .spool = spool_make(sizeof(Distinct), memory / 4)};
    tally->scratch = NEW(&tally->room, double, tally->capacity *(width + 1));
    if (!tally->columns || !tally->scratch) {
        tally_free(tally);
        return NULL;
    }
    for (int j = 0; j < width; j++)
        tally->columns[j].values = tally->scratch + (j + 1) * tally->capacity;
    return tally;
}

void tally_free(Tally *tally) {
    if (!tally)
        return;
    for (int j = 0; tally->columns && j < tally->width; j++)
        buffer_free(&tally->columns[j].runs);
    free(tally->columns);
    spool_free(&tally->spool);
    arena_free(&tally->room);
    free(tally);
}

static bool spool_run(Tally *tally, Pending *pending, Error *error) {
    Run run = {.first = tally->spool.count};
    sort_doubles(pending->values, pending->count, tally->scratch);
    if (!tally_sorted(pending->values, pending->count, &tally->spool, error))
        return false;
    run.end = tally->spool.count;
    pending->count = 0;
    return buffer_append(&pending->runs, &run, sizeof run) || FAIL_MEMORY(error);
}

bool tally_add(Tally *tally, int column, const double *values, int64_t count, Error *error) {
    Pending *pending = &tally->columns[column];
    while (count > 0) {
        int64_t taken = MIN(count, tally->capacity - pending->count);
        memcpy(pending->values + pending->count, values, (size_t)taken * sizeof *values);
        pending->count += taken;
        values += taken;
        count -= taken;
        if (pending->count == tally->capacity && !spool_run(tally, pending, error))
            return false;
    }
    return true;
}

bool tally_close(Tally *tally, Error *error) {
    for (int j = 0; j < tally->width; j++)
        if (tally->columns[j].count && !spool_run(tally, &tally->columns[j], error))
            return false;
    arena_free(&tally->room);
    return true;
}

typedef struct {
    Run rest; /* not yet in the chunk */
    int at, count;
    Distinct chunk[CHUNK];
} Cursor;

/* A binary heap of these has the least value on top. */
typedef struct {
    double value;
    Cursor *cursor;
} Head;

static bool refill(Cursor *cursor, const Spool *spool, Error *error) {
    int64_t first = cursor->rest.first;
    cursor->at = 0;
    cursor->count = (int)MIN(CHUNK, cursor->rest.end - first);
    cursor->rest.first += cursor->count;
    return cursor->count == 0 || spool_read(spool, first, cursor->count, cursor->chunk, error);
}

static void sift_down(Head *heap, int64_t count, int64_t place) {
    Head moving = heap[place];
    for (int64_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].value < heap[child].value;
        if (moving.value <= heap[child].value)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moving;
}

static bool drain(const Spool *spool, Head *heap, int64_t count, Spool *distinct, Error *error) {
    Writer writer = {.spool = distinct};
    while (count > 0) {
        Cursor *cursor = heap[0].cursor;
        if (!writer_add(&writer, cursor->chunk[cursor->at++], error) ||
            (cursor->at == cursor->count && !refill(cursor, spool, error)))
            return false;
        heap[0] = cursor->count ? (Head){cursor->chunk[cursor->at].value, cursor} : heap[--count];
        sift_down(heap, count, 0);
    }
    return writer_end(&writer, error);
}

bool tally_merge(const Tally *tally, int column, Spool *distinct, Error *error) {
    const Run *runs = tally->columns[column].runs.data;
    int64_t count = BUFFER_COUNT(&tally->columns[column].runs, Run);
    Arena arena = {0};
    Cursor *cursors = NEW(&arena, Cursor, count);
    Head *heap = NEW(&arena, Head, count);
    bool ok = !arena.failed || FAIL_MEMORY(error);
    for (int64_t i = count - 1; ok && i >= 0; i--) {
        cursors[i].rest = runs[i];
        ok = refill(&cursors[i], &tally->spool, error);
        heap[i] = (Head){cursors[i].chunk[0].value, &cursors[i]};
        sift_down(heap, count, i);
    }
    ok = ok && drain(&tally->spool, heap, count, distinct, error);
    arena_free(&arena);
    return ok;
}
