/* The tables of faults, of their rules, and of the sensors that are blamed most. */
#include <math.h>

#include "output/story/drivers.h"
#include "output/story/story.h"
#include "output/tables/tables.h"

static const Field offset_item[] = {FIELD("direction", TEXT), FIELD("size", NUMBER), {0}};
static const Field fault_fields[] = {FIELD("fault", COUNT),
                                     LIST("columns", COLUMN_ITEM),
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
                                     FIELD("extreme", NUMBER),
                                     FIELD("first_suspect", COLUMN),
                                     FIELD("minor", FLAG),
                                     FIELD("extent", COUNT),
                                     FIELD("partner", COLUMN),
                                     FIELD("rate_per_row", NUMBER),
                                     FIELD("rate_per_second", NUMBER),
                                     OPTIONAL("resets", COUNT),
                                     FIELD("rows_to_limit", NUMBER),
                                     FIELD("ratio", NUMBER),
                                     FIELD("period_rows", NUMBER),
                                     FIELD("period_seconds", NUMBER),
                                     LIST("offsets", offset_item),
                                     FIELD("widespread", FLAG),
                                     FIELD("brief", FLAG),
                                     FIELD("scattered_columns", COUNT),
                                     FIELD("rule_sought", FLAG),
                                     LIST("early_signs", SIGN_ITEM),
                                     FIELD("sequence_text", TEXT),
                                     FIELD("readings_text", TEXT),
                                     FIELD("early_signs_text", TEXT),
                                     FIELD("place_text", TEXT),
                                     {0}};

static void put_offset(Frame *frame, Direction direction, double size) {
    static const char *const directions[] = {
        [DIRECTION_HIGH] = "high", [DIRECTION_LOW] = "low", [DIRECTION_MIXED] = "mixed"};
    frame_put_text(frame, "direction", directions[direction]);
    frame_put_estimate(frame, "size", size);
}

static void put_suspects(Frame *frame, const Fault *fault) {
    const Departure *first = sequence_origin(fault->sequence);
    frame_put_columns(frame, "columns", fault->columns, fault->column_count);
    put_offset(frame, fault->direction, fault->size);
    frame_put_estimate(frame, "reading", fault->reading);
    frame_put_number(frame, "extreme", fault->extreme);
    for (int i = 0; i < fault->column_count; i++)
        put_offset(frame_add_item(frame, "offsets"), fault->directions[i], fault->sizes[i]);
    frame_put_column(frame, "first_suspect", first ? first->column : NONE);
    frame_put_number(frame, "widespread", fault->widespread);
    frame_put_count(frame, "scattered_columns", fault->scattered_columns);
}

static void put_pattern(Frame *frame, const Fault *fault) {
    static const char *const kinds[FAULT_KINDS] = {"spike",       "offset", "drift", "noise",
                                                   "oscillation", "rhythm", "state"};
    const Findings *findings = frame->speaker.findings;
    const Pattern *pattern = &fault->pattern;
    frame_put_text(frame, "kind", kinds[pattern->kind]);
    frame_put_number(frame, "minor", fault->is_minor);
    frame_put_column(frame, "partner", pattern->partner);
    frame_put_estimate(frame, "rate_per_row", pattern->rate);
    frame_put_estimate(frame, "rate_per_second", story_rate_per_second(findings, fault));
    frame_put_number(frame, "resets", pattern->kind == FAULT_DRIFT ? pattern->resets : NAN);
    frame_put_estimate(frame, "rows_to_limit", story_rows_to_limit(findings, fault));
    frame_put_estimate(frame, "ratio", pattern->ratio);
    frame_put_estimate(frame, "period_rows", pattern->period);
    frame_put_estimate(frame, "period_seconds", story_period_seconds(findings, fault));
}

static void put_extent(Frame *frame, const Fault *fault) {
    frame_put_count(frame, "rows", fault->rows);
    frame_put_count(frame, "extent", fault->extent);
    frame_put_count(frame, "events", fault->events);
    frame_put_estimate(frame, "seconds", fault->seconds);
    frame_put_stretch(frame, fault->first_row, fault->last_row, fault->start, fault->end);
    frame_put_place(frame, "worst_row", fault->peak_row);
    frame_put_number(frame, "brief", fault->brief);
    frame_put_number(frame, "ongoing", fault->course == COURSE_ONGOING);
}

static bool fill_faults(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    const Speaker *speaker = &frame->speaker;
    for (int i = 0; i < subject->findings->fault_count; i++) {
        const Fault *fault = &subject->findings->faults[i];
        frame_add_row(frame);
        frame_put_place(frame, "fault", i);
        put_suspects(frame, fault);
        put_pattern(frame, fault);
        put_extent(frame, fault);
        put_early_signs(frame, i);
        frame_put_number(frame, "rule_sought", i < subject->findings->faults_searched);
        frame_put_text(frame, "text", story_fault(speaker, fault));
        frame_put_text(frame, "sequence_text", story_fault_sequence(speaker, fault));
        frame_put_text(frame, "readings_text", story_fault_readings(speaker, fault));
        frame_put_text(frame, "early_signs_text", story_early_signs(speaker, i));
        frame_put_text(frame, "place_text", story_fault_place(speaker, fault));
    }
    return true;
}

const Table FAULT_TABLE = {fault_fields, fill_faults};

/* ---- Rules ---- */

const Field CONDITION_ITEM[] = {FIELD("column", TEXT),        FIELD("op", TEXT),
                                READING("value", "label"),    FIELD("lag_rows", COUNT),
                                FIELD("lag_seconds", NUMBER), {0}};
static const Field rule_fields[] = {
    FIELD("subject", TEXT),
    {.name = "fault", .type = ASTRAY_FIELD_COUNT, .is_optional = true, .json_name = "fault_number"},
    {.name = "columns", .type = ASTRAY_FIELD_LIST, .items = COLUMN_ITEM, .json_name = "fault"},
    LIST("conditions", CONDITION_ITEM),
    FIELD("precision", NUMBER),
    FIELD("recall", NUMBER),
    FIELD("base_rate", NUMBER),
    FIELD("otherwise", NUMBER),
    FIELD("text", TEXT),
    {0}};

static void put_condition(Frame *item, const Condition *condition) {
    static const char *const ops[] = {
        [OP_ABOVE] = ">", [OP_AT_MOST] = "<=", [OP_IS] = "==", [OP_IS_NOT] = "!="};
    if (condition->column == NONE)
        frame_put_text(item, "column", "(mode)");
    else
        frame_put_column(item, "column", condition->column);
    frame_put_text(item, "op", ops[condition->op]);
    if (condition->label)
        frame_put_text(item, "value", condition->label);
    else
        frame_put_number(item, "value", condition->value);
    if (condition->lag > 0)
        put_lag(item, condition->lag);
}

void put_conditions(Frame *frame, const Rule *rule) {
    for (int k = 0; k < rule->condition_count; k++)
        put_condition(frame_add_item(frame, "conditions"), &rule->conditions[k]);
}

static bool fill_rules(Frame *frame, const Subject *subject, Error *error) {
    static const char *const subjects[] = {
        [RULE_FOR_FAULT] = "fault", [RULE_FOR_OUTLIERS] = "outliers", [RULE_FOR_TARGET] = "target"};
    (void)error;
    const Findings *findings = subject->findings;
    for (int i = 0; i < findings->rule_count; i++) {
        const Rule *rule = &findings->rules[i];
        const Fault *fault =
            rule->subject == RULE_FOR_FAULT ? &findings->faults[rule->fault] : NULL;
        frame_add_row(frame);
        frame_put_text(frame, "subject", subjects[rule->subject]);
        frame_put_place(frame, "fault", fault ? rule->fault : NONE);
        if (fault)
            frame_put_columns(frame, "columns", fault->columns, fault->column_count);
        put_conditions(frame, rule);
        frame_put_estimate(frame, "precision", rule->precision);
        frame_put_estimate(frame, "recall", rule->recall);
        frame_put_estimate(frame, "base_rate", rule->base_rate);
        frame_put_estimate(frame, "otherwise", rule->otherwise);
        frame_put_text(frame, "text", story_rule(&frame->speaker, rule));
    }
    return true;
}

const Table RULE_TABLE = {rule_fields, fill_rules};

/* ---- Causes ---- */

static const Field cause_fields[] = {FIELD("column", COLUMN), FIELD("rows", COUNT), {0}};

static bool fill_causes(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    for (int i = 0; i < subject->findings->cause_count; i++) {
        frame_add_row(frame);
        frame_put_column(frame, "column", subject->findings->causes[i].column);
        frame_put_count(frame, "rows", subject->findings->causes[i].rows);
    }
    return true;
}

const Table CAUSE_TABLE = {cause_fields, fill_causes};
