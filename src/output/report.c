/* Fills the two holes in the report's page. Nothing from the input can become markup in either. */
#include "output/report.h"

#include <string.h>

#include "base/text.h"
#include "output/command_line.h"
#include "output/story.h"

static const char SUMMARY_HOLE[] = "{{summary}}", DATA_HOLE[] = "{{data}}";

typedef struct {
    Buffer *page;
    const char *less_than, *ampersand;
} Escapes;

static bool write_escaped(void *context, const void *bytes, size_t size, Error *error) {
    const Escapes *escapes = context;
    const char *start = bytes, *end = start + size;
    for (const char *next = start; next < end; next++) {
        if (*next != '<' && *next != '&')
            continue;
        buffer_append(escapes->page, start, (size_t)(next - start));
        text_put(escapes->page, *next == '<' ? escapes->less_than : escapes->ampersand);
        start = next + 1;
    }
    return buffer_append(escapes->page, start, (size_t)(end - start)) || FAIL_MEMORY(error);
}

/* For mail programs and previews, which run no script. */
static bool put_summary(const Subject *subject, Buffer *page, Error *error) {
    Sink sink = {&(Escapes){page, "&lt;", "&amp;"}, write_escaped};
    Subject untimed = *subject;
    untimed.seconds = 0;
    return subject->findings->model ? output_summary(&untimed, &sink, error)
                                    : output_columns(&untimed, &sink, error);
}

static void put_words(Document *document, const Subject *subject) {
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
    TextList health = story_all_health(speaker);
    json_open_array(json, "health");
    for (int i = 0; i < health.count; i++)
        json_put_text(json, NULL, health.items[i]);
    json_close(json);
    json_open_array(json, "facts");
    for (int i = 0; i < subject->findings->source->fact_count; i++)
        json_put_text(json, NULL, subject->findings->source->facts[i].name);
    json_close(json);
    json_close(json);
}

/* In JSON those two characters occur only within strings, where they may be spelled out. */
static bool put_data(const Subject *subject, Buffer *page, Error *error) {
    Sink sink = {&(Escapes){page, "\\u003c", "\\u0026"}, write_escaped};
    Document document;
    document_begin(&document, subject);
    document.json.compact = true;
    document_add_findings(&document, subject);
    put_words(&document, subject);
    return document_end(&document, report_add_plots(&document, subject, error), &sink, error);
}

/* Copies the page up to the hole, and returns what follows that. */
static const char *copy_up_to(const char *hole, const char *rest, Buffer *page) {
    const char *found = strstr(rest, hole);
    buffer_append(page, rest, (size_t)(found - rest));
    return found + strlen(hole);
}

bool output_report(const Subject *subject, const Sink *sink, Error *error) {
    Buffer page = {0};
    const char *rest = copy_up_to(SUMMARY_HOLE, (const char *)report_page, &page);
    bool ok = put_summary(subject, &page, error);
    rest = copy_up_to(DATA_HOLE, rest, &page);
    ok = ok && put_data(subject, &page, error);
    text_put(&page, rest);
    ok = ok && sink_drain(sink, &page, error);
    buffer_free(&page);
    return ok;
}
