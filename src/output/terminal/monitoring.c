#include "output/terminal/monitoring.h"

#include "base/text.h"
#include "output/alarms.h"
#include "output/batches.h"
#include "output/story/batches.h"
#include "output/story/story.h"

enum { MOST_NAMED = 3, SCORE_DIGITS = 3 };

/* ---- A model ---- */

static const char *say_signals(const Speaker *speaker, const Fence *fences) {
    Arena *arena = speaker->arena;
    const ModelSummary *model = speaker->findings->model;
    int *steady = NEW(arena, int, speaker->schema->width), count = 0;
    for (int j = 0, k = 0; steady && j < speaker->schema->width; j++) {
        bool is_signal = k < model->column_count && model->columns[k] == j;
        k += is_signal;
        if (fences[j].watched && !is_signal)
            steady[count++] = j;
    }
    const char *text = say(arena, "Learned %s", say_counted(arena, model->column_count, "column"));
    if (model->rank < model->column_count)
        text =
            say(arena, "%s, with %s", text, say_counted(arena, model->rank, "independent signal"));
    text = say(arena, "%s: %s.\n", text, say_columns(speaker, model->columns, model->column_count));
    text = model->column_count > 0 ? text : "";
    if (count == 0)
        return text;
    return say(arena, "%s%s did not vary, so any change in %s is an outlier.\n", text,
               say_columns(speaker, steady, count), agreeing(count, "it", "them"));
}

static const char *say_modes(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const ModelSummary *model = speaker->findings->model;
    const char *names[MOST_NAMED];
    int shown = MIN(model->mode_count, MOST_NAMED);
    if (model->mode_count < 2)
        return "";
    for (int i = 0; i < shown; i++)
        names[i] = text_printable(arena, model->modes[i].name);
    return say(arena, "%d operating modes: %s.\n", model->mode_count,
               say_list(arena, names, shown, model->mode_count));
}

static const char *say_order(const Speaker *speaker, const Model *model) {
    const ModelSummary *summary = speaker->findings->model;
    int drifting = summary->drifting_count;
    if (summary->method == METHOD_CLASSIC)
        return "";
    if (!model_is_in_order(model))
        return speaker->schema->time == NONE
                   ? "There is no time column, so each row will be judged alone. If the rows are "
                     "in time order,\n--sequence catches small lasting shifts too.\n"
                   : "The rows are not in time order, so each will be judged alone. Sorting them "
                     "lets small\nlasting shifts be caught too.\n";
    if (drifting == 0)
        return "";
    return say(
        speaker->arena, "%s drifted during the baseline, so only %s jumps and wide moves count.\n",
        say_columns(speaker, summary->drifting, drifting), agreeing(drifting, "its", "their"));
}

/* The rate that the limits aim for is only a hope, so the measured one leads. */
static const char *say_false_alarms(const Model *model, Arena *arena) {
    double rate = model_summary(model)->held_out_rate;
    const char *aim = say_rate(arena, model_limit(model, 0).p_value);
    if (isnan(rate))
        return say(arena, "The limit aims to flag %s normal rows; --alpha sets that rate.\n", aim);
    return say(
        arena,
        "In stretches held out of the fit, %s flagged. The limit aims for %s; --alpha sets that.\n",
        rate > 0 ? say(arena, "%s rows were", say_rate(arena, rate)) : "no row was", aim);
}

const char *output_model_summary(const SavedModel *saved, Arena *arena) {
    const Origin *origin = &saved->origin;
    Source source = {.schema = origin->schema};
    Findings findings = {.source = &source, .model = model_summary(saved->model)};
    Speaker speaker = speaker_for(&findings, arena);
    return say(
        arena, "%s: a baseline of %s, %s\n%s%s%s%s%s", text_printable(arena, origin->name),
        say_counted(arena, origin->rows, "row"), say_counted(arena, origin->schema.width, "column"),
        say_signals(&speaker, model_fences(saved->model)), say_modes(&speaker),
        say_order(&speaker, saved->model),
        origin->batches ? say(arena, "%s\n", story_batch_basis(origin->batches->plan, arena)) : "",
        say_false_alarms(saved->model, arena));
}

/* ---- A live run ---- */

void live_count(LiveText *view, const Arrival *arrival) {
    for (int k = 0; k < arrival->alarm_count; k++)
        view->raised += arrival->alarms[k].raised && live_tells(view, &arrival->alarms[k]);
    for (int k = 0; k < arrival->batch_count; k++)
        view->unusual_batches += arrival->batches[k].verdict.outlier;
    view->batches += arrival->batch_count;
}

static void end_text(Buffer *text, Arena *arena) {
    text->failed |= arena->failed;
    arena_free(arena);
}

void output_live_opening(const LiveText *view, astray_format format, Buffer *text) {
    Arena arena = {0};
    if (format == ASTRAY_SUMMARY)
        text_format(text, "Watching %s. %s\n", text_printable(&arena, view->findings->source->name),
                    view->plan
                        ? say(&arena, "Each %s is judged when the next one starts.",
                              batch_noun(view->plan)->one)
                        : "There will be a line when an alarm is raised, and one when it clears.");
    else if (format == ASTRAY_BATCHES)
        output_batch_header(text);
    else
        text_put(text, format == ASTRAY_ALARMS ? ALARMS_HEADER : ROWS_HEADER);
    end_text(text, &arena);
}

const char *say_live_alarm(const LiveText *view, const Alarm *alarm, Arena *arena) {
    Speaker speaker = speaker_for(view->findings, arena);
    const char *time = text_printable(arena, alarm->time_text.text);
    return say(arena, "%s, row %lld%s: %s.", alarm->raised ? "ALARM" : "Cleared",
               (long long)alarm->row + 1, *time ? say(arena, " (%s)", time) : "",
               story_alarm(&speaker, alarm));
}

/* Those from `*next` on that come before a row. */
static void put_sentences(const LiveText *view, const Arrival *arrival, int64_t row, int *next,
                          Arena *arena, Buffer *text) {
    for (; *next < arrival->alarm_count && arrival->alarms[*next].row < row; ++*next)
        if (live_tells(view, &arrival->alarms[*next]))
            text_format(text, "%s\n", say_live_alarm(view, &arrival->alarms[*next], arena));
}

/* In the order of the rows, however those arrived. */
static void put_story(const LiveText *view, const Arrival *arrival, Arena *arena, Buffer *text) {
    int next = 0;
    for (const EndedBatch *one = arrival->batches; one < arrival->batches + arrival->batch_count;
         one++) {
        put_sentences(view, arrival, one->closing_row, &next, arena, text);
        if (one->verdict.outlier)
            text_format(text, "%s, score %s: %s\n", say_batch(view->plan, &one->batch, arena),
                        say_number(arena, one->verdict.score, SCORE_DIGITS),
                        story_batch(view->plan, &one->verdict, arena));
    }
    put_sentences(view, arrival, INT64_MAX, &next, arena, text);
}

void output_live_arrival(const LiveText *view, astray_format format, const Arrival *arrival,
                         Buffer *text) {
    Arena arena = {0};
    Speaker speaker = speaker_for(view->findings, &arena);
    if (format == ASTRAY_SUMMARY)
        put_story(view, arrival, &arena, text);
    for (int k = 0; format == ASTRAY_ALARMS && k < arrival->alarm_count; k++)
        output_alarm(view->findings, &arrival->alarms[k], text);
    for (int k = 0; format == ASTRAY_BATCHES && k < arrival->batch_count; k++)
        output_batch_line(&speaker, view->plan, &arrival->batches[k].batch,
                          &arrival->batches[k].verdict, text);
    for (int i = 0; i < arrival->count; i++)
        if (format == ASTRAY_ALL_ROWS ||
            (format == ASTRAY_OUTLIER_ROWS && arrival->verdicts[i].level != LEVEL_NONE))
            output_verdict(view->findings, &arrival->verdicts[i], text);
    end_text(text, &arena);
}

void output_live_closing(const LiveText *view, astray_format format, Buffer *text) {
    Arena arena = {0};
    const Findings *findings = view->findings;
    Speaker speaker = speaker_for(findings, &arena);
    if (format == ASTRAY_SUMMARY && view->plan)
        text_format(text, "%s among %s.\n",
                    say_batches(view->plan, view->unusual_batches, "unusual ", &arena),
                    say_count(&arena, view->batches));
    else if (format == ASTRAY_SUMMARY)
        text_format(text, "%s raised. %s in %s, where %s.\n",
                    say_counted(&arena, view->raised, "alarm"),
                    say_counted(&arena, findings->outliers, "outlier"),
                    say_counted(&arena, findings->rows, "row"), story_chance(&speaker));
    end_text(text, &arena);
}
