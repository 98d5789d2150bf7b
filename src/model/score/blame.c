/* Which cells put a row over the limit, and what they should have been. */
#include <string.h>

#include "math/ranking.h"
#include "model/score/scorer.h"

enum {
    MOST_FREED = 32,
    RIVALS = 5,                        /* components that are tried besides a row's own */
    MOST_RECHECKED = 2 * MOST_SUSPECTS /* with more culprits, the upset is wide in any case */
};

/* In spreads. A reading of 1e30 would otherwise leave only rounding error once it was replaced. */
static const double FARTHEST = 1e4;
/* In the standard deviations of its component: a cell that has clearly moved. */
static const double FAR_OUT = 3;
/* Of a row's score, what may be left once it is mended. */
static const double MENDED_SHARE = 0.7;
/* Followers that agree take at most about 1 each off a distance; this allows for chance. */
static const double AGREEMENT_EACH = 2, AGREEMENT_SLACK = 15;

/* A row in one component, with the cells that are under suspicion. */
typedef struct {
    Scorer *scorer;
    const Model *model;
    const Block *row;
    const Component *component;
    double first_d2;
    int spared; /* freed cells that are no suspects: missing ones, and followers that agree */
    int count;  /* of the scorer's culprits */
    bool mended;
} Inquiry;

/* A sensor cannot be replaced while its copy in other units, or a total, still vouches for it. So
 * the followers are freed, unless they disagree with their sources: then they are evidence. */
static void start_in(Inquiry *inquiry, const Component *component) {
    Scorer *scorer = inquiry->scorer;
    Repair *repair = &scorer->repair;
    const Signals *signals = &inquiry->model->signals;
    for (int j = 0; j < signals->count; j++)
        *points_column(&scorer->row, j) = *points_column(&scorer->points, j);
    log_transform_points(component->transforms, &scorer->row);
    for (int j = 0; j < signals->count; j++)
        *points_column(&scorer->row, j) =
            CLAMP(*points_column(&scorer->row, j), -FARTHEST, FARTHEST);
    repair_start(repair, &component->gaussian, &scorer->row);
    inquiry->first_d2 = repair->d2;
    for (int j = signals->leaders; j < signals->count; j++)
        if (repair->pivot[j] > 0)
            repair_free_cell(repair, j);
    if (inquiry->first_d2 - repair->d2 >
        AGREEMENT_EACH * (signals->count - signals->leaders) + AGREEMENT_SLACK)
        repair_start(repair, &component->gaussian, &scorer->row);
    inquiry->component = component;
    inquiry->spared = repair->residual.freed_count;
}

/* The cell whose replacement makes the row likeliest in the component at hand, and the cost then.
 */
static int best_cell(const Inquiry *inquiry, double *cost) {
    const Repair *repair = &inquiry->scorer->repair;
    int best = repair_best(repair), cells = inquiry->model->signals.count - inquiry->spared - 1;
    *cost = INFINITY;
    if (best != NONE) {
        double left = fmax(repair->d2 - repair_relief(repair, best), 0);
        *cost = mixture_cost(&inquiry->model->mixture, inquiry->component, left, cells) +
                log(repair->pivot[best]);
    }
    return best;
}

/* The router's cost of the row in component k, but for its farthest cell. */
static float trimmed_cost(const Router *router, int k, const Points *point) {
    size_t first = (size_t)k * (size_t)point->dims;
    float sum = 0, farthest = 0;
    for (int j = 0; j < point->dims; j++) {
        double z = *points_column(point, j);
        float standard = (float)CLAMP(z, -FARTHEST, FARTHEST) * router->scales[first + j] +
                         router->shifts[first + j];
        float square = is_absent(z) ? 0 : standard * standard;
        sum += MIN(square, farthest);
        farthest = MAX(square, farthest);
    }
    return router->penalties[k] + sum;
}

typedef struct {
    int items[RIVALS], count;
} Rivals;

static Rivals rivals_of(const Inquiry *inquiry, int own) {
    const Mixture *mixture = &inquiry->model->mixture;
    int group = mixture_group(mixture, groups_find(&inquiry->model->groups, inquiry->row, 0));
    Rivals rivals = {0};
    Ranking ranking = RANKING(rivals.items, RIVALS);
    for (int k = 0; k < mixture->count; k++)
        if (k != own && component_admits(&mixture->components[k], group))
            ranking_offer(&ranking, -trimmed_cost(&mixture->router, k, &inquiry->scorer->points),
                          &k);
    rivals.count = ranking.count;
    return rivals;
}

static double cost_if_mended(Inquiry *inquiry, int k) {
    double cost = 0;
    start_in(inquiry, &inquiry->model->mixture.components[k]);
    best_cell(inquiry, &cost);
    return cost;
}

/* A bad cell can push its row into the wrong component, so the likeliest few are tried with one
 * cell replaced. Its own is mostly the best, so that comes last. */
static void start_in_best_component(Inquiry *inquiry, int own) {
    Rivals rivals = rivals_of(inquiry, own);
    int best = own;
    double least = INFINITY;
    for (int n = 0; n < rivals.count; n++) {
        double cost = cost_if_mended(inquiry, rivals.items[n]);
        best = cost < least ? rivals.items[n] : best;
        least = MIN(cost, least);
    }
    if (cost_if_mended(inquiry, own) > least)
        start_in(inquiry, &inquiry->model->mixture.components[best]);
}

static bool is_within(const Inquiry *inquiry, double d2, double target) {
    int freed = inquiry->scorer->repair.residual.freed_count;
    return component_full_distance(inquiry->component, d2, freed) <= target;
}

static void accuse(Inquiry *inquiry, int j) {
    repair_free_cell(&inquiry->scorer->repair, j);
    inquiry->scorer->culprits[inquiry->count++] = j;
}

/* In the component's own standard deviations. */
static double remoteness(const Inquiry *inquiry, int j, double offset) {
    return fabs(offset) / sqrt(gaussian_variance(&inquiry->component->gaussian, j));
}

/* Frees the culprits but one, and returns what that takes off the distance. */
static double refree(const Inquiry *inquiry, int left_out) {
    Residual *residual = &inquiry->scorer->repair.residual;
    double relief = 0;
    residual->freed_count = inquiry->spared;
    for (int k = 0; k < inquiry->count; k++)
        if (k != left_out)
            relief += residual_free_cell(residual, inquiry->scorer->culprits[k]);
    return relief;
}

/* Sensors that have moved together vouch for one another, so all that are far out are freed at
 * once. The most helpful of the rest follow, and then any that was not needed is put back. */
static void accuse_several(Inquiry *inquiry, double target) {
    Repair *repair = &inquiry->scorer->repair;
    int *culprits = inquiry->scorer->culprits;
    double d2 = repair->d2;
    for (int j = 0; j < inquiry->model->signals.count && inquiry->count < MOST_FREED; j++)
        if (repair->pivot[j] > 0 && remoteness(inquiry, j, repair->residual.offset[j]) > FAR_OUT)
            accuse(inquiry, j);
    while (inquiry->count < MOST_FREED && repair_best(repair) != NONE &&
           (inquiry->count == 0 || !is_within(inquiry, repair->d2, target)))
        accuse(inquiry, repair_best(repair));
    inquiry->mended = is_within(inquiry, repair->d2, target);
    for (int k = inquiry->count - 1;
         k >= 0 && inquiry->count > 1 && inquiry->count <= MOST_RECHECKED; k--)
        if (is_within(inquiry, d2 - refree(inquiry, k), target))
            memmove(&culprits[k], &culprits[k + 1], (size_t)(--inquiry->count - k) * sizeof(int));
}

/* Any cell or two would bring a row that is barely over the limit back under it, so such a row must
 * come well under. */
static void find_culprits(Inquiry *inquiry, RowScore score, double limit) {
    Repair *repair = &inquiry->scorer->repair;
    double mended_score =
        fmin(limit, fmax(MENDED_SHARE * score.score, inquiry->model->mixture.doubtful_score));
    double target = model_distance_at(inquiry->model, inquiry->component, mended_score), cost = 0;
    int best = best_cell(inquiry, &cost);
    if (best == NONE)
        return;
    double left = repair->d2 - repair_relief(repair, best);
    if (component_full_distance(inquiry->component, left, inquiry->spared + 1) <= target)
        accuse(inquiry, best);
    else
        accuse_several(inquiry, target);
}

/* Starts again with the culprits missing, so that no trace of a wild reading is left, and moves
 * them to their expected values. Each one's share of what that takes off goes by how far it moves.
 */
static void settle(Inquiry *inquiry) {
    Scorer *scorer = inquiry->scorer;
    Repair *repair = &scorer->repair;
    const Gaussian *gaussian = &inquiry->component->gaussian;
    double *shares = memset(scorer->shares, 0, (size_t)gaussian->dims * sizeof(double)), sum = 0;
    for (int k = 0; k < inquiry->count; k++)
        shares[scorer->culprits[k]] = repair->residual.offset[scorer->culprits[k]];
    for (int k = 0; k < inquiry->spared + inquiry->count; k++) {
        int j =
            k < inquiry->spared ? repair->residual.freed[k] : scorer->culprits[k - inquiry->spared];
        *points_column(&scorer->row, j) = ABSENT;
    }
    repair_start(repair, gaussian, &scorer->row);
    residual_settle(&repair->residual);
    for (int k = 0; k < inquiry->count; k++) {
        int j = scorer->culprits[k];
        double moved = shares[j] - repair->residual.offset[j];
        sum += shares[j] = moved * moved;
    }
    for (int j = 0; j < gaussian->dims; j++)
        shares[j] = (sum > 0 ? shares[j] / sum * (inquiry->first_d2 - repair->d2) : 0) +
                    repair_relief(repair, j);
}

/* A sensor that is off is expected to read zero, and not rounding error. */
static double settled(const Signal *signal, double expected) {
    return fabs(expected) < signal->spread / FARTHEST ? 0 : expected;
}

static Suspect describe(const Inquiry *inquiry, int j, RowScore score) {
    const Repair *repair = &inquiry->scorer->repair;
    const Signal *signal = &inquiry->model->signals.items[j];
    double value = signal->is_muted ? NAN : *block_column(inquiry->row, signal->column);
    if (j == score.lead - 1 && isfinite(score.offset))
        return (Suspect){signal->column, value, settled(signal, value - score.offset), 1};
    double error = repair->pivot[j] > 0 ? repair->gradient[j] / repair->pivot[j] : 0;
    double z = inquiry->component->gaussian.mean[j] + repair->residual.offset[j] - error;
    double expected = settled(
        signal, signal_value(signal, log_transform_undo(inquiry->component->transforms, j, z)));
    if (signal->period > 0 && !isnan(value))
        expected = value - remainder(value - expected, signal->period);
    double share = j == score.lead - 1 ? 1 : inquiry->scorer->shares[j] / inquiry->first_d2;
    return (Suspect){signal->column, value, signal->is_total ? NAN : expected,
                     fmin(fmax(share, 0), 1)};
}

static Inquiry inquire(Scorer *scorer, const Block *row, RowScore score, double limit,
                       bool accusing) {
    Inquiry inquiry = {.scorer = scorer, .model = scorer->model, .row = row, .mended = true};
    signals_project(&scorer->model->signals, scorer->kernels, row, (Sequence){0}, &scorer->points);
    scorer->row.count = 1;
    if (accusing && !score.lead)
        start_in_best_component(&inquiry, score.component);
    else
        start_in(&inquiry, &scorer->model->mixture.components[score.component]);
    if (accusing && !score.lead)
        find_culprits(&inquiry, score, limit);
    else if (score.lead && scorer->repair.pivot[score.lead - 1] > 0)
        accuse(&inquiry, score.lead - 1);
    settle(&inquiry);
    return inquiry;
}

void scorer_blame(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                  Blame *blame) {
    Block row = block_part(block, i, 1);
    *blame = (Blame){0};
    if (score.cells == 0)
        return;
    Inquiry inquiry = inquire(scorer, &row, score, limit->score, true);
    if (score.lead) {
        blame->suspects[blame->count++] = describe(&inquiry, score.lead - 1, score);
        return;
    }
    Ranking ranking = RANKING(blame->suspects, MOST_SUSPECTS);
    for (int k = 0; k < inquiry.count; k++) {
        Suspect suspect = describe(&inquiry, scorer->culprits[k], score);
        ranking_offer(&ranking, scorer->shares[scorer->culprits[k]], &suspect);
    }
    blame->count = ranking.count;
    blame->widespread = !inquiry.mended || inquiry.count > MOST_SUSPECTS;
}

void scorer_expect(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                   Suspect *columns) {
    Block row = block_part(block, i, 1);
    for (int column = 0; column < block->width; column++)
        columns[column] = (Suspect){column, block_column(block, column)[i], NAN, 0};
    if (scorer->model->signals.count == 0)
        return;
    bool is_outlier = model_flags(scorer->model, limit, score);
    score.lead = is_outlier ? score.lead : 0;
    Inquiry inquiry = inquire(scorer, &row, score, limit->score, is_outlier);
    for (int j = 0; j < scorer->model->signals.count; j++)
        columns[scorer->model->signals.items[j].column] = describe(&inquiry, j, score);
}
