/* The report's events, each with its close-up. */
#include "output/report.h"

#include <math.h>

#include "engine/plots.h"
#include "output/report_series.h"

enum {
    MOST_EVENTS = 500,
    FEWEST_DIGITS = 4 /* for an expected value; finer than a pixel */
};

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
    json_put_count(json, "cadence", trace->cadence);
    PUT_SERIES(json, "readings", count, trace->readings[i], digits + 3);
    PUT_SERIES(json, "expected", count, trace->expected[i], digits);
    json_close(json);
}

static void put_event(Document *document, const ListedEvent *listed, const Closeup *closeup) {
    Json *json = &document->json;
    const Event *event = &listed->event;
    Frame frame = frame_make(EVENT_TABLE.fields, &document->speaker);
    add_event(&frame, listed);
    json_open_object(json, NULL);
    document_put_members(document, &frame);
    document_put_column(document, "peak_column", event->peak_column);
    json_put_flag(json, "leads",
                  event->fault != NONE &&
                      document->speaker.findings->faults[event->fault].worst.peak_row ==
                          event->peak_row);
    json_put_number(json, "start_time", event->start);
    json_put_text(json, "moment", say_moment(&document->speaker, event->first_row, event->start));
    json_put_text(json, "stretch",
                  say_stretch(&document->speaker, event->first_row, event->last_row, event->start,
                              event->end));
    json_open_object(json, "closeup");
    PUT_SERIES(json, "rows", closeup->count, closeup->rows[i] + 1, MOST_DIGITS);
    PUT_SERIES(json, "times", closeup->count, closeup->times[i], EXACT);
    PUT_SERIES(json, "events", closeup->count,
               closeup->events[i] == NONE ? NAN : (double)closeup->events[i] + 1, MOST_DIGITS);
    json_open_array(json, "traces");
    for (int k = 0; k < closeup->trace_count; k++)
        put_trace(document, &closeup->traces[k], closeup->count);
    json_close(json);
    json_close(json);
    json_close(json);
}

static bool put_events(Document *document, const Subject *subject, const ListedEvent *listed,
                       int count, Error *error) {
    Arena *arena = &document->arena;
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

bool report_add_events(Document *document, const Subject *subject, Error *error) {
    EventList events;
    return event_list_by_fault(subject, MOST_EVENTS, &events, &document->arena, error) &&
           put_events(document, subject, events.items, events.count, error);
}

bool report_add_explained_event(Document *document, const Subject *subject, Error *error) {
    ListedEvent listed = {.index = subject->explanation->event,
                          .sequence = subject->explanation->sequence};
    int count = listed.index != NONE;
    return (count == 0 ||
            spool_read(&subject->findings->events, listed.index, 1, &listed.event, error)) &&
           put_events(document, subject, &listed, count, error);
}
