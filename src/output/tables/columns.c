/* The tables about the input: its period, its columns and their health. */
#include <math.h>

#include "output/story/story.h"
#include "output/tables/tables.h"

static const Field period_fields[] = {STRETCH, {0}};

static bool fill_period(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    const Findings *findings = subject->findings;
    RowRange span = analysis_span(subject->analysis);
    frame_add_row(frame);
    frame_put_stretch(frame, span.first, span.end - 1, findings->start, findings->end);
    return true;
}

const Table PERIOD_TABLE = {period_fields, fill_period};

/* ---- Columns ---- */

static const Field cut_item[] = {FIELD("cut", NUMBER), {0}};
static const Field group_item[] = {FIELD("min", NUMBER),
                                   FIELD("max", NUMBER),
                                   FIELD("count", COUNT),
                                   FIELD("outlying", FLAG),
                                   {0}};
static const Field status_item[] = {FIELD("text", TEXT), FIELD("count", COUNT), {0}};
static const Field column_fields[] = {
    FIELD("name", COLUMN),
    FIELD("unit", TEXT),
    FIELD("role", TEXT),
    FIELD("missing", COUNT),
    READING("min", NULL),
    READING("max", NULL),
    FIELD("outliers", COUNT),
    LIST("cuts", cut_item),
    {.name = "groups", .type = ASTRAY_FIELD_LIST, .items = group_item, .most_in_json = 200},
    FIELD("status_cells", COUNT),
    FIELD("groups_total", COUNT),
    FIELD("main_groups", COUNT),
    LIST("status_text", status_item),
    {0}};

static void put_groups(Frame *frame, const ColumnScreen *screen) {
    int count = screen->groups && !isnan(screen->min) ? screen->cut_count + 1 : 0, main = 0;
    for (int i = 0; i < screen->cut_count; i++)
        frame_put_number(frame_add_item(frame, "cuts"), "cut", screen->cuts[i]);
    for (int i = 0; i < count; i++) {
        Frame *item = frame_add_item(frame, "groups");
        frame_put_number(item, "min", screen->groups[i].min);
        frame_put_number(item, "max", screen->groups[i].max);
        frame_put_count(item, "count", screen->groups[i].count);
        frame_put_number(item, "outlying", screen->groups[i].outlying);
        main += !screen->groups[i].outlying;
    }
    frame_put_count(frame, "groups_total", count);
    frame_put_count(frame, "main_groups", main);
}

static void put_status_text(Frame *frame, const StatusTexts *status) {
    frame_put_count(frame, "status_cells", status->count);
    for (int i = 0; i < status->kind_count; i++) {
        Frame *item = frame_add_item(frame, "status_text");
        frame_put_text(item, "text", status->kinds[i].text);
        frame_put_count(item, "count", status->kinds[i].count);
    }
}

static bool fill_columns(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    for (int j = 0; j < frame->speaker.schema->width; j++) {
        const Column *column = &frame->speaker.schema->columns[j];
        const ColumnScreen *screen = &subject->findings->screen.columns[j];
        bool is_ordered = column->kind != KIND_CATEGORY;
        frame_add_row(frame);
        frame_put_column(frame, "name", j);
        frame_put_text(frame, "unit", column->unit);
        frame_put_text(frame, "role", role_name(screen->role));
        frame_put_count(frame, "missing", screen->missing);
        frame_put_reading(frame, "min", j, is_ordered ? screen->min : NAN);
        frame_put_reading(frame, "max", j, is_ordered ? screen->max : NAN);
        frame_put_count(frame, "outliers", screen->outliers);
        put_groups(frame, screen);
        put_status_text(frame, &subject->findings->notes.status[j]);
    }
    return true;
}

const Table COLUMN_TABLE = {column_fields, fill_columns};

/* ---- Health ---- */

static const Field health_fields[] = {FIELD("column", COLUMN),
                                      FIELD("kind", TEXT),
                                      FIELD("spells", COUNT),
                                      FIELD("rows", COUNT),
                                      STRETCH,
                                      FIELD("value", NUMBER),
                                      FIELD("text", TEXT),
                                      FIELD("trouble", TEXT),
                                      {0}};

static bool fill_health(Frame *frame, const Subject *subject, Error *error) {
    static const char *const kinds[] = {
        [HEALTH_STUCK] = "stuck", [HEALTH_DEAD] = "dead", [HEALTH_DROPOUT] = "dropout",
        [HEALTH_CODE] = "code",   [HEALTH_TIME] = "time", [HEALTH_INTERPOLATED] = "interpolated"};
    static const char *const troubles[] = {
        [TIME_GAP] = "gap", [TIME_REPEAT] = "repeat", [TIME_BACKWARD] = "backward"};
    (void)error;
    for (int i = 0; i < subject->findings->screen.health_count; i++) {
        const Health *health = &subject->findings->screen.health[i];
        frame_add_row(frame);
        frame_put_column(frame, "column", health->column);
        frame_put_text(frame, "kind", kinds[health->kind]);
        frame_put_count(frame, "spells", health->spells);
        frame_put_count(frame, "rows", health->rows);
        frame_put_stretch(frame, health->first_row, health->last_row, health->start, health->end);
        frame_put_number(frame, "value", health->value);
        frame_put_text(frame, "text", story_health(&frame->speaker, health));
        if (health->kind == HEALTH_TIME)
            frame_put_text(frame, "trouble", troubles[health->trouble]);
    }
    return true;
}

const Table HEALTH_TABLE = {health_fields, fill_health};
