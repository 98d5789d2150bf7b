#include "model/relations.h"

#include <string.h>

/* Shares of a column's variance that the earlier columns leave over. Under the first, it follows
 * from them; under the second, it does if rounding is much of what is left. */
static const double EXACT = 1e-8, CLOSE = 1e-3, ROUNDING_SHARE = 1.0 / 3;
/* Makes a singular correlation matrix invertible, and is far below any real signal. */
static const double EXACT_FLOOR = 1e-12;
/* A term is real if it moves the column by this many times what the relation leaves over. */
static const double CLEAR_TERM = 3;

static bool is_constant(const Local *local, int j) {
    return gaussian_variance(&local->gaussian, j) <= local->floors[j] * (1 + CLOSE);
}

/* Row j of the whitening is the regression of coordinate j on the earlier ones. */
static const double *regression(const Gaussian *gaussian, int j) {
    return gaussian->whiten.weights + (size_t)j * (size_t)gaussian->dims;
}

static double left_over(const Gaussian *gaussian, int j) {
    return 1 / (regression(gaussian, j)[j] * regression(gaussian, j)[j]);
}

static bool follows(const Local *local, int j) {
    const double *weights = regression(&local->gaussian, j);
    double rounding = 0,
           share = left_over(&local->gaussian, j) / gaussian_variance(&local->gaussian, j);
    for (int k = 0; k <= j; k++)
        rounding += weights[k] * weights[k] * local->floors[k];
    return share < EXACT || (share < CLOSE && rounding > ROUNDING_SHARE);
}

int relations_rank(const Local *local) {
    int rank = 0;
    for (int j = 0; j < local->gaussian.dims; j++)
        rank += !is_constant(local, j) && !follows(local, j);
    return MIN(rank, MAX(local->fitted_rows - 1, 0));
}

static double covariance(const Gaussian *gaussian, int j, int k) {
    return gaussian_covariance_row(gaussian, MAX(j, k))[MIN(j, k)];
}

/* `basis` is the cloud of the independent coordinates, which are `kept`. */
static Relation express(const Model *model, const Gaussian *whole, const Gaussian *basis,
                        const int *kept, int j) {
    const Axis *axis = &model->space.axes[j];
    Relation relation = {.column = axis->column, .offset = axis_value(axis, whole->mean[j])};
    for (int a = 0; a < basis->dims; a++) {
        const Axis *term = &model->space.axes[kept[a]];
        double slope = 0;
        for (int b = 0; b < basis->dims; b++)
            slope += gaussian_precision_row(basis, a)[b] * covariance(whole, j, kept[b]);
        if (slope * slope * gaussian_own_variance(basis, a) <
            CLEAR_TERM * CLEAR_TERM * left_over(whole, j))
            continue;
        double weight = slope * axis->spread / term->spread;
        relation.offset -= weight * axis_value(term, whole->mean[kept[a]]);
        if (relation.term_count < MOST_TERMS) {
            relation.terms[relation.term_count] = term->column;
            relation.weights[relation.term_count] = weight;
        }
        relation.term_count++;
    }
    return relation;
}

static bool express_all(Model *model, const Gaussian *whole, const int *kept, int kept_count,
                        Arena *scratch) {
    Relation *relations = NEW(&model->arena, Relation, model->follower_count);
    Gaussian basis;
    if (!relations || !gaussian_init(&basis, kept_count, scratch))
        return false;
    for (int a = 0; a < kept_count; a++)
        for (int b = 0; b <= a; b++)
            gaussian_covariance_row(&basis, a)[b] = covariance(whole, kept[a], kept[b]);
    gaussian_factor(&basis); /* part of a positive definite matrix, so one itself */
    gaussian_invert(&basis);
    int count = 0;
    for (int k = 0; k < model->follower_count; k++) {
        relations[count] = express(model, whole, &basis, kept, model->followers[k]);
        count += relations[count].term_count > 0; /* twins among the others may leave none clear */
    }
    model->summary.relations = relations;
    model->summary.relation_count = count;
    return true;
}

bool relations_find(Model *model, const Local *whole) {
    Arena scratch = {0};
    int dims = model->space.dims, kept_count = 0;
    int *followers = NEW(&model->arena, int, dims), *kept = NEW(&scratch, int, dims);
    bool ok = followers && kept;
    for (int j = 0; ok && j < dims; j++) {
        bool bent = whole->bends && whole->bends[j].rate != 0;
        if (!bent && !is_constant(whole, j) && follows(whole, j))
            followers[model->follower_count++] = j;
        else
            kept[kept_count++] = j;
    }
    model->followers = followers;
    ok = ok && (model->follower_count == 0 ||
                express_all(model, &whole->gaussian, kept, kept_count, &scratch));
    arena_free(&scratch);
    return ok;
}

bool relations_find_exact(Model *model) {
    const Gaussian *singular = &model->locals[0].gaussian;
    int dims = singular->dims;
    if (singular->whiten.outputs == dims)
        return true;
    Arena scratch = {0};
    Local whole = {.floors = NEW(&scratch, double, dims)};
    bool ok = gaussian_init(&whole.gaussian, dims, &scratch);
    for (int j = 0; ok && j < dims; j++) {
        double *row = gaussian_covariance_row(&whole.gaussian, j);
        memcpy(row, gaussian_covariance_row(singular, j), (size_t)dims * sizeof *row);
        row[j] += EXACT_FLOOR;
    }
    ok = ok && (!gaussian_factor(&whole.gaussian) || relations_find(model, &whole));
    model->follower_count = 0; /* a reduced distance cannot see them disagree */
    arena_free(&scratch);
    return ok;
}
