#include "model/score/scorer.h"

#include <float.h>
#include <stdlib.h>

/* A row that scores above this in the local that it was routed to is tried in all the others. */
static const double DOUBTFUL_SCORE = 2;
/* Four standard deviations, squared. */
static const double MOST_MISFIT = 16;

Scorer *scorer_new(const Model *model, Isa isa) {
    Scorer *scorer = calloc(1, sizeof *scorer);
    if (!scorer)
        return NULL;
    int rows = block_rows_for(model->width), dims = model->space.dims;
    Arena *arena = &scorer->arena;
    scorer->model = model;
    scorer->isa = isa;
    scorer->kernels = KERNELS_FOR(algebra_kernels, isa);
    points_init(&scorer->points, dims, rows, arena);
    points_init(&scorer->gathered, dims, rows, arena);
    points_init(&scorer->routes, model->local_count, rows, arena);
    points_init(&scorer->row, dims, 1, arena);

    meter_init(&scorer->meter, dims, rows, isa, arena);
    scorer->d2 = NEW(arena, double, rows);
    scorer->group = NEW(arena, int, rows);
    scorer->route = NEW(arena, int, rows);
    scorer->kept = NEW(arena, int, rows);
    scorer->chosen = NEW(arena, int, rows);
    scorer->sample_place = NEW(arena, int, rows);
    scorer->shares = NEW(arena, double, dims);
    if (repair_init(&scorer->repair, dims, scorer->kernels, arena) &&
        (!model->has_history || traces_init(scorer)))
        return scorer;
    scorer_free(scorer);
    return NULL;
}

void scorer_free(Scorer *scorer) {
    if (scorer)
        arena_free(&scorer->arena);
    free(scorer);
}

static int count_sampled_before(const Model *model, int64_t row) {
    int low = 0, high = model->sample_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (model->sample_rows[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_sample_places(Scorer *scorer, const Block *block) {
    const Model *model = scorer->model;
    int place = count_sampled_before(model, block->row[0]);
    for (int i = 0; i < block->count; i++) {
        while (place < model->sample_count && model->sample_rows[place] < block->row[i])
            place++;
        bool sampled = place < model->sample_count && model->sample_rows[place] == block->row[i];
        scorer->sample_place[i] = sampled ? place : NONE;
    }
}

/* Scores the chosen rows in one local, and keeps each score that is the row's lowest so far. */
static void try_local(Scorer *scorer, int index, int count, RowScore *scores) {
    const Local *local = &scorer->model->locals[index];
    Points *points = &scorer->points;
    bool alters_points = local->bends || scorer->traces; /* which other locals still need */
    if (scorer->model->local_count > 1 && (count < points->count || alters_points)) {
        points = &scorer->gathered;
        points_gather(points, &scorer->points, scorer->chosen, count);
    }
    bend_points(local->bends, points);
    if (scorer->traces)
        meter_errors(&scorer->meter, &local->gaussian, &scorer->error_maps[index], points,
                     &scorer->errors, scorer->d2);
    else
        meter_distances(&scorer->meter, &local->gaussian, points, scorer->d2);
    Scale scale = {.cells = NONE};
    int kept = 0;
    for (int k = 0; k < count; k++) {
        int i = scorer->chosen[k], place = scorer->sample_place[i];
        int cells = MAX(local->gaussian.whiten.outputs - (int)points->absent[k], 0);
        double d2 = cells > 0 ? MAX(scorer->d2[k], 0) : 0;
        if (place != NONE && local->fitted[place])
            d2 = leave_out(d2, local->fitted_rows, local->leverage);
        d2 = MIN(d2, FLT_MAX);
        if (cells != scale.cells)
            scale = calibration_scale(&local->calibration, cells);
        float score = scale_score(&scale, d2);
        if (score >= scores[i].score)
            continue;
        scores[i] =
            (RowScore){score, (float)d2, (uint16_t)cells, (uint8_t)local->mode, (uint8_t)index, 0};
        scorer->kept[kept++] = k;
    }
    if (scorer->traces)
        traces_keep(scorer, kept);
}

static void route(Scorer *scorer, const Block *block) {
    const Model *model = scorer->model;
    const Points *points = &scorer->points;
    double *nearest = scorer->d2;
    scorer->kernels->apply(&model->router, points->z, points->stride, points->count, nearest,
                           scorer->routes.z);
    for (int i = 0; i < points->count; i++) {
        scorer->group[i] = groups_find(&model->groups, block, i);
        nearest[i] = INFINITY;
    }
    for (int k = 0; k < model->local_count; k++) {
        const double *distance = points_column(&scorer->routes, k);
        for (int i = 0; i < points->count; i++) {
            bool nearer =
                local_admits(&model->locals[k], scorer->group[i]) & (distance[i] < nearest[i]);
            nearest[i] = nearer ? distance[i] : nearest[i];
            scorer->route[i] = nearer ? k : scorer->route[i];
        }
    }
}

static void try_routed(Scorer *scorer, int index, RowScore *scores) {
    int count = 0;
    for (int i = 0; i < scorer->points.count; i++) {
        scorer->chosen[count] = i;
        count += scorer->route[i] == index;
    }
    if (count > 0)
        try_local(scorer, index, count, scores);
}

static void try_doubtful(Scorer *scorer, int index, RowScore *scores) {
    int count = 0;
    for (int i = 0; i < scorer->points.count; i++)
        if (scores[i].score > DOUBTFUL_SCORE && scorer->route[i] != index &&
            local_admits(&scorer->model->locals[index], scorer->group[i]))
            scorer->chosen[count++] = i;
    if (count > 0)
        try_local(scorer, index, count, scores);
}

/* How badly a local's own margins fit point i, with no cell counting for more than a little. */
static double misfit(const Scorer *scorer, const Local *local, int i) {
    double sum = 0;
    for (int j = 0; j < scorer->points.dims; j++) {
        double z = points_column(&scorer->points, j)[i], offset = z - local->gaussian.mean[j];
        double variance = gaussian_variance(&local->gaussian, j);
        sum += is_absent(z) ? 0 : MIN(offset * offset / variance, MOST_MISFIT);
    }
    return sum;
}

/* A spike scores best wherever its column is loosest, so an outlier's other cells say its mode. */
static void place_outlier(const Scorer *scorer, int i, RowScore *score) {
    const Model *model = scorer->model;
    double least = INFINITY;
    for (int k = 0; k < model->local_count; k++) {
        const Local *local = &model->locals[k];
        double sum = local_admits(local, scorer->group[i]) ? misfit(scorer, local, i) : INFINITY;
        if (sum < least) {
            least = sum;
            score->local = (uint8_t)k;
            score->mode = (uint8_t)local->mode;
        }
    }
}

void scorer_score(Scorer *scorer, const Block *block, RowScore *scores) {
    const Model *model = scorer->model;
    space_project(&model->space, scorer->kernels, block, &scorer->points);
    find_sample_places(scorer, block);
    for (int i = 0; i < block->count; i++)
        scores[i].score = INFINITY;
    if (model->local_count > 1)
        route(scorer, block);
    for (int k = 0; k < model->local_count; k++)
        try_routed(scorer, k, scores);
    for (int k = 0; model->local_count > 1 && k < model->local_count; k++)
        try_doubtful(scorer, k, scores);
    scorer->traced += scorer->traces ? block->count : 0;
    for (int i = 0; model->local_count > 1 && i < block->count; i++)
        if (scores[i].score > LEAST_LIMIT)
            place_outlier(scorer, i, &scores[i]);
}
