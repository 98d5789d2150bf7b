/* A frame is its fields, a function that fills them, and a row of `kinds` below. That is all that
 * it takes to reach the C API, Python and R. */
#include "output/frames.h"

#include <math.h>
#include <string.h>

#include "output/alarms.h"
#include "output/cleaned.h"
#include "output/comparison.h"
#include "output/document.h"
#include "output/frame.h"
#include "output/frames_batches.h"
#include "output/story.h"
#include "output/story_drivers.h"

/* What a frame is filled from. */
typedef struct {
    const Subject *subject;
    const Findings *findings;
    Speaker speaker;
    Error *error;
} Filling;

/* ---- Shared fields ---- */

static const Field column_item[] = {FIELD("column", COLUMN), {0}};

static void put_suspects(Frame *frame, const int *columns, int count) {
    for (int i = 0; i < count; i++)
        frame_put_column(frame_add_item(frame, "columns"), "column", columns[i]);
}

/* ---- The table ---- */

static const Field period_fields[] = {STRETCH, {0}};

static bool fill_period(Frame *frame, const Filling *from) {
    RowRange span = analysis_span(from->subject->analysis);
    frame_add_row(frame);
    frame_put_stretch(frame, span.first, span.end - 1, from->findings->start, from->findings->end);
    return true;
}

static const Field cut_item[] = {FIELD("cut", NUMBER), {0}};
static const Field group_item[] = {FIELD("min", NUMBER),
                                   FIELD("max", NUMBER),
                                   FIELD("count", COUNT),
                                   FIELD("outlying", FLAG),
                                   {0}};
static const Field column_fields[] = {FIELD("name", COLUMN),
                                      FIELD("unit", TEXT),
                                      FIELD("role", TEXT),
                                      FIELD("missing", COUNT),
                                      FIELD("min", NUMBER),
                                      FIELD("max", NUMBER),
                                      FIELD("outliers", COUNT),
                                      LIST("cuts", cut_item),
                                      LIST("groups", group_item),
                                      FIELD("status_cells", COUNT),
                                      {0}};

static void put_groups(Frame *frame, const ColumnScreen *screen) {
    for (int i = 0; i < screen->cut_count; i++)
        frame_put_number(frame_add_item(frame, "cuts"), "cut", screen->cuts[i]);
    for (int i = 0; screen->groups && !isnan(screen->min) && i <= screen->cut_count; i++) {
        Frame *item = frame_add_item(frame, "groups");
        frame_put_number(item, "min", screen->groups[i].min);
        frame_put_number(item, "max", screen->groups[i].max);
        frame_put_count(item, "count", screen->groups[i].count);
        frame_put_number(item, "outlying", screen->groups[i].outlying);
    }
}

static bool fill_columns(Frame *frame, const Filling *from) {
    for (int j = 0; j < from->speaker.schema->width; j++) {
        const Column *column = &from->speaker.schema->columns[j];
        const ColumnScreen *screen = &from->findings->screen.columns[j];
        frame_add_row(frame);
        frame_put_column(frame, "name", j);
        frame_put_text(frame, "unit", column->unit);
        frame_put_text(frame, "role", role_name(screen->role));
        frame_put_count(frame, "missing", screen->missing);
        frame_put_number(frame, "min", column->kind == KIND_NUMBER ? screen->min : NAN);
        frame_put_number(frame, "max", column->kind == KIND_NUMBER ? screen->max : NAN);
        frame_put_count(frame, "outliers", screen->outliers);
        put_groups(frame, screen);
        frame_put_count(frame, "status_cells", from->findings->notes.status[j].count);
    }
    return true;
}

static const Field health_fields[] = {FIELD("column", COLUMN),
                                      FIELD("kind", TEXT),
                                      FIELD("spells", COUNT),
                                      FIELD("rows", COUNT),
                                      STRETCH,
                                      FIELD("value", NUMBER),
                                      FIELD("text", TEXT),
                                      {0}};

static bool fill_health(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->findings->screen.health_count; i++) {
        const Health *health = &from->findings->screen.health[i];
        frame_add_row(frame);
        frame_put_column(frame, "column", health->column);
        frame_put_text(frame, "kind", health_kind_name(health->kind));
        frame_put_count(frame, "spells", health->spells);
        frame_put_count(frame, "rows", health->rows);
        frame_put_stretch(frame, health->first_row, health->last_row, health->start, health->end);
        frame_put_number(frame, "value", health->value);
        frame_put_text(frame, "text", story_health(&from->speaker, health));
    }
    return true;
}

/* ---- What a scan found ---- */

static const Field event_fields[] = {FIELD("event", COUNT),        STRETCH,
                                     FIELD("rows", COUNT),         FIELD("peak", NUMBER),
                                     FIELD("peak_row", COUNT),     OPTIONAL("fault", COUNT),
                                     LIST("columns", column_item), {0}};

static bool put_event(void *frame, const ListedEvent *listed, Error *error) {
    (void)error;
    const Event *event = &listed->event;
    frame_add_row(frame);
    frame_put_place(frame, "event", listed->index);
    frame_put_stretch(frame, event->first_row, event->last_row, event->start, event->end);
    frame_put_count(frame, "rows", event->rows);
    frame_put_estimate(frame, "peak", event->peak);
    frame_put_place(frame, "peak_row", event->peak_row);
    frame_put_place(frame, "fault", event->fault);
    put_suspects(frame, event->columns, event->column_count);
    return true;
}

static bool fill_events(Frame *frame, const Filling *from) {
    return event_list_visit(from->findings, put_event, frame, from->error);
}

static const Field fault_fields[] = {FIELD("fault", COUNT),
                                     LIST("columns", column_item),
                                     FIELD("direction", TEXT),
                                     FIELD("size", NUMBER),
                                     FIELD("reading", NUMBER),
                                     FIELD("rows", COUNT),
                                     FIELD("events", COUNT),
                                     FIELD("seconds", NUMBER),
                                     STRETCH,
                                     FIELD("worst_row", COUNT),
                                     FIELD("ongoing", FLAG),
                                     FIELD("text", TEXT),
                                     FIELD("kind", TEXT),
                                     FIELD("minor", FLAG),
                                     FIELD("extent", COUNT),
                                     FIELD("rate_per_row", NUMBER),
                                     FIELD("rate_per_second", NUMBER),
                                     FIELD("resets", NUMBER),
                                     FIELD("rows_to_limit", NUMBER),
                                     FIELD("ratio", NUMBER),
                                     FIELD("period_rows", NUMBER),
                                     FIELD("period_seconds", NUMBER),
                                     {0}};

static void put_pattern(Frame *frame, const Findings *findings, const Fault *fault) {
    const Pattern *pattern = &fault->pattern;
    frame_put_text(frame, "kind", fault_kind_name(pattern->kind));
    frame_put_number(frame, "minor", fault->is_minor);
    frame_put_count(frame, "extent", fault->extent);
    frame_put_estimate(frame, "rate_per_row", pattern->rate);
    frame_put_estimate(frame, "rate_per_second", story_rate_per_second(findings, fault));
    frame_put_number(frame, "resets", pattern->kind == FAULT_DRIFT ? pattern->resets : NAN);
    frame_put_estimate(frame, "rows_to_limit", story_rows_to_limit(findings, fault));
    frame_put_estimate(frame, "ratio", pattern->ratio);
    frame_put_estimate(frame, "period_rows", pattern->period);
    frame_put_estimate(frame, "period_seconds", story_period_seconds(findings, fault));
}

static bool fill_faults(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->findings->fault_count; i++) {
        const Fault *fault = &from->findings->faults[i];
        frame_add_row(frame);
        frame_put_place(frame, "fault", i);
        put_suspects(frame, fault->columns, fault->column_count);
        frame_put_text(frame, "direction", direction_name(fault->direction));
        frame_put_estimate(frame, "size", fault->size);
        frame_put_estimate(frame, "reading", fault->reading);
        frame_put_count(frame, "rows", fault->rows);
        frame_put_count(frame, "events", fault->events);
        frame_put_estimate(frame, "seconds", fault->seconds);
        frame_put_stretch(frame, fault->first_row, fault->last_row, fault->start, fault->end);
        frame_put_place(frame, "worst_row", fault->peak_row);
        frame_put_number(frame, "ongoing", fault->course == COURSE_ONGOING);
        frame_put_text(frame, "text", story_fault(&from->speaker, fault));
        put_pattern(frame, from->findings, fault);
    }
    return true;
}

/* A field has one type, so a number is a `value`, and a category or a mode is a `label`. */
static const Field condition_item[] = {FIELD("column", TEXT),    FIELD("op", TEXT),
                                       FIELD("value", NUMBER),   FIELD("label", TEXT),
                                       FIELD("lag_rows", COUNT), {0}};
static const Field rule_fields[] = {
    FIELD("subject", TEXT),       OPTIONAL("fault", COUNT),
    LIST("columns", column_item), LIST("conditions", condition_item),
    FIELD("precision", NUMBER),   FIELD("recall", NUMBER),
    FIELD("base_rate", NUMBER),   FIELD("otherwise", NUMBER),
    FIELD("text", TEXT),          {0}};

static void put_condition(Frame *item, const Schema *schema, const Condition *condition) {
    int column = condition->column;
    frame_put_text(item, "column", column == NONE ? MODE_COLUMN : schema->columns[column].name);
    frame_put_text(item, "op", rule_op_name(condition->op));
    frame_put_number(item, "value", condition->label ? NAN : condition->value);
    frame_put_text(item, "label", condition->label);
    frame_put_count(item, "lag_rows", condition->lag);
}

static bool fill_rules(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->findings->rule_count; i++) {
        const Rule *rule = &from->findings->rules[i];
        frame_add_row(frame);
        frame_put_text(frame, "subject", rule_subject_name(rule->subject));
        if (rule->subject == RULE_FOR_FAULT) {
            const Fault *fault = &from->findings->faults[rule->fault];
            frame_put_place(frame, "fault", rule->fault);
            put_suspects(frame, fault->columns, fault->column_count);
        }
        for (int k = 0; k < rule->condition_count; k++)
            put_condition(frame_add_item(frame, "conditions"), from->speaker.schema,
                          &rule->conditions[k]);
        frame_put_estimate(frame, "precision", rule->precision);
        frame_put_estimate(frame, "recall", rule->recall);
        frame_put_estimate(frame, "base_rate", rule->base_rate);
        frame_put_estimate(frame, "otherwise", rule->otherwise);
        frame_put_text(frame, "text", story_rule(&from->speaker, rule));
    }
    return true;
}

static const Field cause_fields[] = {FIELD("column", COLUMN), FIELD("rows", COUNT), {0}};

static bool fill_causes(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->findings->cause_count; i++) {
        frame_add_row(frame);
        frame_put_column(frame, "column", from->findings->causes[i].column);
        frame_put_count(frame, "rows", from->findings->causes[i].rows);
    }
    return true;
}

/* ---- Drivers, differences and cleaning ---- */

static const Field driver_fields[] = {FIELD("column", COLUMN),  FIELD("phase", TEXT),
                                      FIELD("lag_rows", COUNT), FIELD("lag_seconds", NUMBER),
                                      FIELD("share", NUMBER),   FIELD("shape", TEXT),
                                      FIELD("size", NUMBER),    LIST("copies", column_item),
                                      FIELD("text", TEXT),      {0}};

static bool fill_drivers(Frame *frame, const Filling *from) {
    Speaker speaker = speaker_for_drivers(&from->speaker);
    const Column *columns = speaker.schema->columns;
    for (int i = 0; i < from->findings->target.drivers.count; i++) {
        const Driver *driver = &from->findings->target.drivers.items[i];
        frame_add_row(frame);
        frame_put_text(frame, "column", columns[driver->column].name);
        frame_put_text(frame, "phase", driver_phase_name(&speaker, driver->column));
        frame_put_count(frame, "lag_rows", driver->lag);
        frame_put_estimate(frame, "lag_seconds", lag_seconds(from->findings, driver->lag));
        frame_put_estimate(frame, "share", driver->share);
        frame_put_text(frame, "shape", driver_shape_name(driver->shape));
        frame_put_estimate(frame, "size", driver->size);
        for (int k = 0; k < driver->copy_count; k++)
            frame_put_text(frame_add_item(frame, "copies"), "column",
                           columns[driver->copies[k]].name);
        frame_put_text(frame, "text", story_driver(&speaker, driver));
    }
    return true;
}

static const Field difference_fields[] = {
    FIELD("column", COLUMN), FIELD("kind", TEXT),  FIELD("before", NUMBER), FIELD("after", NUMBER),
    FIELD("size", NUMBER),   FIELD("group", TEXT), FIELD("text", TEXT),     {0}};

static bool fill_differences(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->findings->comparison->difference_count; i++) {
        const Difference *difference = &from->findings->comparison->differences[i];
        frame_add_row(frame);
        frame_put_column(frame, "column", difference->column);
        frame_put_text(frame, "kind", difference_kind_name(difference->kind));
        frame_put_estimate(frame, "before", difference->before);
        frame_put_estimate(frame, "after", difference->after);
        frame_put_estimate(frame, "size", difference->size);
        frame_put_text(frame, "group", difference_group(from->findings, difference));
        frame_put_text(frame, "text", story_difference(&from->speaker, difference));
    }
    return true;
}

static const Field correction_fields[] = {FIELD("row", COUNT),    FIELD("column", COLUMN),
                                          FIELD("value", NUMBER), FIELD("expected", NUMBER),
                                          FIELD("kind", TEXT),    {0}};

static bool fill_corrections(Frame *frame, const Filling *from) {
    return output_corrections(from->subject, frame, from->error);
}

/* ---- One row in full ---- */

static const Field reading_fields[] = {FIELD("column", COLUMN),   FIELD("value", NUMBER),
                                       FIELD("expected", NUMBER), FIELD("share", NUMBER),
                                       FIELD("label", TEXT),      {0}};

static bool fill_readings(Frame *frame, const Filling *from) {
    for (int i = 0; i < from->speaker.schema->width; i++) {
        const Suspect *cell = &from->subject->explanation->columns[i];
        const Column *column = &from->speaker.schema->columns[cell->column];
        frame_add_row(frame);
        frame_put_column(frame, "column", cell->column);
        frame_put_estimate(frame, "expected", cell->expected);
        frame_put_estimate(frame, "share", cell->share);
        if (isnan(cell->value) || column->kind == KIND_NUMBER)
            frame_put_number(frame, "value", cell->value);
        else
            frame_put_text(frame, "label",
                           column->kind == KIND_CATEGORY
                               ? dictionary_name(column->categories, (int)cell->value)
                               : say_cell(&from->speaker, cell->column, cell->value, 0));
    }
    return true;
}

/* ---- Alarms ---- */

static const Field alarm_fields[] = {
    FIELD("row", COUNT),       FIELD("time", TIME),     FIELD("change", TEXT),
    FIELD("kind", TEXT),       FIELD("column", COLUMN), FIELD("value", NUMBER),
    FIELD("expected", NUMBER), FIELD("text", TEXT),     {0}};

static bool fill_alarms(Frame *frame, const Filling *from) {
    Buffer log = {0};
    bool ok = analysis_alarms(from->subject->job, from->subject->analysis, &log, from->error);
    for (int64_t k = 0; k < BUFFER_COUNT(&log, Alarm); k++) {
        const Alarm *alarm = (const Alarm *)log.data + k;
        frame_add_row(frame);
        frame_put_place(frame, "row", alarm->row);
        frame_put_time(frame, "time", alarm->time, alarm->row);
        frame_put_text(frame, "change", alarm_change_name(alarm));
        frame_put_text(frame, "kind", alarm_kind_name(alarm->kind));
        frame_put_column(frame, "column", alarm->cell.column);
        frame_put_number(frame, "value", alarm->cell.value);
        frame_put_estimate(frame, "expected", alarm->cell.expected);
        frame_put_text(frame, "text", story_alarm(&from->speaker, alarm));
    }
    buffer_free(&log);
    return ok;
}

/* ---- Batches ---- */

static bool fill_batches(Frame *frame, const Filling *from) {
    frame_add_batches(frame, &from->speaker);
    return true;
}

static bool fill_batch_faults(Frame *frame, const Filling *from) {
    frame_add_batch_faults(frame, &from->speaker);
    return true;
}

static bool fill_batch_features(Frame *frame, const Filling *from) {
    frame_add_batch_features(frame, &from->speaker, from->subject->explanation->batch);
    return true;
}

/* ---- The list of frames ---- */

static bool is_explanation(const Subject *subject) {
    return subject->explanation && !subject->explanation->batch;
}

static bool explains_batch(const Subject *subject) {
    return subject->explanation && subject->explanation->batch;
}

static bool is_comparison(const Subject *subject) {
    return subject->findings->comparison;
}

static bool is_table(const Subject *subject) {
    return !subject->explanation && !is_comparison(subject);
}

static bool is_scan(const Subject *subject) {
    return is_table(subject) && subject->findings->model;
}

static bool has_baseline(const Subject *subject) {
    return is_scan(subject) && subject->findings->baseline;
}

static bool has_batches(const Subject *subject) {
    return is_table(subject) && subject->findings->batches;
}

static const struct {
    const char *name;
    bool (*applies)(const Subject *subject);
    const Field *fields;
    bool (*fill)(Frame *frame, const Filling *from);
    bool has_key;
    bool is_unlisted; /* it takes a pass over the table, so fronts must ask for it by name */
} kinds[] = {
    {"columns", is_table, column_fields, fill_columns, .has_key = true},
    {"events", is_scan, event_fields, fill_events, .has_key = true},
    {"faults", is_scan, fault_fields, fill_faults, .has_key = true},
    {"rules", is_scan, rule_fields, fill_rules, .has_key = false},
    {"causes", is_scan, cause_fields, fill_causes, .has_key = false},
    {"alarms", has_baseline, alarm_fields, fill_alarms, .has_key = false},
    {"drivers", is_scan, driver_fields, fill_drivers, .has_key = false},
    {"corrections", is_scan, correction_fields, fill_corrections, .is_unlisted = true},
    {"differences", is_comparison, difference_fields, fill_differences, .has_key = false},
    {"health", is_table, health_fields, fill_health, .has_key = false},
    {"period", is_table, period_fields, fill_period, .has_key = false},
    {"columns", is_explanation, reading_fields, fill_readings, .has_key = true},
    {"batches", has_batches, batch_fields, fill_batches, .has_key = false},
    {"batch_faults", has_batches, batch_fault_fields, fill_batch_faults, .has_key = true},
    {"features", explains_batch, batch_feature_fields, fill_batch_features, .has_key = false},
};

const char *output_frame_name(const Subject *subject, int index) {
    for (int k = 0; k < COUNT_OF(kinds); k++)
        if (kinds[k].applies(subject) && !kinds[k].is_unlisted && index-- == 0)
            return kinds[k].name;
    return NULL;
}

bool output_frame(const Subject *subject, const char *name, astray_frame *frame, Arena *arena,
                  Error *error) {
    int k = 0;
    while (k < COUNT_OF(kinds) && !(kinds[k].applies(subject) && strcmp(kinds[k].name, name) == 0))
        k++;
    if (k == COUNT_OF(kinds))
        return FAIL(error, ASTRAY_BAD_USAGE, "this result has no frame '%s'", name);
    Filling from = {subject, subject->findings, speaker_for(subject->findings, arena), error};
    Frame *made = frame_new(kinds[k].fields, &from.speaker);
    if (!made)
        return FAIL_MEMORY(error);
    bool filled = kinds[k].fill(made, &from), finished = frame_finish(made, frame);
    frame->has_key = kinds[k].has_key;
    return filled && (finished || FAIL_MEMORY(error));
}
