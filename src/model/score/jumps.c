#include "model/score/jumps.h"

#include "model/fitted.h"

/* A longer excursion is left to the search for stretches. */
enum { LONGEST_ROWS = 32 };

/* Of the limit: a jump that may be one end of an excursion, and one that is beyond doubt. */
static const double FAINT_JUMP = 0.8, CLEAR_JUMP = 1.2;
/* The mean score of rows that look odd. */
static const double ODD_SCORE = 1.5;

typedef struct {
    RowRange rows;
    Evidence evidence;
} Excursion;

bool jumps_init(Jumps *jumps, const Model *model, Arena *arena) {
    *jumps = (Jumps){.model = model, .openings = NEW(arena, Opening, model->signals.count)};
    return jumps->openings != NULL;
}

void jumps_free(Jumps *jumps) {
    buffer_free(&jumps->excursions);
}

/* A sensor that often jumps will pair two jumps by chance. So either the rows between look odd
 * themselves, or both jumps are clear. */
static bool is_borne_out(const Jumps *jumps, const Opening *opening, Jump back) {
    int64_t length = jumps->rows - opening->place;
    return jumps->scores - opening->scores > ODD_SCORE * (double)length ||
           fminf(opening->jump.score, back.score) > CLEAR_JUMP * jumps->model->limit;
}

/* Whether the jump undoes its sensor's last one. If not, it takes that one's place, unless it is
 * too small to matter beside it, or `recovers` from an outlier: the lull between two spells of a
 * fault is no excursion. */
static bool returns(Jumps *jumps, Jump jump, bool recovers) {
    const Model *model = jumps->model;
    if (jump.signal == NONE || jump.score < FAINT_JUMP * model->limit)
        return false;
    Opening *opening = &jumps->openings[jump.signal];
    Jump out = opening->jump;
    bool open = jumps->rows - opening->place <= LONGEST_ROWS;
    if (!open || !(fabsf(out.size + jump.size) < fabsf(out.size) / 2)) {
        if (!recovers && (!open || fabsf(jump.size) > fabsf(out.size) / 2))
            *opening = (Opening){jump, jumps->rows, jumps->scores};
        return false;
    }
    bool borne_out = is_borne_out(jumps, opening, jump);
    *opening = (Opening){0};
    Excursion excursion = {{out.row, jump.row},
                           {fmaxf(out.score, jump.score), jump.signal, out.size}};
    if (!model->for_new_rows && excursion.evidence.deviate > model->limit && borne_out)
        buffer_append(&jumps->excursions, &excursion, sizeof excursion);
    return true;
}

Evidence jumps_step(Jumps *jumps, Jump jump, RowScore *own) {
    const Model *model = jumps->model;
    bool follows_outlier = jumps->was_outlier, is_outlier = own->deviate > model->limit;
    bool returning = returns(jumps, jump, follows_outlier && !is_outlier);
    jumps->was_outlier = is_outlier || (!returning && jump.score > model->limit);
    jumps->scores += MIN(own->deviate, model->limit);
    jumps->rows++;
    if (returning && own->lead == 1 + jump.signal && !model->for_new_rows)
        *own = (RowScore){.cells = own->cells, .mode = own->mode, .component = own->component};
    /* A total's reset has no score. */
    if (returning || follows_outlier || isnan(jump.score))
        return NO_EVIDENCE;
    return (Evidence){jump.score, jump.signal, jump.size};
}

static bool flag_excursion(const Model *model, Excursion excursion, Spool *scores, Bitmap *outliers,
                           Error *error) {
    int64_t rows[256];
    Evidence evidence[COUNT_OF(rows)];
    for (int64_t row = excursion.rows.first; row < excursion.rows.end;) {
        int count = 0;
        for (; count < COUNT_OF(rows) && row < excursion.rows.end; count++) {
            rows[count] = row++;
            evidence[count] = excursion.evidence;
        }
        if (!combine_in_hindsight(model, rows, evidence, count, scores, outliers, error))
            return false;
    }
    return true;
}

bool jumps_revise(const Jumps *jumps, Spool *scores, Bitmap *outliers, Error *error) {
    const Excursion *excursions = jumps->excursions.data;
    bool ok = !jumps->excursions.failed || FAIL_MEMORY(error);
    for (int64_t k = 0; ok && k < BUFFER_COUNT(&jumps->excursions, Excursion); k++)
        ok = flag_excursion(jumps->model, excursions[k], scores, outliers, error);
    return ok;
}
