/* From every row's score to the limit, and to the rows that are outliers. */
#include "base/cursor.h"
#include "math/tails.h"
#include "model/fitted.h"

enum {
    STEPS_PER_UNIT = 100,
    LOWEST = -4,
    HIGHEST = 8, /* no table is long enough for its limit to be higher */
    BINS = (HIGHEST - LOWEST) * STEPS_PER_UNIT + 1,
    WINDOW = 32, /* neighbouring rows that are weighed together */
    FEWEST_NEIGHBOURS = WINDOW / 4
};

/* The share of flagged rows that may be false, were the scores normal. */
static const double FALSE_DISCOVERY_RATE = 0.001;
/* To be part of a mild event a row needs the first score, and its neighbours the second on average.
 * A rare swing of a few slow signals holds a whole window between the two. */
static const double MILD_SCORE = 2, MILD_MEAN = 3;
/* A few slow signals give the windows' means a longer upper tail than their spread suggests. */
static const double LONG_TAIL = 1.5;
/* The share of a normal variable below one standard deviation. */
static const double ONE_SD = 0.8413;

#define LIMIT_RULE                                                                                 \
    "The limit is the lowest score, of 4 or more, at which chance would explain at most 0.1% of "  \
    "the rows above it (Benjamini-Hochberg)."
#define EVENT_RULE                                                                                 \
    "A row that scores over 2 also counts if 32 neighbouring rows are far higher on average than " \
    "such runs usually are."

typedef struct {
    int64_t counts[BINS], total;
} Histogram;

static void histogram_add(Histogram *histogram, double score) {
    histogram->counts[(int)((CLAMP(score, LOWEST, HIGHEST) - LOWEST) * STEPS_PER_UNIT)]++;
    histogram->total++;
}

static double bin_start(int bin) {
    return LOWEST + (double)bin / STEPS_PER_UNIT;
}

static double histogram_quantile(const Histogram *histogram, double share) {
    int bin = 0;
    for (int64_t below = histogram->counts[0]; (double)below < share * (double)histogram->total;)
        below += histogram->counts[++bin];
    return bin_start(bin);
}

/* Benjamini and Hochberg's step-up rule, so that a clean table yields nothing at any length. */
static double discovery_limit(const Histogram *histogram) {
    int64_t above = histogram->total;
    for (int bin = 0; bin < BINS; above -= histogram->counts[bin++]) {
        double limit = bin_start(bin),
               by_chance = (double)histogram->total * exp(log_normal_tail(limit));
        if (limit >= LEAST_LIMIT && by_chance <= FALSE_DISCOVERY_RATE * (double)MAX(above, 1))
            return limit;
    }
    return HIGHEST;
}

typedef struct {
    Histogram rows, windows;
} Tally;

/* A window's mean leaves out rows that are outliers by themselves, since a spike says nothing about
 * its neighbours. */
static bool tally_scores(const Spool *scores, Tally *tally, Error *error) {
    Cursor cursor = {.spool = scores};
    double sum = 0;
    int count = 0;
    for (const RowScore *row; (row = cursor_next(&cursor, error));) {
        if (!isnan(row->score))
            histogram_add(&tally->rows, row->score);
        sum += row->score <= LEAST_LIMIT ? row->score : 0;
        count += row->score <= LEAST_LIMIT;
        if (cursor.next % WINDOW != 0)
            continue;
        if (count >= FEWEST_NEIGHBOURS)
            histogram_add(&tally->windows, sum / count);
        sum = count = 0;
    }
    return !cursor.failed;
}

/* Where scores wander slowly by nature, their means spread as widely as they do themselves, and a
 * run of high ones is then no evidence. */
static double window_limit(const Histogram *windows, double limit) {
    double median = histogram_quantile(windows, 0.5);
    double spread = median - histogram_quantile(windows, 1 - ONE_SD);
    return fmax(median + LONG_TAIL * limit * spread, MILD_MEAN);
}

/* `window` has the scores up to row `last`, which is itself high enough to be in a mild event. */
static void flag_mild_event(const float *window, int64_t last, double limit, double mean_limit,
                            Bitmap *outliers) {
    double sum = 0;
    int count = 0;
    for (int k = 0; k < WINDOW; k++) {
        sum += window[k] <= limit ? window[k] : 0;
        count += window[k] <= limit;
    }
    if (count < FEWEST_NEIGHBOURS || sum <= mean_limit * count)
        return;
    for (int64_t row = MAX(last - WINDOW + 1, 0); row <= last; row++)
        if (window[row % WINDOW] > MILD_SCORE)
            bitmap_add(outliers, row);
}

static bool flag_rows(const Spool *scores, double limit, double mean_limit, Bitmap *outliers,
                      Error *error) {
    Cursor cursor = {.spool = scores};
    float window[WINDOW] = {0};
    const RowScore *score = NULL;
    for (int64_t row = 0; (score = cursor_next(&cursor, error)); row++) {
        window[row % WINDOW] = score->score;
        if (score->score > limit)
            bitmap_add(outliers, row);
        if (score->score > MILD_SCORE)
            flag_mild_event(window, row, limit, mean_limit, outliers);
    }
    return !cursor.failed;
}

static bool judge_by_discoveries(const Model *model, const Spool *scores, Limit *limit,
                                 Bitmap *outliers, Error *error) {
    Tally tally = {0};
    if (!tally_scores(scores, &tally, error))
        return false;
    double score = discovery_limit(&tally.rows);
    *limit = (Limit){score, exp(log_normal_tail(score)),
                     model->in_order ? LIMIT_RULE " " EVENT_RULE : LIMIT_RULE};
    double mean_limit = model->in_order ? window_limit(&tally.windows, score) : INFINITY;
    return flag_rows(scores, score, mean_limit, outliers, error);
}

bool model_judge(const Model *model, const Spool *scores, Limit *limit, Bitmap *outliers,
                 Error *error) {
    if (model->alpha == 0)
        return judge_by_discoveries(model, scores, limit, outliers, error);
    *limit = model_fixed_limit(model, 0);
    Cursor cursor = {.spool = scores};
    const RowScore *score = NULL;
    for (int64_t row = 0; (score = cursor_next(&cursor, error)); row++)
        if (model_flags(model, limit, *score))
            bitmap_add(outliers, row);
    return !cursor.failed;
}
