/* The sentences for faults that have a course in time: drift, noise, oscillation and rhythm. */
#include <math.h>

#include "output/story/story.h"

enum { DIGITS = 2 };

/* Beyond this, a ratio only says that the sensor is usually still. */
static const double PLAIN_RATIO = 100;

double story_period_seconds(const Findings *findings, const Fault *fault) {
    return has_clock(&findings->source->schema) ? fault->pattern.period_time : NAN;
}

double story_rate_per_second(const Findings *findings, const Fault *fault) {
    /* The plant may have paused, so it goes by the time that the drift really took. */
    const Event *event = &fault->worst;
    if (!has_clock(&findings->source->schema) || !(event->end > event->start))
        return NAN;
    return fault->pattern.rate * (double)(event->extent - 1) / (event->end - event->start);
}

double story_rows_to_limit(const Findings *findings, const Fault *fault) {
    if (!findings->limits || fault->pattern.kind != FAULT_DRIFT || fault->course != COURSE_ONGOING)
        return NAN;
    const Limits *limits = &findings->limits[fault->columns[0]];
    double limit = fault->pattern.rate > 0 ? limits->high : limits->low;
    const Pattern *pattern = &fault->pattern;
    double rows = (limit - pattern->latest) /
                  (isnan(pattern->latest_rate) ? pattern->rate : pattern->latest_rate);
    return isfinite(rows) ? fmax(rows, 0) : NAN;
}

static const char *say_span(const Speaker *speaker, double rows, double seconds) {
    return isnan(seconds) ? say_counted(speaker->arena, llround(rows), "row")
                          : say_duration(speaker->arena, seconds);
}

static const char *say_stay(const Speaker *speaker, double rows) {
    return say_span(speaker, rows,
                    has_clock(speaker->schema) ? rows * speaker->findings->step : NAN);
}

/* "0.4 mbar a week", in the longest unit that the drift lasted for. */
static const char *say_pace(const Speaker *speaker, const Fault *fault) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"a week", 604800}, {"a day", 86400}, {"an hour", 3600}, {"a minute", 60}, {"a second", 1}};
    double rate = fabs(story_rate_per_second(speaker->findings, fault));
    double ramps = fault->pattern.resets + 1;
    int column = fault->columns[0], i = 0;
    if (isnan(rate)) {
        double rows = pow(10, floor(log10(fmax((double)fault->worst.extent / ramps, 10))));
        return say(speaker->arena, "%s every %s",
                   say_quantity(speaker, column, fabs(fault->pattern.rate) * rows, DIGITS),
                   say_counted(speaker->arena, llround(rows), "row"));
    }
    while (i + 1 < COUNT_OF(units) &&
           units[i].seconds > (fault->worst.end - fault->worst.start) / ramps)
        i++;
    return say(speaker->arena, "%s %s",
               say_quantity(speaker, column, rate * units[i].seconds, DIGITS), units[i].name);
}

const char *story_partner(const Speaker *speaker, const Fault *fault) {
    int partner = fault->pattern.partner;
    return partner == NONE || fault->column_count > 1
               ? ""
               : say(speaker->arena, ", for the same %s%s", say_column(speaker, partner),
                     fault->pattern.has_more_partners ? " and others" : "");
}

static const char *say_drift(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const Pattern *pattern = &fault->pattern;
    const char *text = say(arena, "creeps %s by %s%s", pattern->rate > 0 ? "up" : "down",
                           say_pace(speaker, fault), story_partner(speaker, fault));
    if (pattern->resets == 0)
        return text;
    return say(arena, "%s; it was reset %s", text,
               pattern->resets == 1 ? "once" : say_counted(arena, pattern->resets, "time"));
}

static const char *say_noise(const Speaker *speaker, const Pattern *pattern) {
    if (pattern->ratio < 1)
        return "is unusually flat";
    if (pattern->ratio > PLAIN_RATIO)
        return pattern->is_slow ? "varies far more than usual" : "is far noisier than usual";
    return say(speaker->arena,
               pattern->is_slow ? "varies %s times as much as usual"
                                : "is %s times as noisy as usual",
               say_number(speaker->arena, pattern->ratio, DIGITS));
}

static const char *say_rhythm(const Speaker *speaker, const Pattern *pattern) {
    Arena *arena = speaker->arena;
    if (!isnan(pattern->stay))
        return say(arena, "stays %s for %s, where %s is usual", pattern->stays_on ? "on" : "off",
                   say_stay(speaker, pattern->stay), say_stay(speaker, pattern->usual_stay));
    if (!isnan(pattern->duty))
        return say(arena, "is on for %s of the time, where %s is usual",
                   say_percent(arena, pattern->duty), say_percent(arena, pattern->usual_duty));
    if (pattern->ratio < 1)
        return say(arena, "starts only %s as often as usual", say_percent(arena, pattern->ratio));
    return say(arena, "starts %s times as often as usual",
               say_number(arena, pattern->ratio, DIGITS));
}

static const char *say_course(const Speaker *speaker, const Fault *fault) {
    const Pattern *pattern = &fault->pattern;
    switch (pattern->kind) {
    case FAULT_DRIFT:
        return say_drift(speaker, fault);
    case FAULT_NOISE:
        return say(speaker->arena, "%s%s", say_noise(speaker, pattern),
                   story_partner(speaker, fault));
    case FAULT_RHYTHM:
        return say_rhythm(speaker, pattern);
    default:
        return say(
            speaker->arena, "swings by %s either way, every %s",
            say_quantity(speaker, fault->columns[0], pattern->amplitude, DIGITS),
            say_span(speaker, pattern->period, story_period_seconds(speaker->findings, fault)));
    }
}

const char *story_pattern(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const char *text =
        say(arena, "%s %s", story_subject(speaker, fault), say_course(speaker, fault));
    if (fault->column_count == 1)
        return text;
    return say(arena, "%s, along with %s%s", text, fault->widespread ? "many others, such as " : "",
               say_columns(speaker, fault->columns + 1, fault->column_count - 1));
}

const char *story_forecast(const Speaker *speaker, const Fault *fault) {
    const Findings *findings = speaker->findings;
    double rows = story_rows_to_limit(findings, fault);
    if (isnan(rows))
        return "";
    const Limits *limits = &findings->limits[fault->columns[0]];
    const char *limit = say_quantity(speaker, fault->columns[0],
                                     fault->pattern.rate > 0 ? limits->high : limits->low, 0);
    if (rows == 0)
        return say(speaker->arena, "It has reached its limit of %s.", limit);
    double seconds = rows * fault->pattern.rate / story_rate_per_second(findings, fault);
    return say(speaker->arena, "%s it will reach its limit of %s in about %s.",
               isnan(fault->pattern.latest_rate) ? "At that rate"
                                                 : "It is speeding up. At its latest rate",
               limit, say_span(speaker, rows, seconds));
}
