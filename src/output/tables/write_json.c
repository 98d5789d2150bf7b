#include "output/tables/writers.h"

#include <math.h>

static void put_cell(const Frame *frame, int field, int64_t row, const char *key, Json *json);

/* Plain values if the items have one field, and otherwise objects. */
static void put_list(const Frame *items, Cell list, const char *key, Json *json) {
    json_open_array(json, key);
    for (int64_t row = list.first; row < list.end; row++) {
        if (items->width == 1) {
            put_cell(items, 0, row, NULL, json);
            continue;
        }
        json_open_object(json, NULL);
        frame_write_members(items, row, json);
        json_close(json);
    }
    json_close(json);
}

static void put_cell(const Frame *frame, int field, int64_t row, const char *key, Json *json) {
    const Field *declared = &frame->fields[field];
    Cell cell = frame_cell(frame, field, row);
    if (!cell.is_put)
        return;
    if (declared->most_in_json > 0)
        cell.end = MIN(cell.end, cell.first + declared->most_in_json);
    if (declared->items)
        put_list(frame->columns[field].items, cell, key, json);
    else if (isnan(cell.number))
        json_put_text(json, key, cell.text);
    else if (declared->type == ASTRAY_FIELD_TIME && has_clock(frame->speaker.schema))
        json_put_text(json, key, say_timestamp(&frame->speaker, cell.number));
    else if (declared->type == ASTRAY_FIELD_COUNT)
        json_put_count(json, key, (int64_t)cell.number);
    else if (declared->type == ASTRAY_FIELD_FLAG)
        json_put_flag(json, key, cell.number != 0);
    else
        json_put_number(json, key, cell.number);
}

void frame_write_members(const Frame *frame, int64_t row, Json *json) {
    for (int j = 0; row < frame->rows && j < frame->width; j++) {
        const Field *field = &frame->fields[j];
        put_cell(frame, j, row, field->json_name ? field->json_name : field->name, json);
    }
}
