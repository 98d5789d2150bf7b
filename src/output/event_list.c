#include "output/event_list.h"

#include <stdlib.h>

bool event_list_visit(const Findings *findings, EventVisitor visit, void *context, Error *error) {
    Event batch[128];
    for (int64_t first = 0; first < findings->events.count; first += COUNT_OF(batch)) {
        int64_t count = MIN(findings->events.count - first, COUNT_OF(batch));
        if (!spool_read(&findings->events, first, count, batch, error))
            return false;
        for (int64_t i = 0; i < count; i++)
            if (!visit(context, &(ListedEvent){first + i, batch[i]}, error))
                return false;
    }
    return true;
}

static int by_place(const void *a, const void *b) {
    return ORDER(((const ListedEvent *)a)->index, ((const ListedEvent *)b)->index);
}

static int by_size(const void *a, const void *b) {
    const Event *x = &((const ListedEvent *)a)->event, *y = &((const ListedEvent *)b)->event;
    return x->rows != y->rows   ? ORDER(y->rows, x->rows)
           : x->peak != y->peak ? ORDER(y->peak, x->peak)
                                : by_place(a, b);
}

/* Has room for twice as many as it keeps, and is trimmed whenever it fills. */
typedef struct {
    ListedEvent *events;
    int count, most;
    bool trimmed;
} Shortlist;

static void trim(Shortlist *list) {
    qsort(list->events, (size_t)list->count, sizeof *list->events, by_size);
    list->count = MIN(list->count, list->most);
    list->trimmed = true;
}

static bool consider(void *context, const ListedEvent *event, Error *error) {
    (void)error;
    Shortlist *list = context;
    if (!list->trimmed || by_size(event, &list->events[list->most - 1]) < 0)
        list->events[list->count++] = *event;
    if (list->count == 2 * list->most)
        trim(list);
    return true;
}

bool event_list_largest(const Findings *findings, int most, ListedEvent **events, int *count,
                        Arena *arena, Error *error) {
    Shortlist list = {.events = NEW(arena, ListedEvent, 2 * most), .most = most};
    if (!list.events)
        return FAIL_MEMORY(error);
    if (!event_list_visit(findings, consider, &list, error))
        return false;
    trim(&list);
    qsort(list.events, (size_t)list.count, sizeof *list.events, by_place);
    *events = list.events;
    *count = list.count;
    return true;
}
