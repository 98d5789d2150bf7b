/* What a scorer keeps of each row for the history: its cells' errors, side by side. */
#include <string.h>

#include "model/score/scorer.h"

/* A sensor shows no error while its copy in other units, or a total, vouches for it. Freeing those
 * takes them out of the precision, and leaves each one's own error in the row that swept it out. */
static bool map_without_followers(Scorer *scorer, const Local *local, ErrorMap *map) {
    const Model *model = scorer->model;
    size_t dims = (size_t)model->space.dims;
    Repair *repair = &scorer->repair;
    if (!affine_init(&map->pull, (int)dims, (int)dims, &scorer->arena))
        return false;
    double *weights =
        memcpy(map->pull.weights, local->gaussian.pull.weights, dims * dims * sizeof *weights);
    repair_start(repair, local, &scorer->row, 0);
    for (size_t n = 0; n < (size_t)model->follower_count; n++) {
        repair_free_cell(repair, model->followers[n]);
        const double *sweep = repair->sweeps + n * dims;
        for (size_t j = 0; j < dims; j++)
            for (size_t k = 0; k < dims; k++)
                weights[j * dims + k] -= sweep[j] * sweep[k];
    }
    for (size_t n = 0; n < (size_t)model->follower_count; n++)
        memcpy(weights + model->followers[n] * dims, repair->sweeps + n * dims,
               dims * sizeof *weights);
    affine_centre_on(&map->pull, local->gaussian.mean);
    return true;
}

bool traces_init(Scorer *scorer) {
    const Model *model = scorer->model;
    Arena *arena = &scorer->arena;
    int dims = model->space.dims;
    bool *follows = NEW(arena, bool, dims);
    scorer->error_maps = NEW(arena, ErrorMap, model->local_count);
    scorer->traces =
        NEW(arena, float, (size_t)pass_batch_rows(model->width) * history_stride(dims));
    if (!points_init(&scorer->errors, dims, block_rows_for(model->width), arena))
        return false;
    for (int n = 0; n < model->follower_count; n++)
        follows[model->followers[n]] = true;
    for (int k = 0; k < model->local_count; k++) {
        scorer->error_maps[k] = (ErrorMap){model->locals[k].gaussian.pull, follows};
        if (model->follower_count > 0 &&
            !map_without_followers(scorer, &model->locals[k], &scorer->error_maps[k]))
            return false;
    }
    return true;
}

void traces_keep(Scorer *scorer, int count) {
    const Points *errors = &scorer->errors;
    size_t stride = (size_t)history_stride(errors->dims);
    KERNELS_FOR(history_kernels, scorer->isa)
        ->transpose(errors->z, errors->stride, errors->dims, scorer->kept, count, scorer->chosen,
                    scorer->traces + (size_t)scorer->traced * stride, stride);
}
