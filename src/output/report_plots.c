/* The charts' data, as members of the report's JSON. Rows count from 1 in it. */
#include "output/report.h"

#include <math.h>

#include "engine/plots.h"
#include "explain/rule_plot.h"
#include "output/digits.h"

enum {
    MOST_EVENTS = 500,
    SCORE_DIGITS = 3,
    FEWEST_DIGITS = 4, /* for an expected value; finer than a pixel */
    MOST_DIGITS = 12,
    EXACT = 0
};

/* Numbers between commas in one string, with nothing for NaN: smaller than a JSON array, and many
 * times as quick to write. Each is followed by its comma. */
static void series_add(Buffer *series, double number, int digits) {
    char text[DIGITS_SIZE + 1];
    char *end = put_number(text, isfinite(number) ? number : NAN, MIN(digits, MOST_DIGITS));
    *end++ = ',';
    buffer_append(series, text, (size_t)(end - text));
}

static void series_finish(Json *json, const char *key, Buffer *series) {
    json->failed |= !buffer_append(series, "", 1) || series->failed;
    json_put_text(json, key, series->failed ? "" : series->data);
    buffer_free(series);
}

/* `value` is an expression in `i`. */
#define PUT_SERIES(json, key, count, value, digits)                                                \
    do {                                                                                           \
        Buffer series = {0};                                                                       \
        for (int i = 0; i < (count); i++)                                                          \
            series_add(&series, (double)(value), digits);                                          \
        series_finish(json, key, &series);                                                         \
    } while (0)

/* ---- The timeline ---- */

static void put_causes(Json *json, const Bucket *buckets, int count) {
    Buffer series = {0};
    for (int i = 0; i < count; i++) {
        if (isnan(buckets[i].outlier))
            continue;
        Suspect cause = buckets[i].cause;
        series_add(&series, cause.column, MOST_DIGITS);
        series_add(&series, cause.value, digits_to_tell_apart(cause.value, cause.expected));
        series_add(&series, cause.expected, digits_to_tell_apart(cause.expected, cause.value));
    }
    series_finish(json, "causes", &series);
}

static void put_buckets(Json *json, const Bucket *buckets, int count) {
    PUT_SERIES(json, "ordinary", count, buckets[i].ordinary, SCORE_DIGITS);
    PUT_SERIES(json, "outlier", count, buckets[i].outlier, SCORE_DIGITS);
    PUT_SERIES(json, "outlier_rows", count,
               isnan(buckets[i].outlier) ? NAN : (double)buckets[i].outlier_row + 1, MOST_DIGITS);
    put_causes(json, buckets, count);
    PUT_SERIES(json, "faults", count, buckets[i].faults, MOST_DIGITS);
    PUT_SERIES(json, "modes", count, buckets[i].modes, MOST_DIGITS);
}

static bool put_timeline(Document *document, const Subject *subject, Error *error) {
    Json *json = &document->json;
    Timeline timeline;
    if (!plot_timeline(subject->job, subject->analysis, &timeline, &document->arena, error))
        return false;
    const Milestone *milestones = timeline.milestones;
    json_open_object(json, "timeline");
    document_put_place(document, "first_row", timeline.first_row);
    document_put_place(document, "last_row", timeline.last_row);
    json_put_count(json, "bucket_rows", timeline.bucket_rows);
    json_put_count(json, "fault_lanes", FAULT_LANES);
    json_put_count(json, "mode_lanes", MODE_LANES);
    put_buckets(json, timeline.buckets, timeline.bucket_count);
    PUT_SERIES(json, "rows", timeline.milestone_count, milestones[i].row + 1, MOST_DIGITS);
    PUT_SERIES(json, "times", timeline.milestone_count, milestones[i].time, EXACT);
    json_close(json);
    return true;
}

/* ---- Events ---- */

/* Enough to draw the wiggles of values that are far from zero. */
static int digits_for(const double *values, int count) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    double more = high > low ? floor(log10(fmax(fabs(low), fabs(high)) / (high - low))) : INFINITY;
    return (int)CLAMP(FEWEST_DIGITS + more, FEWEST_DIGITS, MOST_DIGITS);
}

static void put_trace(Document *document, const Trace *trace, int count) {
    Json *json = &document->json;
    int digits = digits_for(trace->expected, count);
    json_open_object(json, NULL);
    document_put_column(document, "column", trace->column);
    PUT_SERIES(json, "readings", count, trace->readings[i], digits + 3);
    PUT_SERIES(json, "expected", count, trace->expected[i], digits);
    json_close(json);
}

static void put_event(Document *document, const ListedEvent *listed, const Closeup *closeup) {
    Json *json = &document->json;
    const Event *event = &listed->event;
    json_open_object(json, NULL);
    document_put_event(document, listed);
    json_put_text(json, "moment", say_moment(&document->speaker, event->first_row, event->start));
    json_put_text(json, "stretch",
                  say_stretch(&document->speaker, event->first_row, event->last_row, event->start,
                              event->end));
    json_open_object(json, "closeup");
    PUT_SERIES(json, "rows", closeup->count, closeup->rows[i] + 1, MOST_DIGITS);
    PUT_SERIES(json, "times", closeup->count, closeup->times[i], EXACT);
    PUT_SERIES(json, "flagged", closeup->count, closeup->flagged[i], MOST_DIGITS);
    json_open_array(json, "traces");
    for (int k = 0; k < closeup->trace_count; k++)
        put_trace(document, &closeup->traces[k], closeup->count);
    json_close(json);
    json_close(json);
    json_close(json);
}

static bool put_events(Document *document, const Subject *subject, Error *error) {
    Arena *arena = &document->arena;
    ListedEvent *listed = NULL;
    int count = 0;
    if (!event_list_by_fault(subject->findings, MOST_EVENTS, &listed, &count, arena, error))
        return false;
    Event *events = NEW(arena, Event, count);
    Closeup *closeups = NEW(arena, Closeup, count);
    if (arena->failed)
        return FAIL_MEMORY(error);
    for (int i = 0; i < count; i++)
        events[i] = listed[i].event;
    if (!plot_closeups(subject->job, subject->analysis, events, count, closeups, arena, error))
        return false;
    json_open_array(&document->json, "events");
    for (int i = 0; i < count; i++)
        put_event(document, &listed[i], &closeups[i]);
    json_close(&document->json);
    return true;
}

/* ---- Rules and columns ---- */

static void put_condition_plot(Json *json, const ConditionPlot *plot) {
    json_open_object(json, NULL);
    json_put_number(json, "width", plot->width);
    json_open_array(json, "bars");
    for (const Bar *bar = plot->bars; bar < plot->bars + plot->count; bar++) {
        json_open_object(json, NULL);
        if (bar->label)
            json_put_text(json, "value", bar->label);
        else
            json_put_number(json, "value", bar->value);
        json_put_count(json, "rows", llround(bar->rows));
        json_put_number(json, "rate", bar->rate);
        json_put_flag(json, "inside", bar->inside);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static void put_rule_plots(Json *json, const Findings *findings) {
    json_open_array(json, "rule_plots");
    for (const Rule *rule = findings->rules; rule < findings->rules + findings->rule_count;
         rule++) {
        json_open_array(json, NULL);
        for (int k = 0; k < rule->condition_count; k++)
            put_condition_plot(json, &rule->plot->conditions[k]);
        json_close(json);
    }
    json_close(json);
}

/* The least value, greatest value and size of every outlying group, one after another. */
static void put_strays(Json *json, const ColumnScreen *column) {
    Buffer series = {0};
    for (int i = 0; column->outliers > 0 && i <= column->cut_count; i++) {
        const Group *group = &column->groups[i];
        if (!group->outlying)
            continue;
        series_add(&series, group->min, EXACT);
        series_add(&series, group->max, EXACT);
        series_add(&series, (double)group->count, MOST_DIGITS);
    }
    series_finish(json, "strays", &series);
}

static void put_histogram(Json *json, const ColumnScreen *column) {
    const Histogram *histogram = &column->histogram;
    json_open_object(json, NULL);
    json_put_number(json, "low", histogram->low);
    json_put_number(json, "width", histogram->width);
    PUT_SERIES(json, "counts", histogram->bin_count, histogram->counts[i], MOST_DIGITS);
    json_put_count(json, "below", histogram->below);
    json_put_count(json, "above", histogram->above);
    json_put_flag(json, "estimated", histogram->estimated);
    put_strays(json, column);
    json_close(json);
}

bool report_add_plots(Document *document, const Subject *subject, Error *error) {
    Json *json = &document->json;
    const Findings *findings = subject->findings;
    json_put_flag(json, "has_clock", has_clock(document->speaker.schema));
    json_open_array(json, "histograms");
    for (int j = 0; j < document->speaker.schema->width; j++)
        put_histogram(json, &findings->screen.columns[j]);
    json_close(json);
    if (!findings->model)
        return true;
    put_rule_plots(json, findings);
    return put_timeline(document, subject, error) && put_events(document, subject, error);
}
