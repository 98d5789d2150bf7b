/* The parts of the JSON that a scan adds: the model, and what it found. */
#include "output/document.h"

#include "output/story.h"
#include "output/story_drivers.h"

enum { MOST_EVENTS = 5000 };

static void put_summary(Document *document) {
    static const struct {
        const char *key;
        const char *(*tell)(const Speaker *speaker);
    } parts[] = {{"table", story_table},       {"headline", story_headline},
                 {"causes", story_causes},     {"target", story_target},
                 {"levels", story_levels},     {"levels_meaning", story_levels_meaning},
                 {"modes", story_modes},       {"model", story_model},
                 {"shifts", story_shifts},     {"advice", story_advice},
                 {"baseline", story_baseline}, {"join", story_join}};
    json_open_object(&document->json, "summary");
    for (int i = 0; i < COUNT_OF(parts); i++)
        json_put_text(&document->json, parts[i].key, parts[i].tell(&document->speaker));
    json_close(&document->json);
}

/* ---- The model ---- */

static void put_relation(Document *document, const Relation *relation) {
    Json *json = &document->json;
    int listed = MIN(relation->term_count, MOST_TERMS);
    json_open_object(json, NULL);
    document_put_column(document, "column", relation->column);
    document_put_columns(document, "terms", relation->terms, listed);
    json_put_count(json, "terms_total", relation->term_count);
    json_open_array(json, "weights");
    for (int i = 0; i < listed; i++)
        document_put_estimate(document, NULL, relation->weights[i]);
    json_close(json);
    document_put_estimate(document, "offset", relation->offset);
    json_put_text(json, "text", story_relation(&document->speaker, relation));
    json_close(json);
}

static void put_model(Document *document) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    const ModelSummary *model = findings->model;
    json_open_object(json, "model");
    json_put_text(json, "method", model->method == METHOD_CLASSIC ? "classic" : "robust");
    json_put_count(json, "rank", model->rank);
    json_put_count(json, "fitted_rows", model->fitted_rows);
    document_put_estimate(document, "limit", findings->limit_d2[0]);
    document_put_estimate(document, "limit_score", findings->limit.score);
    document_put_estimate(document, "limit_p_value", findings->limit.p_value);
    json_put_text(json, "limit_rule", findings->limit.rule);
    if (findings->baseline) {
        json_put_text(json, "baseline", findings->baseline);
        document_put_estimate(document, "expected_false_alarms", findings_false_alarms(findings));
        document_put_columns(document, "drifting", model->drifting, model->drifting_count);
    }
    document_put_columns(document, "columns", model->columns, model->column_count);
    document_put_columns(document, "dropped", model->dropped, model->dropped_count);
    json_open_array(json, "relations");
    for (int i = 0; i < model->relation_count; i++)
        put_relation(document, &model->relations[i]);
    json_close(json);
    json_close(json);
}

static void put_mode(Document *document, int index) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    const Mode *mode = &findings->model->modes[index];
    json_open_object(json, NULL);
    json_put_text(json, "name", mode->name);
    json_put_count(json, "rows", findings->mode_rows[index]);
    json_put_count(json, "rank", mode->rank);
    document_put_estimate(document, "limit", findings->limit_d2[index]);
    json_open_array(json, "columns");
    for (int i = 0; i < mode->trait_count; i++) {
        json_open_object(json, NULL);
        document_put_column(document, "column", mode->traits[i].column);
        document_put_estimate(document, "typical", mode->traits[i].typical);
        document_put_estimate(document, "elsewhere", mode->traits[i].elsewhere);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

/* ---- What it found ---- */

static void put_cause(Document *document, int index) {
    const Cause *cause = &document->speaker.findings->causes[index];
    json_open_object(&document->json, NULL);
    document_put_column(document, "column", cause->column);
    json_put_count(&document->json, "rows", cause->rows);
    json_close(&document->json);
}

const char *direction_name(Direction direction) {
    static const char *const directions[] = {
        [DIRECTION_HIGH] = "high", [DIRECTION_LOW] = "low", [DIRECTION_MIXED] = "mixed"};
    return directions[direction];
}

const char *fault_kind_name(FaultKind kind) {
    static const char *const names[FAULT_KINDS] = {"spike",       "offset", "drift", "noise",
                                                   "oscillation", "rhythm", "state"};
    return names[kind];
}

static void put_pattern(Document *document, const Fault *fault) {
    const Findings *findings = document->speaker.findings;
    const Pattern *pattern = &fault->pattern;
    json_put_text(&document->json, "kind", fault_kind_name(pattern->kind));
    json_put_flag(&document->json, "minor", fault->is_minor);
    document_put_column(document, "partner", pattern->partner);
    document_put_estimate(document, "rate_per_row", pattern->rate);
    document_put_estimate(document, "rate_per_second", story_rate_per_second(findings, fault));
    json_put_number(&document->json, "resets",
                    pattern->kind == FAULT_DRIFT ? pattern->resets : NAN);
    document_put_estimate(document, "rows_to_limit", story_rows_to_limit(findings, fault));
    document_put_estimate(document, "ratio", pattern->ratio);
    document_put_estimate(document, "period_rows", pattern->period);
    document_put_estimate(document, "period_seconds", story_period_seconds(findings, fault));
}

static void put_fault(Document *document, int index) {
    Json *json = &document->json;
    const Fault *fault = &document->speaker.findings->faults[index];
    json_open_object(json, NULL);
    document_put_columns(document, "columns", fault->columns, fault->column_count);
    put_pattern(document, fault);
    json_put_text(json, "direction", direction_name(fault->direction));
    document_put_estimate(document, "size", fault->size);
    document_put_estimate(document, "reading", fault->reading);
    json_open_array(json, "offsets");
    for (int i = 0; i < fault->column_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "direction", direction_name(fault->directions[i]));
        document_put_estimate(document, "size", fault->sizes[i]);
        json_close(json);
    }
    json_close(json);
    json_put_flag(json, "widespread", fault->widespread);
    json_put_flag(json, "brief", fault->brief);
    json_put_flag(json, "ongoing", fault->course == COURSE_ONGOING);
    document_put_column(document, "first_suspect", fault->first_suspect);
    document_put_place(document, "worst_row", fault->peak_row);
    json_put_flag(json, "rule_sought", index < document->speaker.findings->faults_searched);
    json_put_count(json, "rows", fault->rows);
    json_put_count(json, "extent", fault->extent);
    json_put_count(json, "events", fault->events);
    document_put_stretch(document, fault->first_row, fault->last_row, fault->start, fault->end);
    document_put_estimate(document, "seconds", fault->seconds);
    json_put_count(json, "scattered_columns", fault->scattered_columns);
    json_put_text(json, "text", story_fault(&document->speaker, fault));
    json_put_text(json, "readings_text", story_fault_readings(&document->speaker, fault));
    document_add_early_signs(document, index);
    json_put_text(json, "place_text", story_fault_place(&document->speaker, fault));
    json_close(json);
}

const char *rule_op_name(RuleOp op) {
    static const char *const ops[] = {
        [OP_ABOVE] = ">", [OP_AT_MOST] = "<=", [OP_IS] = "==", [OP_IS_NOT] = "!="};
    return ops[op];
}

void document_put_condition(Document *document, const Condition *condition) {
    Json *json = &document->json;
    json_open_object(json, NULL);
    if (condition->column == NONE)
        json_put_text(json, "column", MODE_COLUMN);
    else
        document_put_column(document, "column", condition->column);
    json_put_text(json, "op", rule_op_name(condition->op));
    if (condition->label)
        json_put_text(json, "value", condition->label);
    else
        json_put_number(json, "value", condition->value);
    if (condition->lag > 0)
        document_put_lag(document, condition->lag);
    json_close(json);
}

const char *rule_subject_name(RuleSubject subject) {
    static const char *const subjects[] = {
        [RULE_FOR_FAULT] = "fault", [RULE_FOR_OUTLIERS] = "outliers", [RULE_FOR_TARGET] = "target"};
    return subjects[subject];
}

static void put_rule(Document *document, int index) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    const Rule *rule = &findings->rules[index];
    const Fault *fault = rule->subject == RULE_FOR_FAULT ? &findings->faults[rule->fault] : NULL;
    json_open_object(json, NULL);
    json_put_text(json, "subject", rule_subject_name(rule->subject));
    document_put_columns(document, "fault", fault ? fault->columns : NULL,
                         fault ? fault->column_count : 0);
    document_put_place(document, "fault_number", fault ? rule->fault : NONE);
    json_open_array(json, "conditions");
    for (int i = 0; i < rule->condition_count; i++)
        document_put_condition(document, &rule->conditions[i]);
    json_close(json);
    document_put_estimate(document, "precision", rule->precision);
    document_put_estimate(document, "recall", rule->recall);
    document_put_estimate(document, "base_rate", rule->base_rate);
    document_put_estimate(document, "otherwise", rule->otherwise);
    json_put_text(json, "text", story_rule(&document->speaker, rule));
    json_close(json);
}

static void put_shift(Document *document, int index) {
    const Findings *findings = document->speaker.findings;
    Shift shift;
    if (!story_shift(findings, &findings->faults[index], &shift))
        return;
    json_open_object(&document->json, NULL);
    document_put_column(document, "column", shift.column);
    document_put_place(document, "row", shift.row);
    document_put_time(document, "time", shift.time);
    document_put_estimate(document, "before", shift.before);
    document_put_estimate(document, "after", shift.after);
    json_close(&document->json);
}

static void put_unusual(Document *document, int index) {
    json_open_object(&document->json, NULL);
    document_put_row(document, &document->speaker.findings->unusual[index]);
    json_close(&document->json);
}

static void put_target(Json *json, const TargetFindings *target) {
    json_open_object(json, "target");
    json_put_text(json, "condition", target->text);
    json_put_flag(json, "is_number", target->column != NONE);
    json_put_count(json, "tested", target->tested);
    json_put_count(json, "rows", target->rows);
    json_put_count(json, "outliers", target->outliers);
    json_close(json);
}

void document_put_event(Document *document, const ListedEvent *listed) {
    Json *json = &document->json;
    const Event *event = &listed->event;
    document_put_place(document, "event", listed->index);
    document_put_stretch(document, event->first_row, event->last_row, event->start, event->end);
    json_put_count(json, "rows", event->rows);
    document_put_estimate(document, "peak", event->peak);
    document_put_place(document, "peak_row", event->peak_row);
    document_put_columns(document, "columns", event->columns, event->column_count);
    document_put_place(document, "fault_number", event->fault);
}

bool document_add_events(Document *document, Error *error) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    ListedEvent *events = NULL;
    int count = 0;
    if (!event_list_largest(findings, MOST_EVENTS, &events, &count, &document->arena, error))
        return false;
    json_open_array(json, "events");
    for (int i = 0; i < count; i++) {
        json_open_object(json, NULL);
        document_put_event(document, &events[i]);
        json_close(json);
    }
    json_close(json);
    return true;
}

static void put_list(Document *document, const char *key, int count,
                     void (*put_item)(Document *document, int index)) {
    json_open_array(&document->json, key);
    for (int i = 0; i < count; i++)
        put_item(document, i);
    json_close(&document->json);
}

void document_add_scan(Document *document) {
    const Findings *findings = document->speaker.findings;
    put_summary(document);
    document_put_levels(document, "levels", &findings->levels);
    json_put_count(&document->json, "faults_total", findings->fault_total);
    put_list(document, "faults", findings->fault_count, put_fault);
    put_list(document, "rules", findings->rule_count, put_rule);
    if (findings->target.text)
        put_target(&document->json, &findings->target);
    document_add_drivers(document);
    put_list(document, "causes", findings->cause_count, put_cause);
    put_list(document, "shifts", findings->fault_count, put_shift);
    put_list(document, "unusual", findings->unusual_count, put_unusual);
    put_model(document);
    put_list(document, "modes", findings->model->mode_count, put_mode);
    json_put_number(&document->json, "event_gap", findings->event_gap);
    json_put_count(&document->json, "events_total", findings->events.count);
}
