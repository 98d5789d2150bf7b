/* From a pipe to a callback, row by row. */
#include "api/api.h"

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

static bool relay(Live *live, const Stream *stream, const astray_listener *listener, Error *error) {
    const Findings *findings = live_findings(live);
    Sink sink = {&(Callback){listener->writer, listener->user}, api_call_writer};
    Buffer text = {0};
    output_live_opening(findings, listener->format, &text);
    bool ok = api_pass_on(stream->warnings, listener, error) && sink_drain(&sink, &text, error);
    while (ok && !stream->ended) {
        Arrival arrival;
        ok = live_next(live, &arrival, error) && api_pass_on(arrival.warnings, listener, error);
        if (ok)
            output_live_rows(findings, listener->format, &arrival, &text);
        if (ok && stream->ended)
            output_live_closing(findings, listener->format, &text);
        ok = ok && sink_drain(&sink, &text, error);
    }
    buffer_free(&text);
    return ok;
}

bool api_check_live(const Options *options, astray_format format, Error *error) {
    if (options->mask.words)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--where cannot have a flag for each row of a live run");
    if (options->from || options->to || options->target)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--from, --to and --target need a whole table, and a live run has none");
    return format == ASTRAY_SUMMARY || format == ASTRAY_OUTLIER_ROWS || format == ASTRAY_ALL_ROWS ||
           FAIL(error, ASTRAY_BAD_USAGE, "a live run writes only rows, as CSV or in sentences");
}

astray_status astray_watch(const astray_model *model, const char *path,
                           const astray_options *options, const astray_listener *listener,
                           int64_t *outliers, astray_error *error) {
    if (api_watches_batches(model, listener->format))
        return api_watch_batches(model, path, options, listener, outliers, error);
    Options own;
    Stream *stream = NULL;
    Live *live = NULL;
    bool ok = api_copy_options(&own, options, model, error) &&
              api_check_live(&own, listener->format, error);
    Job job = api_job(&own);
    ok = ok && input_open_stream(path, &own, &model->saved.origin.schema, &job, &stream, error) &&
         live_begin(&job, &own, stream, &model->saved, &live, error) &&
         relay(live, stream, listener, error);
    if (outliers)
        *outliers = live ? live_findings(live)->outliers : 0;
    live_free(live);
    if (stream)
        stream->close(stream);
    options_free(&own);
    return api_conclude(ok, error);
}
