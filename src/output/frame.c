#include "output/frame.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "output/document.h"

typedef struct {
    Buffer cells; /* double, or a text; for a list, int64_t: where each row's items start */
    Buffer rows;  /* double: for a time */
    Frame *items;
} Cells;

struct Frame {
    const Field *fields;
    int width;
    int64_t rows;
    const Speaker *speaker;
    Cells *columns;
};

static bool holds_text(const Field *field) {
    return field->type == ASTRAY_FIELD_TEXT || field->type == ASTRAY_FIELD_COLUMN;
}

Frame *frame_new(const Field *fields, const Speaker *speaker) {
    int width = 0;
    while (fields[width].name)
        width++;
    Frame *frame = NEW(speaker->arena, Frame, 1);
    Cells *columns = NEW(speaker->arena, Cells, width);
    for (int j = 0; columns && j < width; j++)
        columns[j].items = fields[j].items ? frame_new(fields[j].items, speaker) : NULL;
    if (!frame || speaker->arena->failed)
        return NULL;
    *frame = (Frame){fields, width, 0, speaker, columns};
    return frame;
}

void frame_add_row(Frame *frame) {
    for (int j = 0; j < frame->width; j++) {
        Cells *column = &frame->columns[j];
        if (column->items)
            buffer_append(&column->cells, &column->items->rows, sizeof(int64_t));
        else if (holds_text(&frame->fields[j]))
            buffer_append(&column->cells, (const void *)&(const char *){NULL}, sizeof(char *));
        else
            buffer_append(&column->cells, &(double){NAN}, sizeof(double));
        if (frame->fields[j].type == ASTRAY_FIELD_TIME)
            buffer_append(&column->rows, &(double){NAN}, sizeof(double));
    }
    frame->rows++;
}

/* ---- Cells ---- */

/* A name that was not declared fails the frame, which any test of it then shows. */
static Cells *find(const Frame *frame, const char *name) {
    for (int j = 0; j < frame->width; j++)
        if (strcmp(frame->fields[j].name, name) == 0)
            return &frame->columns[j];
    frame->speaker->arena->failed = true;
    return frame->columns;
}

static void set_last(Buffer *cells, const void *value, size_t size) {
    if (cells->size >= size)
        memcpy((char *)cells->data + cells->size - size, value, size);
}

void frame_put_number(Frame *frame, const char *name, double number) {
    set_last(&find(frame, name)->cells, &(double){isfinite(number) ? number : NAN}, sizeof number);
}

void frame_put_count(Frame *frame, const char *name, int64_t count) {
    frame_put_number(frame, name, (double)count);
}

void frame_put_estimate(Frame *frame, const char *name, double number) {
    frame_put_number(frame, name, number_round(number, ESTIMATE_DIGITS));
}

void frame_put_place(Frame *frame, const char *name, int64_t index) {
    frame_put_number(frame, name, index == NONE ? NAN : (double)index + 1);
}

void frame_put_time(Frame *frame, const char *name, double time, int64_t row) {
    frame_put_number(frame, name, time);
    set_last(&find(frame, name)->rows, &(double){(double)row + 1}, sizeof(double));
}

void frame_put_text(Frame *frame, const char *name, const char *text) {
    char *valid = text ? arena_string(frame->speaker->arena, text) : NULL;
    if (valid)
        text_make_valid(valid);
    set_last(&find(frame, name)->cells, (const void *)&valid, sizeof valid);
}

void frame_put_column(Frame *frame, const char *name, int column) {
    const char *text = column == NONE ? NULL : frame->speaker->schema->columns[column].name;
    set_last(&find(frame, name)->cells, (const void *)&text, sizeof text);
}

Frame *frame_add_item(Frame *frame, const char *name) {
    Frame *items = find(frame, name)->items;
    if (!items)
        return frame;
    frame_add_row(items);
    return items;
}

/* ---- Handing out ---- */

static const void *keep(Buffer *buffer, Arena *arena) {
    arena->failed |= buffer->failed;
    const void *kept = arena_copy(arena, buffer->size ? buffer->data : "", buffer->size, 1);
    buffer_free(buffer);
    return kept;
}

static astray_field finish_field(const Frame *frame, const Field *declared, Cells *column) {
    const Schema *schema = frame->speaker->schema;
    Arena *arena = frame->speaker->arena;
    astray_field field = {declared->name, declared->type, .is_optional = declared->is_optional};
    if (column->items) {
        astray_frame items;
        frame_finish(column->items, &items);
        buffer_append(&column->cells, &items.row_count, sizeof items.row_count);
        field.starts = keep(&column->cells, arena);
        field.items = arena_copy(arena, &items, 1, sizeof items);
    } else if (holds_text(declared)) {
        field.texts = (const char *const *)keep(&column->cells, arena);
    } else {
        field.numbers = keep(&column->cells, arena);
    }
    if (field.type == ASTRAY_FIELD_TIME) {
        field.rows = keep(&column->rows, arena);
        field.type = schema->time == NONE || has_clock(schema) ? field.type : ASTRAY_FIELD_NUMBER;
    }
    return field;
}

bool frame_finish(Frame *frame, astray_frame *finished) {
    astray_field *fields = NEW(frame->speaker->arena, astray_field, frame->width);
    for (int j = 0; j < frame->width; j++) {
        astray_field field = finish_field(frame, &frame->fields[j], &frame->columns[j]);
        if (fields)
            fields[j] = field;
    }
    *finished =
        (astray_frame){.row_count = frame->rows, .fields = fields, .field_count = frame->width};
    return !frame->speaker->arena->failed;
}

void frame_put_stretch(Frame *frame, int64_t first, int64_t last, double start, double end) {
    frame_put_count(frame, "first_row", first + 1);
    frame_put_count(frame, "last_row", last + 1);
    frame_put_time(frame, "start", start, first);
    frame_put_time(frame, "end", end, last);
}
