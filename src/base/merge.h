/* A k-way merge of a spool's sorted runs, through a binary heap: log k comparisons for a record.
 *
 * The order is an argument of the inline functions, so that it is compiled into them. */
#pragma once

#include "base/arena.h"
#include "base/spool.h"

/* Places in the spool. A run is never empty. */
typedef struct {
    int64_t first, end;
} SortedRun;

/* Below zero if `a` comes first. Equal records come in the order of their runs. */
typedef int (*MergeOrder)(const void *a, const void *b);

typedef struct {
    SortedRun unread;
    char *page, *page_end;
} MergeInput;

typedef struct {
    const char *record;
    MergeInput *input;
} MergeHead;

typedef struct {
    const Spool *spool;
    MergeHead *heap;
    int64_t count; /* of the runs that have records left */
} Merge;

/* For the functions below. */
bool merge_load(Merge *merge, const SortedRun *runs, Arena *arena, Error *error);
bool merge_turn_page(const Spool *spool, MergeHead *head, Error *error);

static inline bool merge_precedes(MergeHead a, MergeHead b, MergeOrder order) {
    int sign = order(a.record, b.record);
    return sign ? sign < 0 : a.input < b.input;
}

static inline void merge_sift_down(Merge *merge, int64_t place, MergeOrder order) {
    MergeHead *heap = merge->heap, moving = heap[place];
    for (int64_t child = 2 * place + 1; child < merge->count; child = 2 * place + 1) {
        child += child + 1 < merge->count && merge_precedes(heap[child + 1], heap[child], order);
        if (merge_precedes(moving, heap[child], order))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moving;
}

static inline bool merge_open(Merge *merge, const Spool *spool, const Buffer *runs,
                              MergeOrder order, Arena *arena, Error *error) {
    *merge = (Merge){.spool = spool, .count = BUFFER_COUNT(runs, SortedRun)};
    if (!merge_load(merge, runs->data, arena, error))
        return false;
    for (int64_t place = merge->count / 2 - 1; place >= 0; place--)
        merge_sift_down(merge, place, order);
    return true;
}

/* The least record that is left, or NULL. It is valid until merge_advance. */
static inline const void *merge_least(const Merge *merge) {
    return merge->count ? merge->heap->record : NULL;
}

static inline bool merge_advance(Merge *merge, MergeOrder order, Error *error) {
    MergeHead *top = merge->heap;
    top->record += merge->spool->record_size;
    if (top->record == top->input->page_end) {
        if (top->input->unread.first == top->input->unread.end)
            *top = merge->heap[--merge->count];
        else if (!merge_turn_page(merge->spool, top, error))
            return false;
    }
    merge_sift_down(merge, 0, order);
    return true;
}
