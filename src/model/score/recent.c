#include "model/recent.h"

#include "model/score/ranges.h"
#include "model/score/scorer.h"
#include "model/score/tracks.h"

enum {
    MEMORY_ROWS = 256, /* of the slow averages */
    SLOW_STEP = 16,    /* rows from one of their steps to the next */
    SUDDEN_ROWS = 5    /* after a jump: as long as an alarm's on-delay */
};

/* These were chosen on ten logs of real plants. */

/* What is news: an error's departure, in its mean departures; a jump, in its mean steps; and a
 * reading beyond its range, in that range's widths. */
static const float NEWS = 8, LEAP = 3;
static const double BEYOND = 0.3;
/* Times that last: a sensor that drifts has strayed so far that the row is an outlier. */
static const float STRAYING = 2;
/* A range widens in about 25 rows, and returns in about 20 slow steps. */
static const double WIDENING = 0.04, RETURNING = 0.05;
/* The share of outliers from which the baseline is taken to be out of date. */
static const float STALE_SHARE = 0.03F;

static const Surprise NO_SURPRISE = {.column = NONE};

typedef struct {
    int signal; /* or NONE */
    Range range;
    int64_t jumped; /* 1 + the row in which it last jumped out of that, or 0 */
} RecentColumn;

struct Recent {
    const Model *model;
    const HistoryKernels *kernels;
    Limit limit;
    bool adapts;
    RecentColumn *columns;
    Tracks tracks;
    float *slow;         /* by signal: the average of its level */
    float outlier_share; /* by the baseline */
    int64_t rows, component;
};

Recent *recent_new(const Model *model, Isa isa, bool adapts, Arena *arena) {
    Recent *recent = NEW(arena, Recent, 1);
    if (!recent)
        return NULL;
    *recent = (Recent){.model = model,
                       .kernels = KERNELS_FOR(history_kernels, isa),
                       .limit = model_limit(model, 0),
                       .adapts = adapts,
                       .columns = NEW(arena, RecentColumn, model->width),
                       .tracks = tracks_new(model->signals.count, arena),
                       .slow = NEW(arena, float, model->signals.count)};
    if (!recent->columns)
        return NULL;
    for (int j = 0; j < model->width; j++)
        recent->columns[j] = (RecentColumn){
            NONE, .range = {model->fences[j].usual_low, model->fences[j].usual_high}};
    for (int j = 0; !arena->failed && !model_is_classic(model) && j < model->signals.count; j++) {
        const Signal *signal = &model->signals.items[j];
        recent->columns[signal->column].signal = j;
        recent->tracks.step[j] =
            signal->roughest > 0 ? (float)signal->roughest : recent->tracks.step[j];
    }
    return recent;
}

/* ---- Errors ---- */

static double unit_of(const Recent *recent, int j) {
    const Model *model = recent->model;
    return model->mixture.components[recent->component].error_scales[j] *
           model->signals.items[j].spread;
}

static Surprise surprise_at(const Recent *recent, int j, float size, double offset) {
    float error = recent->tracks.last[j];
    return (Surprise){size, recent->model->signals.items[j].column, offset,
                      .is_outward =
                          offset * error > 0 && fabsf(error) > fabsf(recent->tracks.level[j])};
}

/* The test of jumps expects a pull towards the baseline, so a standing offset can pass for one. The
 * way back from a spike is none either. */
static float size_of_jump(const Recent *recent, const Jump *jump) {
    const Tracks *tracks = &recent->tracks;
    int j = jump->signal;
    if (j == NONE || fabsf(tracks->leap[j]) < LEAP * tracks->step[j])
        return 0;
    return tracks_offset(tracks, j) / tracks->leap[j] > 0.25F
               ? jump->score / (float)recent->limit.score
               : 0;
}

static Surprise surprise_in_errors(const Recent *recent, const float *errors, const Jump *jump) {
    const Tracks *tracks = &recent->tracks;
    int furthest = 0;
    float most = 0;
    for (int j = 0; j < tracks->count; j++) {
        float distance =
            fabsf(tracks_offset(tracks, j)) / MAX(tracks->scale[j], tracks->least_scale);
        furthest = distance > most && errors[j] != 0 ? j : furthest;
        most = furthest == j && errors[j] != 0 ? distance : most;
    }
    float jump_size = size_of_jump(recent, jump);
    if (jump_size > fmaxf(most / NEWS, 1))
        return surprise_at(recent, jump->signal, jump_size, jump->size);
    return surprise_at(recent, furthest, most / NEWS,
                       tracks_offset(tracks, furthest) * unit_of(recent, furthest));
}

/* ---- Readings ---- */

/* Widens a range towards a reading beyond it, and says how far beyond that was. */
static Surprise leave_range(Recent *recent, int column, double value) {
    const Model *model = recent->model;
    Range *range = &recent->columns[column].range;
    double offset = value - *range_end(range, value);
    double excess = fabs(offset) - (model->limits ? model->limits[column].tolerance : 0);
    double size = excess > 0 ? excess / (BEYOND * range_width(*range, &model->fences[column])) : 0;
    range_widen(range, value, WIDENING);
    return (Surprise){(float)fmin(size, 1e6), column, offset, .is_outward = true,
                      .is_beyond = true};
}

/* The furthest. Unless the row is an outlier, only the sensors that drift need a look. */
static Surprise leave_ranges(Recent *recent, const Block *block, int i, bool is_outlier) {
    const Model *model = recent->model;
    Surprise most = NO_SURPRISE;
    for (int k = 0; k < (is_outlier ? block->width : model->summary.drifting_count); k++) {
        int column = is_outlier ? k : model->summary.drifting[k];
        double value = block_column(block, column)[i];
        if (!range_excludes(recent->columns[column].range, value) || !model->fences[column].watched)
            continue;
        Surprise one = leave_range(recent, column, value);
        most = one.size > most.size ? one : most;
    }
    return most;
}

static bool is_sudden(Recent *recent, const Jump *jump, Surprise beyond) {
    RecentColumn *column = &recent->columns[beyond.column];
    if (jump->signal != NONE && jump->signal == column->signal &&
        jump->score > recent->limit.score && jump->size / beyond.offset > 1)
        column->jumped = 1 + recent->rows;
    return column->jumped > 0 && recent->rows < column->jumped + SUDDEN_ROWS;
}

/* ---- A row ---- */

/* A size of 1 is at the limit. */
static Evidence evidence_of(const Recent *recent, Surprise surprise, float size) {
    int signal = surprise.column == NONE ? NONE : recent->columns[surprise.column].signal;
    return (Evidence){signal == NONE ? 0 : (float)recent->limit.score * sqrtf(size), signal,
                      (float)surprise.offset};
}

/* Where the baseline flags row after row, the recent rows judge in its place. */
static void adapt(const Recent *recent, Surprise surprise, bool *is_odd, RowScore *score) {
    Evidence own = evidence_of(recent, surprise, surprise.size);
    *is_odd &= surprise.is_beyond;
    score->score = score->deviate =
        fminf(own.deviate, fmaxf(score->score, *is_odd ? 2 * (float)recent->limit.score : 0));
    score->lead = (uint16_t)(1 + own.signal);
    score->offset = own.offset;
}

static void step_slowly(Recent *recent, const Block *block, int i) {
    for (int j = 0; j < recent->tracks.count; j++)
        recent->slow[j] += (recent->tracks.level[j] - recent->slow[j]) * SLOW_STEP / MEMORY_ROWS;
    for (int j = 0; j < block->width; j++)
        range_return(&recent->columns[j].range, &recent->model->fences[j],
                     block_column(block, j) + i, RETURNING);
}

Surprise recent_step(Recent *recent, const Scorer *scorer, const Block *block, int i, bool *is_odd,
                     RowScore *score) {
    bool is_outlier = *is_odd || model_flags(recent->model, &recent->limit, *score);
    const float *errors = scorer->errors && score->cells > 0
                              ? scorer->errors + (ptrdiff_t)i * ewma_stride(recent->tracks.count)
                              : NULL;
    if (errors) {
        recent->component = score->component;
        recent->kernels->track(&recent->tracks, errors);
    }
    Surprise surprise = leave_ranges(recent, block, i, is_outlier);
    if (surprise.size > (is_outlier ? 1 : STRAYING))
        surprise.is_sudden = is_sudden(recent, &scorer->jumps[i], surprise);
    else
        surprise = is_outlier && errors ? surprise_in_errors(recent, errors, &scorer->jumps[i])
                                        : NO_SURPRISE;
    if (!is_outlier && surprise.is_beyond)
        combine(score, evidence_of(recent, surprise, surprise.size / STRAYING));
    if (is_outlier && recent->adapts && recent->outlier_share > STALE_SHARE)
        adapt(recent, surprise, is_odd, score);
    recent->outlier_share += ((float)is_outlier - recent->outlier_share) / MEMORY_ROWS;
    if (recent->rows++ % SLOW_STEP == 0)
        step_slowly(recent, block, i);
    return surprise;
}

bool recent_is_calm(const Recent *recent, double ratio) {
    const Tracks *tracks = &recent->tracks;
    const Signal *signals = recent->model->signals.items;
    bool is_restless = false;
    for (int j = 0; j < tracks->count; j++)
        is_restless |=
            (signals[j].roughest > 0) & ((tracks->step[j] > ratio * signals[j].roughest) |
                                         (tracks_swing(tracks, j) > ratio * signals[j].widest));
    return !is_restless;
}

Lately recent_of(const Recent *recent, int column) {
    int j = recent->columns[column].signal;
    if (j == NONE)
        return (Lately){0};
    const Tracks *tracks = &recent->tracks;
    const Signal *signal = &recent->model->signals.items[j];
    return (Lately){.level = tracks->level[j],
                    .slow = recent->slow[j],
                    .unit = unit_of(recent, j),
                    .noise = signal->roughest > 0 ? tracks->step[j] / signal->roughest : 0,
                    .swing = signal->widest > 0 ? tracks_swing(tracks, j) / signal->widest : 0,
                    .is_rough = tracks->step[j] > tracks->scale[j],
                    .is_centred = fabsf(tracks->level[j]) < 1 + tracks_swing(tracks, j)};
}

static void exchange_range(Range *range, Tape *tape) {
    Range saved = *range;
    tape_double(tape, &saved.low);
    tape_double(tape, &saved.high);
    if (saved.low <= saved.high) /* a counter's has no ends, which a tape cannot say */
        *range = saved;
}

void recent_exchange(Recent *recent, int column, Tape *tape) {
    if (column == NONE) {
        tape_count(tape, &recent->rows, 0, TAPE_MOST);
        tape_count(tape, &recent->component, 0, MAX(recent->model->mixture.count - 1, 0));
        tape_float(tape, &recent->outlier_share);
        return;
    }
    RecentColumn *own = &recent->columns[column];
    const Tracks *tracks = &recent->tracks;
    float *parts[] = {tracks->level, tracks->scale, tracks->bias,
                      tracks->last,  tracks->step,  recent->slow};
    exchange_range(&own->range, tape);
    tape_count(tape, &own->jumped, 0, TAPE_MOST);
    for (int k = 0; own->signal != NONE && k < COUNT_OF(parts); k++)
        tape_float(tape, &parts[k][own->signal]);
}
