/* The inside of a model, shared by the files of this layer. */
#pragma once

#include "model/cloud/local.h"
#include "model/cloud/space.h"
#include "model/score/history.h"

enum { MOST_LOCALS = MOST_MODES };

/* The values of the column that says which local models a row may belong to. */
typedef struct {
    int column; /* NONE if there is none, in which case every row is in group 0 */
    int count;
    double values[MOST_LOCALS];
} Groups;

/* NONE for a value that has no model of its own, so that any local may claim the row. */
static inline int groups_find(const Groups *groups, const Block *block, int i) {
    if (groups->column == NONE)
        return 0;
    double value = block_column(block, groups->column)[i];
    for (int group = 0; group < groups->count; group++)
        if (groups->values[group] == value)
            return group;
    return NONE;
}

struct Model {
    ModelSummary summary;
    int width;    /* of the table */
    double alpha; /* a fixed false-alarm rate, or 0 */
    bool in_order;
    Space space;
    Groups groups;
    Local locals[MOST_LOCALS];
    int local_count;
    AffineMap router;     /* the smallest output names the local that a point is probably in */
    const int *followers; /* the coordinates that follow from others */
    int follower_count;
    const int64_t *sample_rows; /* ascending */
    int sample_count;
    /* Only in a model for new rows. */
    Fence *fences;
    bool for_new_rows, has_history;
    Habits habits;

    Arena arena;
};

static inline bool local_admits(const Local *local, int group) {
    return group == NONE || group == local->group;
}

/* The first of a mode's locals, which is fitted to all of it; any others are patches. */
static inline const Local *base_local(const Model *model, int mode) {
    const Local *local = model->locals;
    while (local->mode != mode)
        local++;
    return local;
}
