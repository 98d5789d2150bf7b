/* The screen against a baseline. The fences are fixed, so no value's verdict depends on another. */
#include <math.h>
#include <stdlib.h>

#include "screen/finder.h"

enum { BELOW, WITHIN, ABOVE, SIDES };

typedef struct {
    GapFinder finder;
    const Screening *screening;
    Group (*sides)[SIDES]; /* by worker, then column */
    Bitmap rows;
    Arena arena;
} Fenced;

static void add_values(Group *group, double min, double max, int64_t count) {
    if (count == 0)
        return;
    group->min = group->count ? MIN(group->min, min) : min;
    group->max = group->count ? MAX(group->max, max) : max;
    group->count += count;
}

static void visit(GapFinder *finder, int worker, const Block *block, int column, Extent extent) {
    Fenced *fenced = (Fenced *)finder;
    const Fence *fence = &fenced->screening->fences[column];
    Group *sides = fenced->sides[(size_t)worker * (size_t)block->width + (size_t)column];
    if (!fence->watched)
        return;
    if (extent.min >= fence->low && extent.max <= fence->high) {
        add_values(&sides[WITHIN], extent.min, extent.max, block->count - extent.missing);
        return;
    }
    const double *x = block_column(block, column);
    for (int i = 0; i < block->count; i++) {
        int side = x[i] < fence->low ? BELOW : x[i] > fence->high ? ABOVE : WITHIN;
        add_values(&sides[side], x[i], x[i], !isnan(x[i]));
        if (side != WITHIN)
            bitmap_add(&fenced->rows, block->row[i]);
    }
}

static bool commit(GapFinder *finder, int worker, Error *error) {
    (void)finder, (void)worker, (void)error;
    return true;
}

static bool finish(GapFinder *finder, ColumnScreen *columns, Bitmap *outlier_rows, Arena *arena,
                   Error *error) {
    const Fenced *fenced = (Fenced *)finder;
    const Screening *screening = fenced->screening;
    for (int j = 0; j < screening->width; j++) {
        Group groups[SIDES];
        int count = 0;
        for (int side = 0; side < SIDES; side++) {
            groups[count] = (Group){.outlying = side != WITHIN};
            for (int worker = 0; worker < screening->job->threads; worker++) {
                const Group *part = &fenced->sides[worker * screening->width + j][side];
                add_values(&groups[count], part->min + 0, part->max + 0, part->count);
            }
            count += groups[count].count > 0;
        }
        if (count > 0 && !screen_set_groups(&columns[j], groups, count, arena))
            return FAIL_MEMORY(error);
    }
    bitmap_add_all(outlier_rows, &fenced->rows);
    return true;
}

static void free_fenced(GapFinder *finder) {
    arena_free(&((Fenced *)finder)->arena);
    free(finder);
}

GapFinder *fenced_finder(const Screening *screening) {
    Fenced *fenced = malloc(sizeof *fenced);
    if (!fenced)
        return NULL;
    *fenced = (Fenced){.finder = {visit, commit, finish, free_fenced}, .screening = screening};
    fenced->sides =
        arena_alloc(&fenced->arena, (size_t)screening->job->threads * (size_t)screening->width,
                    sizeof *fenced->sides);
    if (fenced->sides && bitmap_init(&fenced->rows, screening->view.source->rows, &fenced->arena))
        return &fenced->finder;
    free_fenced(&fenced->finder);
    return NULL;
}
