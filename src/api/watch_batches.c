/* From a pipe to a callback, batch by batch. */
#include "api/api.h"

#include "base/text.h"
#include "engine/live_batches.h"
#include "input/input.h"
#include "output/batches.h"
#include "output/monitoring.h"
#include "output/story_batches.h"

enum { SCORE_DIGITS = 3 };

typedef struct {
    const astray_listener *listener;
    Source source;
    Findings findings; /* as much as a speaker needs */
    const BatchPlan *plan;
    int64_t batches, outliers, raised;
    Buffer text;
    Arena arena; /* for one line */
} Relay;

static bool in_sentences(const Relay *relay) {
    return relay->listener->format == ASTRAY_SUMMARY;
}

static bool send(Relay *relay, Error *error) {
    Sink sink = {&(Callback){relay->listener->writer, relay->listener->user}, api_call_writer};
    relay->text.failed |= relay->arena.failed;
    arena_free(&relay->arena);
    return sink_drain(&sink, &relay->text, error);
}

static bool begin(void *context, const BatchPlan *plan, Error *error) {
    Relay *relay = context;
    relay->plan = plan;
    if (in_sentences(relay))
        text_format(&relay->text, "Watching %s. Each %s is judged when the next one starts.\n",
                    text_printable(&relay->arena, relay->source.name), batch_noun(plan)->one);
    else
        output_batch_header(&relay->text);
    return send(relay, error);
}

static bool take(void *context, const Batch *batch, const BatchVerdict *verdict, Error *error) {
    Relay *relay = context;
    Arena *arena = &relay->arena;
    Speaker speaker = speaker_for(&relay->findings, arena);
    relay->batches++;
    relay->outliers += verdict->outlier;
    if (!in_sentences(relay))
        output_batch_line(&speaker, relay->plan, batch, verdict, &relay->text);
    else if (verdict->outlier)
        text_format(&relay->text, "%s, score %s: %s\n", say_batch(relay->plan, batch, arena),
                    say_number(arena, verdict->score, SCORE_DIGITS),
                    story_batch(relay->plan, verdict, arena));
    return send(relay, error);
}

static bool warn(void *context, TextList warnings, Error *error) {
    return api_pass_on(warnings, ((const Relay *)context)->listener, error);
}

/* A sentence has no place among lines of CSV, so there it is a warning. */
static bool tell_alarm(void *context, const Alarm *alarm, Error *error) {
    Relay *relay = context;
    Buffer *text = &relay->text;
    relay->raised += alarm->raised;
    output_live_rows(&relay->findings, ASTRAY_SUMMARY,
                     &(Arrival){.alarms = alarm, .alarm_count = 1}, text);
    if (in_sentences(relay) || text->failed)
        return send(relay, error);
    char *line = text->data;
    line[text->size - 1] = '\0';
    text->size = 0;
    return warn(relay, (TextList){(const char *[]){line}, 1}, error);
}

static bool end(void *context, Error *error) {
    Relay *relay = context;
    if (in_sentences(relay))
        text_format(&relay->text, "%s among %s.\n",
                    say_batches(relay->plan, relay->outliers, "unusual ", &relay->arena),
                    say_count(&relay->arena, relay->batches));
    return send(relay, error);
}

/* The list of alarms and the state belong to rows. */
static bool follows_rows(const Options *options, const astray_listener *listener) {
    return listener->alarms || (options && options->state);
}

static bool check_request(const astray_model *model, const Options *options,
                          const astray_listener *listener, Error *error) {
    if (!model->saved.origin.batches)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--batches needs a model that was fitted with --batch");
    if (follows_rows(options, listener))
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "a live run with --batches cannot also have --alarms or --state");
    return api_check_live(options, ASTRAY_SUMMARY, error);
}

bool api_watches_batches(const astray_model *model, const Options *options,
                         const astray_listener *listener) {
    return listener->format == ASTRAY_BATCHES ||
           (listener->format == ASTRAY_SUMMARY && model->saved.origin.batches &&
            !follows_rows(options, listener));
}

astray_status api_watch_batches(const astray_model *model, const char *path, const Options *options,
                                const astray_listener *listener, int64_t *outliers, Error *error) {
    Options own;
    Stream *stream = NULL;
    Relay relay = {.listener = listener, .findings.source = &relay.source};
    bool ok = api_copy_options(&own, options, model, error) &&
              check_request(model, &own, listener, error);
    Job job = api_job(&own);
    ok = ok && input_open_stream(path, &own, &model->saved.origin.schema, &job, &stream, error);
    if (ok) {
        relay.source = (Source){.name = stream->name, .schema = stream->schema};
        ok = live_batches_run(&own, stream, &model->saved,
                              &(BatchListener){&relay, begin, take, tell_alarm, warn, end}, error);
        stream->close(stream);
    }
    if (listener->raised)
        *listener->raised = relay.outliers + relay.raised;
    if (outliers)
        *outliers = relay.outliers;
    buffer_free(&relay.text);
    options_free(&own);
    return api_conclude(ok, error);
}
