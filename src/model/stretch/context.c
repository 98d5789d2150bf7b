/* How unlike other times each moment is, over all signals together. At each of a few widths, every
 * trace's window means are put in their own standard deviations, and their squares added up. It
 * ranks rows, and flags none. */
#include "model/stretch/finding.h"

enum { WIDTHS = 4, WIDTH_RATIO = 4, FEWEST_WINDOWS = 6, SIGNALS_PER_TASK = 8 };

/* The weight of the rows' own scores, which are averaged over all but the widest windows. */
static const float SCORE_WEIGHT = 0.75F;
/* A scale is taken at this quantile, which is so many deviations of a normal variable's distance
 * from its mean, or of the variable itself. */
static const double TAIL = 0.9, TWO_SIDED = 1.645, ONE_SIDED = 1.28;
/* In spreads, and in deviations: so that a sensor or a table that barely moves makes no stir. */
static const double TRACE_FLOOR = 0.03, SUM_FLOOR = 0.1;

typedef struct {
    const Digest *digest;
    Series *series; /* by worker */
    float *drafts;  /* by worker, width and bin */
    float *squares; /* by width and bin */
} Survey;

/* Adds each window's value to the bins at its middle, and the end ones' to those beyond. */
static void spread_over_bins(const Series *series, const float *values, float *sums) {
    int offset = (series->width - series->stride) / 2, place = 0;
    for (int i = 0; i < series->window_count; i++) {
        int end = i + 1 < series->window_count ? offset + (i + 1) * series->stride : series->count;
        for (; place < end; place++)
            sums[series->bins[place]] += values[i];
    }
}

static void add_squares(Series *series, int width, float *squares) {
    series_slide(series, width);
    int count = series->window_count;
    float centre = (float)rough_quantile(series->means, count, NAN, 0.5);
    double deviation = rough_quantile(series->means, count, centre, TAIL) / TWO_SIDED;
    float weight = (float)pow(series_scale(series, hypot(deviation, TRACE_FLOOR)), -2);
    for (int i = 0; i < count; i++)
        series->means[i] = weight * (series->means[i] - centre) * (series->means[i] - centre);
    spread_over_bins(series, series->means, squares);
}

static void survey_signal(const Digest *digest, Series *series, int j, float *squares) {
    const Channel *channel = &digest->channels[j];
    for (int trace = 0; trace < TRACE_COUNT; trace++) {
        if ((TRACES[trace].aspect == GIVEN_PEERS && channel->peer_count == 0) ||
            TRACES[trace].scale > digest->bin_rows)
            continue;
        series_load_values(series, digest_trace(digest, j, trace), digest->bin_count);
        for (int n = 0, width = 1; n < WIDTHS && width * FEWEST_WINDOWS <= series->count;
             n++, width *= WIDTH_RATIO)
            add_squares(series, width, squares + n * digest->bin_count);
    }
}

/* A switch's pulses are how it works, and say nothing of the moment. */
static bool survey_signals(void *context, int worker, int64_t task, Error *error) {
    (void)error;
    const Survey *survey = context;
    const Digest *digest = survey->digest;
    int first = (int)task * SIGNALS_PER_TASK;
    for (int j = first; j < MIN(first + SIGNALS_PER_TASK, digest->model->signals.leaders); j++)
        if (!digest->channels[j].is_switch && !digest->channels[j].wraps)
            survey_signal(digest, &survey->series[worker], j,
                          survey->drafts + worker * WIDTHS * digest->bin_count);
    return true;
}

static bool add_draft(void *context, int worker, int64_t task, Error *error) {
    (void)task, (void)error;
    const Survey *survey = context;
    int count = WIDTHS * survey->digest->bin_count;
    float *draft = survey->drafts + worker * count;
    for (int i = 0; i < count; i++) {
        survey->squares[i] += draft[i];
        draft[i] = 0;
    }
    return true;
}

static void add_deviates(float *squares, int count, float *context) {
    for (int bin = 0; bin < count; bin++)
        squares[bin] = sqrtf(squares[bin]);
    double centre = rough_quantile(squares, count, NAN, 0.5);
    double scale = (rough_quantile(squares, count, NAN, TAIL) - centre + SUM_FLOOR) / ONE_SIDED;
    for (int bin = 0; bin < count; bin++)
        context[bin] += (float)((squares[bin] - centre) / scale / WIDTHS);
}

static void add_scores(const Digest *digest, Series *series, float *context) {
    series_load_values(series, digest->scores, digest->bin_count);
    for (int n = 0, width = 1; n < WIDTHS - 1 && width <= series->count;
         n++, width *= WIDTH_RATIO) {
        series_slide(series, width);
        for (int i = 0; i < series->window_count; i++)
            series->means[i] *= SCORE_WEIGHT / (WIDTHS - 1);
        spread_over_bins(series, series->means, context);
    }
}

const float *context_of_bins(const Job *job, const Digest *digest, Arena *arena) {
    int bins = digest->bin_count;
    float *context = NEW(arena, float, bins);
    Survey survey = {digest, series_for_workers(job, digest, arena),
                     NEW(arena, float, job->threads *WIDTHS *bins),
                     NEW(arena, float, WIDTHS *bins)};
    Job quiet = *job;
    quiet.progress = NULL;
    Tasks tasks = {"", CEIL_DIV(digest->signals, SIGNALS_PER_TASK), &survey, survey_signals,
                   add_draft};
    Error unused;
    if (arena->failed || !job_run(&quiet, &tasks, &unused))
        return NULL;
    for (int n = 0; n < WIDTHS; n++)
        add_deviates(survey.squares + n * bins, bins, context);
    add_scores(digest, survey.series, context);
    return context;
}
