#include "input/pivot/readings.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/cursor.h"

enum { PROGRESS_STEP = 1 << 18 };

Readings readings_make(size_t budget) {
    /* Sorting takes as much again as it sorts, and a merge fills a second spool. */
    return (Readings){.spool = spool_make(sizeof(Reading), budget / 4), .budget = budget / 4};
}

void readings_free(Readings *readings) {
    spool_free(&readings->spool);
    buffer_free(&readings->unsorted);
    buffer_free(&readings->run_starts);
}

static int compare_readings(const void *left, const void *right) {
    const Reading *a = left, *b = right;
    int order = reading_order(a, b);
    return order ? order : ORDER(a->tag, b->tag);
}

/* A table that is in time order already ends up as one run, and is never sorted. */
static bool end_run(Readings *readings, Error *error) {
    Reading *run = readings->unsorted.data, last;
    int64_t count = BUFFER_COUNT(&readings->unsorted, Reading), start = readings->spool.count;
    if (!count)
        return true;
    int64_t ordered = 1;
    while (ordered < count && reading_order(&run[ordered - 1], &run[ordered]) <= 0)
        ordered++;
    if (ordered < count)
        qsort(run, (size_t)count, sizeof *run, compare_readings);
    if (start && !spool_read(&readings->spool, start - 1, 1, &last, error))
        return false;
    if ((!start || reading_order(&last, run) > 0) &&
        !buffer_append(&readings->run_starts, &start, sizeof start))
        return FAIL_MEMORY(error);
    readings->unsorted.size = 0;
    return spool_append(&readings->spool, run, count, error);
}

bool readings_add(Readings *readings, const Reading *reading, Error *error) {
    if (!buffer_append(&readings->unsorted, reading, sizeof *reading))
        return FAIL_MEMORY(error);
    return readings->unsorted.size < readings->budget || end_run(readings, error);
}

/* A run's earliest reading that is not merged yet. */
typedef struct {
    const Reading *reading;
    Cursor *cursor;
    int64_t end;
} Head;

static bool comes_first(const Head *a, const Head *b) {
    int order = reading_order(a->reading, b->reading);
    return order ? order < 0 : a->cursor < b->cursor;
}

static void sift_down(Head *heap, int64_t count, int64_t at) {
    for (int64_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (comes_first(&heap[at], &heap[child]))
            return;
        Head moved = heap[at];
        heap[at] = heap[child];
        heap[child] = moved;
    }
}

static bool merge_runs(const Readings *readings, const Job *job, Spool *merged, Arena *arena,
                       Error *error) {
    const int64_t *starts = readings->run_starts.data;
    int64_t runs = BUFFER_COUNT(&readings->run_starts, int64_t), total = readings->spool.count;
    Cursor *cursors = NEW(arena, Cursor, runs);
    Head *heap = NEW(arena, Head, runs);
    if (arena->failed)
        return FAIL_MEMORY(error);
    for (int64_t k = runs - 1; k >= 0; k--) {
        cursors[k].spool = &readings->spool;
        cursors[k].next = starts[k];
        heap[k] = (Head){cursor_next(&cursors[k], error), &cursors[k],
                         k + 1 < runs ? starts[k + 1] : total};
        if (!heap[k].reading)
            return false;
        sift_down(heap, runs, k);
    }
    while (runs > 0) {
        if (merged->count % PROGRESS_STEP == 0 &&
            !job_progress(job, "Sorting readings", (double)merged->count / (double)total, error))
            return false;
        if (!spool_append(merged, heap->reading, 1, error))
            return false;
        if (heap->cursor->next == heap->end)
            *heap = heap[--runs];
        else
            heap->reading = cursor_next(heap->cursor, error);
        if (!heap->reading)
            return false;
        sift_down(heap, runs, 0);
    }
    return true;
}

bool readings_sort(Readings *readings, const Job *job, Error *error) {
    if (!end_run(readings, error))
        return false;
    buffer_free(&readings->unsorted);
    if (BUFFER_COUNT(&readings->run_starts, int64_t) <= 1)
        return true;
    Arena arena = {0};
    Spool merged = spool_make(sizeof(Reading), readings->budget);
    bool ok = merge_runs(readings, job, &merged, &arena, error);
    spool_free(&readings->spool);
    readings->spool = merged;
    arena_free(&arena);
    return ok;
}
