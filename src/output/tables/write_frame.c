#include "output/tables/writers.h"

static const void *keep(const Buffer *cells, Arena *arena) {
    return arena_copy(arena, cells->size ? cells->data : "", cells->size, 1);
}

static const int64_t *keep_starts(const Frame *frame, int field) {
    int64_t *starts = NEW(frame->speaker.arena, int64_t, frame->rows + 1);
    for (int64_t row = 0; starts && row < frame->rows; row++)
        starts[row + 1] = frame_cell(frame, field, row).end;
    return starts;
}

static astray_field export_texts(const Frame *frame, int field, astray_field exported) {
    exported.texts = (const char *const *)keep(&frame->columns[field].texts, frame->speaker.arena);
    return exported;
}

static astray_field export_field(const Frame *frame, int j) {
    const Schema *schema = frame->speaker.schema;
    const Field *declared = &frame->fields[j];
    const Cells *column = &frame->columns[j];
    Arena *arena = frame->speaker.arena;
    astray_field field = {declared->name, declared->type, .is_optional = declared->is_optional};
    if (field.type == ASTRAY_FIELD_TEXT || field.type == ASTRAY_FIELD_COLUMN)
        return export_texts(frame, j, field);
    if (column->items) {
        astray_frame items = frame_export(column->items);
        field.starts = keep_starts(frame, j);
        field.items = arena_copy(arena, &items, 1, sizeof items);
        return field;
    }
    field.numbers = keep(&column->numbers, arena);
    if (field.type == ASTRAY_FIELD_TIME) {
        field.rows = keep(&column->rows, arena);
        field.type = schema->time == NONE || has_clock(schema) ? field.type : ASTRAY_FIELD_NUMBER;
    }
    return field;
}

astray_frame frame_export(const Frame *frame) {
    astray_field *fields = NEW(frame->speaker.arena, astray_field, 2 * frame->width);
    int count = 0;
    for (int j = 0; fields && j < frame->width; j++)
        fields[count++] = export_field(frame, j);
    for (int j = 0; fields && j < frame->width; j++)
        if (frame->fields[j].label)
            fields[count++] = export_texts(
                frame, j,
                (astray_field){.name = frame->fields[j].label, .type = ASTRAY_FIELD_TEXT});
    return (astray_frame){.row_count = frame->rows, .fields = fields, .field_count = count};
}
