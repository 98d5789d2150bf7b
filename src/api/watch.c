/* From a pipe to a callback, row by row. */
#include "api/api.h"

#include <time.h>

#include "input/input.h"
#include "output/monitoring.h"

bool api_pass_on(TextList warnings, const astray_listener *listener, Error *error) {
    Arena arena = {0};
    warnings = api_printable(warnings, &arena);
    bool ok = !arena.failed || FAIL_MEMORY(error);
    for (int i = 0; ok && listener->warn && i < warnings.count; i++)
        listener->warn(listener->user, warnings.items[i]);
    arena_free(&arena);
    return ok;
}

typedef struct {
    Live *live;
    const astray_listener *listener;
    const char *state; /* its path, or NULL */
    time_t saved;      /* when that was last written */
    int64_t raised;
    Buffer text;
} Relay;

static bool send(Relay *relay, astray_writer writer, Error *error) {
    Sink sink = {&(Callback){writer, relay->listener->user}, api_call_writer};
    return sink_drain(&sink, &relay->text, error);
}

/* With a NULL arrival, writes the opening. */
static bool report(Relay *relay, astray_format format, astray_writer writer, const Arrival *arrival,
                   Error *error) {
    if (!writer)
        return true;
    if (arrival)
        output_live_rows(live_findings(relay->live), format, arrival, &relay->text);
    else
        output_live_opening(live_findings(relay->live), format, &relay->text);
    return send(relay, writer, error);
}

static bool report_all(Relay *relay, const Arrival *arrival, Error *error) {
    const astray_listener *listener = relay->listener;
    return report(relay, ASTRAY_ALARMS, listener->alarms, arrival, error) &&
           report(relay, listener->format, listener->writer, arrival, error);
}

/* A run can be killed at any time, so the state is kept whenever an alarm has changed, and
 * otherwise about once a second. It follows the alarms, so that none is lost. */
static bool keep_state(Relay *relay, bool urgent, Error *error) {
    if (!relay->state || (!urgent && time(NULL) == relay->saved))
        return true;
    relay->saved = time(NULL);
    bool ok = (live_write_state(relay->live, &relay->text) || FAIL_MEMORY(error)) &&
              api_save_state(relay->state, &relay->text, error);
    relay->text.size = 0;
    return ok;
}

static bool follow(Relay *relay, const Stream *stream, Error *error) {
    const astray_listener *listener = relay->listener;
    bool ok = api_pass_on(stream->warnings, listener, error) && report_all(relay, NULL, error);
    while (ok && !stream->ended) {
        Arrival arrival = {0};
        ok = live_next(relay->live, &arrival, error) &&
             api_pass_on(arrival.warnings, listener, error) && report_all(relay, &arrival, error) &&
             keep_state(relay, arrival.alarm_count > 0 || stream->ended, error);
        for (int k = 0; k < arrival.alarm_count; k++)
            relay->raised += arrival.alarms[k].raised;
    }
    if (ok)
        output_live_closing(live_findings(relay->live), listener->format, relay->raised,
                            &relay->text);
    return ok && send(relay, listener->writer, error);
}

bool api_check_live(const Options *options, astray_format format, Error *error) {
    if (options->mask.words)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--where cannot have a flag for each row of a live run");
    if (options->from || options->to || options->target)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--from, --to and --target need a whole table, and a live run has none");
    return format == ASTRAY_SUMMARY || format == ASTRAY_OUTLIER_ROWS || format == ASTRAY_ALL_ROWS ||
           format == ASTRAY_ALARMS ||
           FAIL(error, ASTRAY_BAD_USAGE, "a live run writes only rows and alarms");
}

astray_status astray_watch(const astray_model *model, const char *path,
                           const astray_options *options, const astray_listener *listener,
                           int64_t *outliers, astray_error *error) {
    if (api_watches_batches(model, options, listener))
        return api_watch_batches(model, path, options, listener, outliers, error);
    Options own;
    Stream *stream = NULL;
    Live *live = NULL;
    bool ok = api_copy_options(&own, options, model, error) &&
              api_check_live(&own, listener->format, error);
    Job job = api_job(&own);
    ok = ok && input_open_stream(path, &own, &model->saved.origin.schema, &job, &stream, error) &&
         live_begin(&job, &own, stream, &model->saved, &live, error);
    Relay relay = {live, listener, .state = own.state};
    ok = ok && follow(&relay, stream, error);
    if (listener->raised)
        *listener->raised = relay.raised;
    buffer_free(&relay.text);
    if (outliers)
        *outliers = live ? live_findings(live)->outliers : 0;
    live_free(live);
    if (stream)
        stream->close(stream);
    options_free(&own);
    return api_conclude(ok, error);
}
