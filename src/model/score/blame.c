/* Which cells put a row over the limit, and what they should have been. */
#include <string.h>

#include "math/ranking.h"
#include "model/score/scorer.h"

/* Twice the suspects that are named: an early choice may turn out not to be needed. */
enum { MOST_TRIED = 2 * MOST_SUSPECTS };

/* Coordinates, with their shares in the scorer. */
typedef struct {
    int cells[MOST_TRIED];
    int count;
    bool widespread;
    bool followers_freed;
} Culprits;

static void start_in(Scorer *scorer, const Local *local, const Block *block, int i) {
    Block row = block_part(block, i, 1);
    space_project(&scorer->model->space, scorer->kernels, &row, &scorer->row);
    bend_points(local->bends, &scorer->row);
    repair_start(&scorer->repair, local, &scorer->row, 0);
}

static double score_after_one_repair(const Repair *repair) {
    int best = repair_best(repair);
    return best == NONE ? 0 : repair_score(repair, repair_relief(repair, best), 1);
}

static bool one_cell_mends(const Repair *repair, double limit) {
    return score_after_one_repair(repair) < repair_target(repair, limit);
}

/* A row is explained by any local in which it has one bad cell. Failing that, it is by the local
 * that is fitted to all of its mode: a patch's relations hold only close by. */
static void start_in_best_local(Scorer *scorer, const Block *block, int i, RowScore score,
                                double limit) {
    const Model *model = scorer->model;
    const Local *own = &model->locals[score.local], *best = base_local(model, own->mode);
    start_in(scorer, own, block, i);
    if (model->local_count == 1 || score.score < limit || one_cell_mends(&scorer->repair, limit))
        return;
    int group = groups_find(&model->groups, block, i);
    double lowest = repair_target(&scorer->repair, limit);

    for (const Local *local = model->locals; local < model->locals + model->local_count; local++) {
        if (local == own || !local_admits(local, group))
            continue;
        start_in(scorer, local, block, i);
        double left = score_after_one_repair(&scorer->repair);
        if (left < lowest) {
            lowest = left;
            best = local;
        }
    }
    start_in(scorer, best, block, i);
}

/* Frees the culprits but one after the first `kept` cells, and returns what that takes off. */
static double refree(Residual *residual, int kept, const Culprits *culprits, int left_out) {
    double relief = 0;
    residual->freed_count = kept;
    for (int k = 0; k < culprits->count; k++)
        if (k != left_out)
            relief += residual_free_cell(residual, culprits->cells[k]);
    return relief;
}

/* `d2` is the distance with only the first `kept` cells freed. Returns what the rest take off it.
 */
static double drop_needless(Repair *repair, int kept, double d2, double limit, Culprits *culprits) {
    for (int k = 0; k < culprits->count && culprits->count > 1;) {
        repair->d2 = d2 - refree(&repair->residual, kept, culprits, k);
        if (repair_score(repair, 0, 0) < limit)
            memmove(&culprits->cells[k], &culprits->cells[k + 1],
                    (size_t)(--culprits->count - k) * sizeof(int));
        else
            k++;
    }
    return refree(&repair->residual, kept, culprits, NONE);
}

/* Replaces the culprits by the coordinates with the largest shares. */
static void rank_by_share(const double *shares, int dims, Culprits *culprits) {
    Ranking ranking = RANKING(culprits->cells, MOST_SUSPECTS);
    for (int j = 0; j < dims; j++)
        if (shares[j] > 0)
            ranking_offer(&ranking, shares[j], &j);
    culprits->count = ranking.count;
}

/* A cell's pull times its distance from the mean is its Shapley value (Mayrhofer and Filzmoser),
 * which ranks best when many cells move together. Times its distance from its expected value, it is
 * its part of what mending takes off, which ranks best when one breaks ranks. The larger counts. */
static double share_of(double pull, double offset, double expected_offset) {
    return fmax(pull * offset, pull * (offset - expected_offset));
}

/* Scales the shares to add up to `total`. */
static void apportion(double *shares, int dims, double total) {
    double sum = 0;
    for (int j = 0; j < dims; j++)
        sum += fmax(shares[j], 0);
    for (int j = 0; sum > 0 && j < dims; j++)
        shares[j] *= total / sum;
}

static bool free_followers(Scorer *scorer) {
    const Model *model = scorer->model;
    int before = scorer->repair.residual.freed_count;
    repair_free_followers(&scorer->repair, model->followers, model->follower_count, &scorer->row,
                          0);
    return scorer->repair.residual.freed_count > before;
}

/* The fewest cells that mend the row or, if no few do, those with the largest shares of all. */
static void find_several(Scorer *scorer, double limit, Culprits *culprits) {
    Repair *repair = &scorer->repair;
    Residual *residual = &repair->residual;
    int dims = scorer->model->space.dims;
    culprits->followers_freed = free_followers(scorer);
    int kept = residual->freed_count;
    double d2 = repair->d2, *shares = scorer->shares;

    for (int j = 0; j < dims; j++)
        shares[j] = repair->pivot[j] > 0 ? repair->pull[j] : 0;

    bool mended = repair_until(repair, limit, MOST_TRIED) && residual->freed_count > kept;
    double *offsets = memcpy(repair->pull, residual->offset, (size_t)dims * sizeof(double));
    double relief = d2;
    if (mended) {
        culprits->count = residual->freed_count - kept;
        memcpy(culprits->cells, residual->freed + kept, (size_t)culprits->count * sizeof(int));
        relief = drop_needless(repair, kept, d2, limit, culprits);
        residual_settle(residual);
    }
    for (int j = 0; j < dims; j++) {
        bool stays = mended && offsets[j] == residual->offset[j];
        shares[j] = stays ? 0 : share_of(shares[j], offsets[j], mended ? residual->offset[j] : 0);
    }
    apportion(shares, dims, relief);
    culprits->widespread = !mended || culprits->count > MOST_SUSPECTS;
    rank_by_share(shares, dims, culprits);
}

static Culprits find_culprits(Scorer *scorer, RowScore score, double limit) {
    const Repair *repair = &scorer->repair;
    bool led = score.lead > 0 && repair->pivot[score.lead - 1] > 0;
    Culprits culprits = {.cells = {led ? score.lead - 1 : repair_best(repair)}};
    if (culprits.cells[0] == NONE)
        return culprits;
    if (!led && !one_cell_mends(repair, limit)) {
        find_several(scorer, repair_target(repair, limit), &culprits);
    } else {
        culprits.followers_freed = led && free_followers(scorer);
        scorer->shares[culprits.cells[0]] = repair_relief(repair, culprits.cells[0]);
        culprits.count = 1;
    }
    return culprits;
}

/* As if the culprits were missing, so that no trace of a wild reading is left in the arithmetic. */
static void blank(Scorer *scorer, const Culprits *culprits) {
    for (int k = 0; k < culprits->count; k++)
        *points_column(&scorer->row, culprits->cells[k]) = ABSENT;
    for (int k = 0; culprits->followers_freed && k < scorer->model->follower_count; k++)
        *points_column(&scorer->row, scorer->model->followers[k]) = ABSENT;
}

static Suspect describe(const Scorer *scorer, const Block *block, int i, int j, double offset,
                        double share) {
    const Local *local = scorer->repair.local;
    const Axis *axis = &scorer->model->space.axes[j];
    double z = local->gaussian.mean[j] + offset;
    double expected = axis_value(axis, local->bends ? bend_undo(local->bends[j], z) : z);
    return (Suspect){axis->column, block_column(block, axis->column)[i], expected,
                     fmin(fmax(share, 0), 1)};
}

void scorer_blame(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                  Blame *blame) {
    Repair *repair = &scorer->repair;
    start_in_best_local(scorer, block, i, score, limit->score);
    Culprits culprits = find_culprits(scorer, score, limit->score);
    blank(scorer, &culprits);
    residual_start(&repair->residual, &repair->local->gaussian, &scorer->row, 0);
    residual_settle(&repair->residual);
    *blame = (Blame){.count = culprits.count, .widespread = culprits.widespread};
    for (int k = 0; k < culprits.count; k++) {
        int j = culprits.cells[k];
        blame->suspects[k] = describe(scorer, block, i, j, repair->residual.offset[j],
                                      scorer->shares[j] / repair->first_d2);
    }
}

void scorer_expect(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                   Suspect *columns) {
    Repair *repair = &scorer->repair;
    start_in_best_local(scorer, block, i, score, limit->score);
    double d2 = repair->d2;
    Culprits culprits =
        score.score > limit->score ? find_culprits(scorer, score, limit->score) : (Culprits){0};
    blank(scorer, &culprits);
    repair_start(repair, repair->local, &scorer->row, 0);
    residual_settle(&repair->residual);

    for (int column = 0; column < block->width; column++)
        columns[column] = (Suspect){column, block_column(block, column)[i], NAN, 0};
    for (int j = 0; j < scorer->model->space.dims; j++) {
        double error = repair->pivot[j] > 0 ? repair->pull[j] / repair->pivot[j] : 0;
        Suspect suspect = describe(scorer, block, i, j, repair->residual.offset[j] - error,
                                   repair_relief(repair, j) / d2);
        columns[suspect.column] = suspect;
    }
    for (int k = 0; k < culprits.count; k++) {
        int j = culprits.cells[k];
        columns[scorer->model->space.axes[j].column].share = fmin(scorer->shares[j] / d2, 1);
    }
}
