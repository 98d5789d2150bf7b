#include "model/learn/modes.h"

#include <string.h>

enum { FEWEST_ISLAND_ROWS = 20, MOST_FAULTY_CELLS = 2, REPAIR_TRIALS = 24 };

/* A rarer state cannot be told from a fault. */
static const double LEAST_SHARE = 0.005;
/* The share of the table that a mode's middle 80% of rows must span, or it is an event. Scattered
 * rows get in and out of the fit all through an event, so they must span more. */
static const double ISLAND_SPAN = 0.25, PATCH_SPAN = 0.5;
/* How much of the doubt about a row's state the row before it must remove. */
static const double LEAST_FORESIGHT = 0.15;
/* One row in 700 scores above this in a model that fits, and a cell needs 7 times as many. */
static const double STRAINED_SCORE = 3, STRAINED_SHARE = 0.01;
/* Modes are given up if they flag this share of rows, all over the table, that one model finds
 * ordinary. */
static const double MOST_HARM = 0.01, ORDINARY_SCORE = 2;
/* Or if the main one's distances spread this much more, in their logarithm, than one model's do. */
static const double MOST_LOOSENING = 0.3;

static const double SAME_ROWS = 0.95;

typedef struct {
    Learner *learner;
    const Subset *rows;
    int count; /* of rows */
    const Local *single;
    Cells cells;
    Local *locals; /* this group's, within the model's */
    int local_count, room;
    int owner[MOST_CELLS];  /* by island: the local that it was fitted in, or NONE */
    bool grown[MOST_CELLS]; /* by local: it has been given islands since */
    bool has_event;
    bool *chosen;
    double *single_scores, *scores, *trial;
    Arena arena;
} Search;

static int choose_islands(Search *search, int island, int owner) {
    int count = 0;
    for (int i = 0; i < search->count; i++) {
        int own = search->cells.island[search->cells.cell[i]];
        search->chosen[i] = own == island || (owner != NONE && search->owner[own] == owner);
        count += search->chosen[i];
    }
    return count;
}

static bool recurs(const bool *chosen, int count, double least_span) {
    int total = 0, seen = 0, visits = 0, first = 0, last = 0;
    for (int i = 0; i < count; i++)
        total += chosen[i];
    for (int i = 0; i < count; i++) {
        if (!chosen[i])
            continue;
        visits += i == 0 || !chosen[i - 1];
        first = seen <= total / 10 ? i : first;
        last = seen++ < total - total / 10 ? i : last;
    }
    return visits > 1 && last - first >= least_span * count;
}

/* A machine stays in a state or comes to it by a regular route; bad rows come out of the blue. */
static bool is_foreseeable(const Search *search, int chosen) {
    double after[MOST_CELLS] = {0}, hits[MOST_CELLS] = {0}, foreseen = 0;
    for (int i = 1; i < search->count; i++) {
        after[search->cells.cell[i - 1]]++;
        hits[search->cells.cell[i - 1]] += search->chosen[i];
    }
    for (int cell = 0; cell < search->cells.count; cell++)
        if (after[cell] > 1)
            foreseen += hits[cell] * (hits[cell] - 1) / (after[cell] - 1) / chosen;
    double share = (double)chosen / search->count;
    return foreseen >= share + LEAST_FORESIGHT * (1 - share);
}

/* Whether row i is ordinary but for a cell or two at most. In a narrow table that would mend
 * anything, so most cells must be left. */
static bool is_sensor_fault(const Search *search, const Local *local, int i) {
    Learner *learner = search->learner;
    const Model *model = learner->model;
    int most = MIN(MOST_FAULTY_CELLS, (model->space.dims - model->follower_count - 1) / 2);
    points_gather(&learner->row, &search->rows->points, &i, 1);
    bend_points(local->bends, &learner->row);
    repair_start(&learner->repair, local, &learner->row, 0);
    if (repair_score(&learner->repair, 0, 0) < STRAINED_SCORE)
        return true;
    double target = repair_target(&learner->repair, STRAINED_SCORE);
    repair_free_followers(&learner->repair, model->followers, model->follower_count, &learner->row,
                          0);
    return repair_until(&learner->repair, target, most);
}

/* The local in which most of the chosen rows are sensor faults, or NONE. */
static int faulty_form_of(const Search *search, int chosen) {
    for (int k = 0; k < search->local_count; k++) {
        int faults = 0, trials = 0;
        for (int i = 0, seen = 0; i < search->count; i++) {
            if (search->chosen[i] && seen++ % CEIL_DIV(chosen, REPAIR_TRIALS) == 0) {
                faults += is_sensor_fault(search, &search->locals[k], i);
                trials++;
            }
        }
        if (2 * faults > trials)
            return k;
    }
    return NONE;
}

static bool fit_chosen(Search *search, int index) {
    Arena arena = {0};
    Subset subset;
    Local *local = &search->locals[index];
    bool ok = subset_choose(search->rows, search->chosen, &subset, &arena)
                  ? learner_fit(search->learner, &subset, local)
                  : FAIL_MEMORY(search->learner->estimator.error);
    local->mode = index;
    arena_free(&arena);
    return ok;
}

static bool is_big_enough(const Search *search, int rows) {
    return rows >= FEWEST_ISLAND_ROWS && rows >= LEAST_SHARE * search->count;
}

static bool is_inside_single(const Search *search, int chosen) {
    int inside = 0;
    for (int i = 0; i < search->count; i++)
        inside += search->chosen[i] && search->single_scores[i] < STRAINED_SCORE;
    return 2 * inside > chosen;
}

/* An island is one of these, or else joins one of the locals. */
enum { OWN_MODE = -2, EVENT = -3 };

/* Whether the largest island has rows both before and after the chosen ones. */
static bool is_interlude(const Search *search) {
    const Cells *cells = &search->cells;
    int first = 0, last = search->count - 1;
    while (!search->chosen[first] && cells->island[cells->cell[first]] != 0)
        first++;
    while (!search->chosen[last] && cells->island[cells->cell[last]] != 0)
        last--;
    return !search->chosen[first] && !search->chosen[last];
}

/* An island that comes once is an event, unless it is a large part of the table that the machine
 * did not come back from, or there is no usual state to set it against. */
static int standing_of_one_off(const Search *search, int chosen) {
    bool has_usual = 2 * search->cells.island_size[0] >= search->count;
    if (has_usual && is_interlude(search))
        return EVENT;
    bool inside = is_inside_single(search, chosen);
    /* A sensor that drifts leaves a new island each time that a recipe comes round. */
    int host = inside ? faulty_form_of(search, chosen) : NONE;
    if (host != NONE)
        return host;
    return (has_usual ? chosen > (1 - CORE_SHARE) * search->count : inside) ? OWN_MODE : EVENT;
}

/* A state must come back, and in a way that bad rows do not, unless no island is large enough to
 * say what normal is. */
static int standing_of(const Search *search, int chosen, bool comes_back) {
    if (!comes_back)
        return standing_of_one_off(search, chosen);
    /* A fault's rows join their mode's fit, which leaves them out unless they are its habit. */
    int host = faulty_form_of(search, chosen);
    if (host != NONE)
        return host;
    bool has_majority = search->cells.island_size[0] >= CORE_SHARE * search->count;
    if (!has_majority || is_foreseeable(search, chosen))
        return OWN_MODE;
    return is_inside_single(search, chosen) ? 0 : EVENT;
}

/* One recipe's rows may show only once an idling that the whole table shows again and again. */
static bool recurs_in_table(Search *search, bool *comes_back) {
    Learner *learner = search->learner;
    int count = learner->all.points.count, spare = search->local_count;
    double *scores = NEW(&search->arena, double, count);
    bool *alike = NEW(&search->arena, bool, count);
    if (search->arena.failed)
        return FAIL_MEMORY(learner->estimator.error);
    if (!fit_chosen(search, spare) ||
        !learner_score(learner, &learner->all, &search->locals[spare], scores))
        return false;
    for (int i = 0; i < count; i++)
        alike[i] = scores[i] < STRAINED_SCORE;
    *comes_back = recurs(alike, count, ISLAND_SPAN);
    return true;
}

/* Whether the single fit took in the chosen rows and no others, so that a new one would match it.
 */
static bool is_single_fit(const Search *search, int chosen) {
    int taken = 0, others = 0;
    for (int i = 0; i < search->count; i++) {
        bool fitted = search->single->fitted[search->rows->place[i]];
        taken += fitted && search->chosen[i];
        others += fitted && !search->chosen[i];
    }
    return others == 0 && taken >= SAME_ROWS * chosen;
}

/* Fits a local to all the islands that it owns. */
static bool fit_owner(Search *search, int owner) {
    int chosen = choose_islands(search, NONE, owner);
    search->grown[owner] = false;
    if (owner > 0 || !is_single_fit(search, chosen))
        return fit_chosen(search, owner);
    search->locals[0] = *search->single;
    return true;
}

static bool settle_island(Search *search, int island) {
    int chosen = choose_islands(search, island, NONE);
    bool comes_back = recurs(search->chosen, search->count, ISLAND_SPAN);
    if (!comes_back && search->learner->model->groups.count > 1 &&
        !recurs_in_table(search, &comes_back))
        return false;
    int standing = standing_of(search, chosen, comes_back);
    if (standing == OWN_MODE) {
        search->owner[island] = search->local_count++;
        return fit_owner(search, search->owner[island]);
    }
    if (standing == EVENT) {
        search->has_event = true;
    } else {
        search->owner[island] = standing;
        search->grown[standing] = true;
    }
    return true;
}

/* A few rows make a blunt model, which is worth having only if they would be flagged without it.
 * Gives the first local those that would not, and returns whether any island is left to settle. */
static bool join_small_islands(Search *search) {
    const Cells *cells = &search->cells;
    int fewest = learner_fewest_rows(search->learner);
    bool any_left = false;
    search->owner[0] = 0;
    for (int island = 1; island < cells->island_count; island++) {
        int size = choose_islands(search, island, NONE);
        bool joins = size < fewest && is_inside_single(search, size);
        search->owner[island] = joins ? 0 : NONE;
        any_left |= !joins && is_big_enough(search, size);
    }
    return any_left && cells->island_size[0] >= fewest;
}

static bool settle_islands(Search *search) {
    const Cells *cells = &search->cells;
    bool ok = fit_owner(search, search->local_count++);
    for (int island = 1; ok && island < cells->island_count; island++)
        if (search->owner[island] == NONE && search->local_count < search->room &&
            is_big_enough(search, cells->island_size[island]))
            ok = settle_island(search, island);
    bool several = search->local_count > 1 || search->has_event;
    for (int owner = 0; ok && several && owner < search->local_count; owner++)
        ok = !search->grown[owner] || fit_owner(search, owner);
    return ok;
}

/* Gives each row its lowest score in the locals, and says whether they are better than one. */
static bool score_in_modes(Search *search, bool *better) {
    for (int k = 0; k < search->local_count; k++) {
        if (!learner_score(search->learner, search->rows, &search->locals[k], search->trial))
            return false;
        for (int i = 0; i < search->count; i++)
            search->scores[i] =
                k == 0 ? search->trial[i] : MIN(search->scores[i], search->trial[i]);
    }
    int harmed = 0;
    for (int i = 0; i < search->count; i++)
        harmed += search->chosen[i] =
            search->scores[i] > LEAST_LIMIT && search->single_scores[i] < ORDINARY_SCORE;
    *better =
        (harmed <= MOST_HARM * search->count ||
         !recurs(search->chosen, search->count, PATCH_SPAN)) &&
        search->locals[0].calibration.excess < search->single->calibration.excess + MOST_LOOSENING;
    return true;
}

static bool fit_islands(Search *search) {
    if (join_small_islands(search) && !settle_islands(search))
        return false;
    bool several = search->local_count > 1 || search->has_event;
    if (several && !score_in_modes(search, &several))
        return false;
    if (!several) {
        search->locals[0] = *search->single;
        search->local_count = 1;
        memset(search->owner, 0, sizeof search->owner);
        memcpy(search->scores, search->single_scores, (size_t)search->count * sizeof(double));
    }
    return true;
}

/* Where a mode curves or thins out, its one cloud leaves rows over, again and again and in many
 * columns at once. The cell that they are in then gets a local of its own, as part of that mode. */
static bool patch_cell(Search *search, int cell) {
    int owner = search->owner[search->cells.island[cell]], size = 0, strained = 0;
    for (int i = 0; i < search->count; i++)
        size += search->chosen[i] = search->cells.cell[i] == cell;
    if (owner == NONE || size < learner_fewest_rows(search->learner) ||
        !is_foreseeable(search, size))
        return true;
    for (int i = 0; i < search->count; i++) {
        search->chosen[i] = search->chosen[i] && search->scores[i] > STRAINED_SCORE &&
                            !is_sensor_fault(search, &search->locals[owner], i);
        strained += search->chosen[i];
    }
    if (strained < STRAINED_SHARE * size || !recurs(search->chosen, search->count, PATCH_SPAN))
        return true;
    for (int i = 0; i < search->count; i++)
        search->chosen[i] = search->cells.cell[i] == cell;
    bool ok = fit_chosen(search, search->local_count);
    search->locals[search->local_count++].mode = owner;
    return ok;
}

static bool run_search(Search *search) {
    Learner *learner = search->learner;
    if (!cells_find(learner->estimator.kernels, &search->rows->points, learner->ranges,
                    &search->cells, &search->arena))
        return FAIL_MEMORY(learner->estimator.error);
    if (!learner_score(learner, search->rows, search->single, search->single_scores) ||
        !fit_islands(search))
        return false;
    for (int cell = 0; cell < search->cells.count && search->local_count < search->room; cell++)
        if (learner->training->in_order && !patch_cell(search, cell))
            return false;
    return true;
}

bool modes_find(Learner *learner, const Subset *rows, const Local *single, int room) {
    Model *model = learner->model;
    int count = rows->points.count;
    Search search = {
        learner,          rows,        count, .locals = model->locals + model->local_count,
        .single = single, .room = room};
    search.chosen = NEW(&search.arena, bool, count);
    search.single_scores = NEW(&search.arena, double, count);
    search.scores = NEW(&search.arena, double, count);
    search.trial = NEW(&search.arena, double, count);
    bool ok = run_search(&search);
    model->local_count += search.local_count;
    arena_free(&search.arena);
    return ok;
}
