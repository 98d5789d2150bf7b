/* The highest window is grown into a spell, and judged against the windows that are left without
 * that spell or any like it. So no fault widens the scale that it is judged by, however long or
 * often it comes. Recurring then takes its score down by degrees. */
#include "model/stretch/discords.h"

#include <string.h>

enum {
    MOST_PEAKS = 16, /* for each width and side */
    /* The fewest disjoint windows that a series must hold. A bump takes up three. */
    FEWEST_WINDOWS = 6,
    FEWEST_FOR_BUMPS = 16,
    SLACK_PART = 64 /* of a spell: how well its ends are known */
};

/* Of a spell's height: a window that is higher is part of it, or like it. */
static const double LIKE_SHARE = 0.5;
/* Likewise: over half of its values must be this high. */
static const double OFF_SHARE = 0.25;
/* Of the windows: a spell may have the first share, and must leave the second to judge it by. */
static const double LONGEST_SHARE = 0.52, LEAST_REST = 0.25;
/* In deviations: as far as a spell must be from the rest, however abrupt it is. */
static const double LEAST_APART = 3;
/* Turns the unevenness of independent windows into their standard deviation. */
static const double UNEVENNESS = 0.8;
/* Times the 85% point of all heights: about 4.3 deviations, which no judging brings to the limit.
 */
static const double ORDINARY_HEIGHT = 3;
/* A scale from n disjoint windows is widened by this over n, much as Student's t is. */
static const double FEW_WINDOWS = 5;

typedef struct {
    const Series *series;
    Contrast contrast;
    const float *values; /* by window */
    int count;
    int reach; /* windows further apart than this share no bin */
    float side, centre;
    double ordinary; /* a brief peak that is lower is not worth judging */
} Windows;

static float height_at(const Windows *windows, int i) {
    return windows->side * (windows->values[i] - windows->centre);
}

static const float *contrast_with_flanks(const Series *series) {
    int step = series->width / series->stride, count = series->window_count;
    const float *means = series->means;
    memset(series->scratch, 0, (size_t)count * sizeof(float));
    for (int i = step; i < count - step; i++) {
        float before = means[i] - means[i - step], after = means[i] - means[i + step];
        float lesser = MIN(before, after), greater = MAX(before, after);
        series->scratch[i] = MAX(lesser, 0) + MIN(greater, 0);
    }
    return series->scratch;
}

static int highest_unseen(const Windows *windows) {
    int top = NONE;
    float highest = 0;
    for (int i = 0; i < windows->count; i++) {
        if (height_at(windows, i) > highest && !windows->series->seen[i]) {
            highest = height_at(windows, i);
            top = i;
        }
    }
    return top;
}

typedef struct {
    int top, first, end; /* windows */
    int from, to;        /* with the margins that it may have spoilt */
    float height;
} Peak;

static Peak peak_at(const Windows *windows, int top) {
    Peak peak = {top, top, top + 1, .height = height_at(windows, top)};
    while (peak.first > 0 && height_at(windows, peak.first - 1) > LIKE_SHARE * peak.height)
        peak.first--;
    while (peak.end < windows->count && height_at(windows, peak.end) > LIKE_SHARE * peak.height)
        peak.end++;
    /* It may have come on gradually. */
    int margin = windows->reach + MIN((peak.end - peak.first) / 2, windows->count / 8);
    peak.from = MAX(peak.first - margin, 0);
    peak.to = MIN(peak.end + margin, windows->count);
    return peak;
}

/* The windows of other times. */
typedef struct {
    double powers[5]; /* sums of the heights' powers, in those that are unlike the peak */
    int like, spells; /* those that are like it or wilder, and their separate runs */
} Rest;

static void add_powers(Rest *rest, const Windows *windows, int first, int end) {
    double sum = 0, squares = 0, cubes = 0, fourths = 0;
    for (int i = first; i < end; i++) {
        double x = height_at(windows, i), square = x * x;
        sum += x;
        squares += square;
        cubes += square * x;
        fourths += square * square;
    }
    double more[] = {MAX(end - first, 0), sum, squares, cubes, fourths};
    for (int p = 0; p < COUNT_OF(more); p++)
        rest->powers[p] += more[p];
}

static void survey(Rest *rest, const Windows *windows, float height, int first, int end) {
    float like = (float)LIKE_SHARE * height;
    int clear = first; /* the first window beyond the reach of all those like the peak so far */
    for (int i = first; i < end; i++) {
        if (height_at(windows, i) <= like && height_at(windows, i) >= -height)
            continue;
        add_powers(rest, windows, clear, i - windows->reach);
        rest->like++;
        rest->spells += clear == first || i - windows->reach >= clear;
        clear = i + windows->reach + 1;
    }
    add_powers(rest, windows, clear, end);
}

/* From the fourth moment, so that a long tail widens it. It is a normal variable's deviation. */
static double deviation_of(const Rest *rest) {
    const double *s = rest->powers, mean = s[1] / s[0];
    double fourth = s[4] - 4 * mean * s[3] + 6 * mean * mean * s[2] - 3 * pow(mean, 4) * s[0];
    return pow(fmax(fourth, 0) / s[0] / 3, 0.25);
}

/* One over the highest score that can be had by what fills a share of other times, in so many
 * spells. That is about 25 for a few brief repeats, 10 for one long one, and under 6 for weekends
 * or a recipe. */
static double routineness(double share, int spells) {
    return share * spells / sqrt(spells + 2) + 3 * share * share;
}

/* How far a window at other times lies from the line between those `step` before and after it, as a
 * root mean square in which none counts for more than `most`. */
static double unevenness(const Windows *windows, Peak peak, int step, double most) {
    const float *means = windows->series->means;
    int count = 0;
    double squares = 0;
    for (int i = step; i < windows->count - step; i++) {
        double bend = fabs(means[i] - (means[i - step] + means[i + step]) / 2.0);
        bool is_elsewhere = i < peak.from || i >= peak.to;
        squares += is_elsewhere ? MIN(bend, most) * MIN(bend, most) : 0;
        count += is_elsewhere;
    }
    return sqrt(squares / MAX(count, 1));
}

/* Whether the step from window i to the first that is clear of it may lead into a spell like one of
 * this height, or out of one. */
static bool borders_like(const Windows *windows, int i, double height) {
    int before = MAX(i - windows->reach, 0),
        after = MIN(i + 2 * windows->reach, windows->count - 1);
    return MAX(height_at(windows, before), height_at(windows, after)) > LIKE_SHARE * height;
}

/* A sensor that wanders may stray far by chance, but not at a stroke. This is the lesser of a long
 * spell's steps in and out, in the deviations of steps at other times; 0 if either is gentle. */
static double abruptness(const Windows *windows, Peak peak, double height) {
    int reach = windows->reach, half = CEIL_DIV(reach, 2), count = 0;
    double step = height, squares = 0;
    if (peak.end - peak.first < 2 * reach)
        return 0;
    if (peak.first > half)
        step = height_at(windows, peak.first + half) - height_at(windows, peak.first - half - 1);
    if (peak.end + half < windows->count)
        step = fmin(step,
                    height_at(windows, peak.end - 1 - half) - height_at(windows, peak.end + half));
    if (step < LIKE_SHARE * height)
        return 0;
    for (int i = 0; i + reach < windows->count; i++) {
        double other = MIN(fabsf(windows->values[i + reach] - windows->values[i]), step / 2);
        bool is_elsewhere = (i + reach < peak.first - half || i >= peak.end + half) &&
                            !borders_like(windows, i, height);
        squares += is_elsewhere ? other * other : 0;
        count += is_elsewhere;
    }
    return step / series_scale(windows->series, sqrt(squares / MAX(count, 1)));
}

/* The peak's height in standard deviations. Leaving out its likes can leave too calm a rest, and
 * the lesser of two differences is zero all along a ramp; a random walk would pass by either. So
 * the deviation is at least what the series moves by over the peak's own length. */
static double deviate_of(const Windows *windows, Peak peak, const Rest *rest, double height,
                         bool is_level) {
    const Series *series = windows->series;
    int length = series->in_order ? peak.end - peak.first : 0;
    double deviation = deviation_of(rest), apart = height / series_scale(series, deviation);
    if (is_level && apart > DISCORD_LIMIT) {
        bool bumps = windows->contrast == AGAINST_FLANKS;
        double moves =
            bumps ? unevenness(windows, peak, windows->reach / 2, height / 2)
                  : unevenness(windows, peak, MIN(length / 2, windows->count / 8), height / 4);
        deviation = fmax(deviation, UNEVENNESS * moves);
    }
    double doubt = 1 + FEW_WINDOWS * (windows->reach + length / 2.0) / rest->powers[0];
    double deviate = height / series_scale(series, deviation) / doubt;
    bool may_be_abrupt = windows->contrast == AGAINST_ALL && apart > LEAST_APART;
    double edges = may_be_abrupt ? abruptness(windows, peak, height) : 0;
    return edges > DISCORD_LIMIT ? fmax(deviate, sqrt(apart * edges)) : deviate;
}

/* Sets the discord's score and height. */
static void judge(const Windows *windows, Peak peak, Discord *discord) {
    Rest rest = {0};
    survey(&rest, windows, peak.height, 0, peak.from);
    survey(&rest, windows, peak.height, peak.to, windows->count);
    int length = peak.end - peak.first, others = windows->count - (peak.to - peak.from);
    discord->score = 0;
    if (rest.powers[0] < LEAST_REST * windows->count || length > LONGEST_SHARE * windows->count)
        return;
    double height = peak.height - rest.powers[1] / rest.powers[0];
    double deviate = deviate_of(windows, peak, &rest, height, discord->kind.scale == 0);
    /* A bump shows only in its middle windows, but fills a whole one. */
    int like = MAX(rest.like, rest.spells * windows->series->width / windows->series->stride);
    discord->score = 1 / hypot(1 / deviate, routineness((double)like / others, rest.spells));
    discord->height = windows->side * height;
    discord->usual = windows->series->means[peak.top] - discord->height;
}

RowRange best_run(const float *values, RowRange within, double usual, double height) {
    RowRange best = {within.first, within.first};
    double sum = 0, most = 0;
    for (int64_t i = within.first, first = i; i < within.end; i++) {
        sum += isnan(values[i]) ? 0 : (values[i] - usual) / height - LIKE_SHARE;
        if (sum > most) {
            most = sum;
            best = (RowRange){first, i + 1};
        } else if (sum <= 0) {
            sum = 0;
            first = i + 1;
        }
    }
    return best;
}

static double share_off(const Series *series, RowRange run, const Discord *discord) {
    int off = 0;
    for (int64_t i = run.first; i < run.end; i++)
        off += (series->values[i] - discord->usual) / discord->height > OFF_SHARE;
    return off / (double)(run.end - run.first);
}

/* Trims the windows to what is off in them. False if that is far too brief for their width, or is a
 * few bursts that narrower windows describe better. */
static bool place(const Series *series, Peak peak, int narrowest, Discord *discord) {
    int first = peak.first * series->stride, end = (peak.end - 1) * series->stride + series->width;
    RowRange within = {first, peak.end == series->window_count ? series->count : end};
    RowRange run = best_run(series->values, within, discord->usual, discord->height);
    if (2 * (run.end - run.first) < MAX(series->width, narrowest + 1))
        return false;
    int64_t slack = (run.end - run.first) / SLACK_PART; /* it may be still going on */
    run.first = run.first <= slack ? 0 : run.first;
    run.end = series->count - run.end <= slack ? series->count : run.end;
    discord->first = series->bins[run.first];
    discord->end = series->bins[run.end - 1] + 1;
    discord->height = series_mean(series, (int)run.first, (int)run.end) - discord->usual;
    return series->measure >= SWITCHINGS || share_off(series, run, discord) > 0.5;
}

static void search_side(const Windows *windows, Discord discord, int narrowest, Buffer *found) {
    bool *seen = memset(windows->series->seen, 0, (size_t)windows->count);
    for (int n = 0, top = 0; n < MOST_PEAKS && (top = highest_unseen(windows)) != NONE; n++) {
        Peak peak = peak_at(windows, top);
        bool is_shoulder = memchr(seen + peak.first, true, (size_t)(peak.end - peak.first));
        memset(seen + peak.from, true, (size_t)(peak.to - peak.from));
        if (is_shoulder)
            continue;
        if (peak.end - peak.first < 2 * windows->reach && peak.height < windows->ordinary)
            return;
        judge(windows, peak, &discord);
        if (!(discord.score > DISCORD_LIMIT))
            return;
        if (place(windows->series, peak, narrowest, &discord))
            buffer_append(found, &discord, sizeof discord);
    }
}

void discords_find(Series *series, Discord template, int narrowest, Buffer *found) {
    bool bumps = template.contrast == AGAINST_FLANKS;
    int fewest = bumps ? FEWEST_FOR_BUMPS : FEWEST_WINDOWS;
    for (int width = narrowest; width * fewest <= series->count; width *= 2) {
        series_slide(series, width);
        Windows windows = {.series = series,
                           .contrast = template.contrast,
                           .values = bumps ? contrast_with_flanks(series) : series->means,
                           .count = series->window_count,
                           .reach = (bumps ? 2 : 1) * width / series->stride};
        Bulk bulk = rough_bulk(windows.values, windows.count, bumps ? 0 : NAN);
        windows.ordinary = ORDINARY_HEIGHT * bulk.reach;
        for (int side = -1; side <= 1; side += 2) {
            windows.centre = (float)bulk.centre;
            if (bulk.is_split) /* each level is set against the other */
                windows.centre =
                    (float)rough_quantile(series->means, windows.count, NAN, 0.5 - side / 4.0);
            windows.side = (float)side;
            search_side(&windows, template, narrowest, found);
        }
    }
}
