/* The report's sentences, in the parts that it lays out, so that the page never takes one apart. */
#include "output/report/report.h"

#include <string.h>

#include "output/alarms.h"
#include "output/command_line.h"
#include "output/story/story.h"

static void put_texts(Json *json, const char *key, TextList texts) {
    json_open_array(json, key);
    for (int i = 0; i < texts.count; i++)
        json_put_text(json, NULL, texts.items[i]);
    json_close(json);
}

/* A text may start with a column's name, which keeps its case. */
static const char *as_sentence(Arena *arena, const char *text) {
    size_t length = strlen(text);
    const char *stop = length > 0 && text[length - 1] == '.' ? "" : ".";
    return strncmp(text, "the ", 4) == 0 ? say(arena, "T%s%s", text + 1, stop)
                                         : say(arena, "%s%s", text, stop);
}

static void put_warnings(Json *json, const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    const char *advice = findings->model ? story_advice(speaker, " ") : "";
    json_open_array(json, "warnings");
    for (int i = 0; i < findings->warnings.count; i++)
        json_put_text(json, NULL, as_sentence(speaker->arena, findings->warnings.items[i]));
    if (*advice)
        json_put_text(json, NULL, advice);
    json_close(json);
}

static void put_faults(Json *json, const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    json_open_array(json, "faults");
    for (int i = 0; i < findings->fault_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "symptom", story_fault_symptom(speaker, &findings->faults[i]));
        json_put_text(json, "extent", story_fault_extent(speaker, &findings->faults[i]));
        json_close(json);
    }
    json_close(json);
}

static void put_facts(Json *json, const Source *source) {
    json_open_array(json, "facts");
    for (int i = 0; i < source->fact_count; i++)
        json_put_text(json, NULL, source->facts[i].name);
    json_close(json);
}

bool report_add_words(Document *document, const Subject *subject, Error *error) {
    (void)error;
    Json *json = &document->json;
    const Speaker *speaker = &document->speaker;
    bool scanned = subject->findings->model != NULL;
    json_open_object(json, "words");
    const char *slash = subject->options->name ? NULL : strrchr(subject->name, '/');
    json_put_text(json, "title", slash ? slash + 1 : subject->name);
    json_put_text(json, "table", story_table(speaker));
    json_put_text(json, "order", scanned ? story_order(speaker) : "");
    json_put_text(json, "status", story_status_text(speaker));
    json_put_text(json, "command",
                  command_line(subject, scanned ? ASTRAY_SCAN : ASTRAY_COLUMNS, speaker->arena));
    json_put_text(json, "explain", command_line(subject, ASTRAY_EXPLAIN, speaker->arena));
    json_put_text(json, "alarms", story_alarm_count(speaker));
    put_texts(json, "health", story_all_health(speaker));
    put_warnings(json, speaker);
    put_faults(json, speaker);
    put_facts(json, subject->findings->source);
    json_close(json);
    return true;
}
