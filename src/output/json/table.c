/* The parts of the JSON that describe the table: its input, columns and health. */
#include "output/json/document.h"

static void put_input(Document *document) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    const Source *source = findings->source;
    json_open_object(json, "input");
    for (int i = 0; i < source->fact_count; i++)
        json_put_text(json, source->facts[i].name, source->facts[i].value);
    json_put_count(json, "rows", source->rows);
    json_put_count(json, "rejected_rows", findings->notes.rejected_rows);
    document_put_column(document, "time_column", source->schema.time);
    json_put_flag(json, "in_order", findings->in_order);
    document_put_time(document, "start", findings->start);
    document_put_time(document, "end", findings->end);
    json_close(json);
}

static void add_levels(Document *document, int column) {
    const Findings *findings = document->speaker.findings;
    if (findings->model)
        document_put_levels(document, "levels", &findings->column_levels[column]);
    else
        json_put_text(&document->json, "levels", NULL);
}

void document_add_table(Document *document) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    put_input(document);
    json_put_text(json, "gaps",
                  findings->baseline               ? "baseline"
                  : findings->gaps == GAPS_CLASSIC ? "classic"
                                                   : "tested");
    document_put_table(document, "columns", &COLUMN_TABLE, add_levels);
    document_put_table(document, "health", &HEALTH_TABLE, NULL);
}
