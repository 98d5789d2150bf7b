/* The parts of the JSON that a scan adds: the model, and what it found. */
#include "output/json/document.h"

#include "output/story/drivers.h"
#include "output/story/story.h"

static void put_summary(Document *document) {
    static const struct {
        const char *key;
        const char *(*tell)(const Speaker *speaker);
    } parts[] = {{"table", story_table},   {"headline", story_headline},
                 {"causes", story_causes}, {"target", story_target},
                 {"levels", story_levels}, {"levels_meaning", story_levels_meaning},
                 {"modes", story_modes},   {"model", story_model},
                 {"shifts", story_shifts}, {"baseline", story_baseline},
                 {"join", story_join},     {"no_drivers", story_no_drivers}};
    json_open_object(&document->json, "summary");
    for (int i = 0; i < COUNT_OF(parts); i++)
        json_put_text(&document->json, parts[i].key, parts[i].tell(&document->speaker));
    json_put_text(&document->json, "advice", story_advice(&document->speaker, " "));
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

static void put_join(Json *json, const Join *join) {
    json_open_object(json, "join");
    json_put_count(json, "results", join->results);
    json_put_count(json, "matched", join->matched);
    json_put_count(json, "superseded", join->superseded);
    json_close(json);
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
    document_put_table(document, "faults", &FAULT_TABLE, NULL);
    document_put_table(document, "rules", &RULE_TABLE, NULL);
    if (findings->target.text)
        put_target(&document->json, &findings->target);
    document_put_table(document, "drivers", &DRIVER_TABLE, NULL);
    if (findings->source->join)
        put_join(&document->json, findings->source->join);
    document_put_table(document, "causes", &CAUSE_TABLE, NULL);
    if (findings->baseline) {
        document_put_table(document, "alarms", &ALARM_TABLE, NULL);
        json_put_count(&document->json, "raised_alarms", findings->raised_alarms);
        json_put_count(&document->json, "open_alarms", findings->open_alarms);
    }
    put_list(document, "shifts", findings->fault_count, put_shift);
    put_list(document, "unusual", findings->unusual_count, put_unusual);
    put_model(document);
    put_list(document, "modes", findings->model->mode_count, put_mode);
    json_put_number(&document->json, "event_gap", findings->event_gap);
    json_put_count(&document->json, "events_total", findings->events.count);
}
