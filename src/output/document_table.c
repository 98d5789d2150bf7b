/* The parts of the JSON that describe the table: its input, columns and health. */
#include "output/document.h"

#include <math.h>

#include "output/story.h"

enum { MOST_GROUPS = 200 };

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

/* Cuts are never cut short, so their number tells how many groups there were. */
static void put_groups(Json *json, const ColumnScreen *column) {
    json_open_array(json, "cuts");
    for (int i = 0; i < column->cut_count; i++)
        json_put_number(json, NULL, column->cuts[i]);
    json_close(json);

    int count = column->groups && !isnan(column->min) ? column->cut_count + 1 : 0, levels = 0;
    json_open_array(json, "groups");
    for (int i = 0; i < count; i++) {
        const Group *group = &column->groups[i];
        levels += !group->outlying;
        if (i >= MOST_GROUPS)
            continue;
        json_open_object(json, NULL);
        json_put_number(json, "min", group->min);
        json_put_number(json, "max", group->max);
        json_put_count(json, "count", group->count);
        json_put_flag(json, "outlying", group->outlying);
        json_close(json);
    }
    json_close(json);
    json_put_count(json, "groups_total", count);
    json_put_count(json, "main_groups", levels);
}

static void put_status_text(Json *json, const StatusTexts *status) {
    json_open_array(json, "status_text");
    for (int i = 0; i < status->kind_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "text", status->kinds[i].text);
        json_put_count(json, "count", status->kinds[i].count);
        json_close(json);
    }
    json_close(json);
    json_put_count(json, "status_cells", status->count);
}

static void put_column(Document *document, int index) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    const Column *column = &document->speaker.schema->columns[index];
    const ColumnScreen *screen = &findings->screen.columns[index];
    bool ordered = column->kind != KIND_CATEGORY;
    json_open_object(json, NULL);
    json_put_text(json, "name", column->name);
    json_put_text(json, "unit", column->unit);
    json_put_text(json, "role", role_name(screen->role));
    json_put_count(json, "missing", screen->missing);
    document_put_cell(document, "min", index, ordered ? screen->min : NAN);
    document_put_cell(document, "max", index, ordered ? screen->max : NAN);
    json_put_count(json, "outliers", screen->outliers);
    if (findings->model)
        document_put_levels(document, "levels", &findings->column_levels[index]);
    else
        json_put_text(json, "levels", NULL);
    put_groups(json, screen);
    put_status_text(json, &findings->notes.status[index]);
    json_close(json);
}

const char *health_kind_name(HealthKind kind) {
    static const char *const kinds[] = {
        [HEALTH_STUCK] = "stuck", [HEALTH_DEAD] = "dead", [HEALTH_DROPOUT] = "dropout",
        [HEALTH_CODE] = "code",   [HEALTH_TIME] = "time", [HEALTH_INTERPOLATED] = "interpolated"};
    return kinds[kind];
}

static void put_health(Document *document, const Health *health) {
    static const char *const troubles[] = {
        [TIME_GAP] = "gap", [TIME_REPEAT] = "repeat", [TIME_BACKWARD] = "backward"};
    Json *json = &document->json;
    json_open_object(json, NULL);
    document_put_column(document, "column", health->column);
    json_put_text(json, "kind", health_kind_name(health->kind));
    if (health->kind == HEALTH_TIME)
        json_put_text(json, "trouble", troubles[health->trouble]);
    document_put_stretch(document, health->first_row, health->last_row, health->start, health->end);
    json_put_count(json, "spells", health->spells);
    json_put_count(json, "rows", health->rows);
    json_put_number(json, "value", health->value);
    json_put_text(json, "text", story_health(&document->speaker, health));
    json_close(json);
}

void document_add_table(Document *document) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    put_input(document);
    json_put_text(json, "gaps",
                  findings->baseline               ? "baseline"
                  : findings->gaps == GAPS_CLASSIC ? "classic"
                                                   : "tested");
    json_open_array(json, "columns");
    for (int j = 0; j < document->speaker.schema->width; j++)
        put_column(document, j);
    json_close(json);
    json_open_array(json, "health");
    for (int i = 0; i < findings->screen.health_count; i++)
        put_health(document, &findings->screen.health[i]);
    json_close(json);
}
