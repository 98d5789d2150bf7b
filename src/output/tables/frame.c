#include "output/tables/frame.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

const Field COLUMN_ITEM[] = {FIELD("column", COLUMN), {0}};

static bool is_text(const Field *field) {
    return field->type == ASTRAY_FIELD_TEXT || field->type == ASTRAY_FIELD_COLUMN;
}

static bool has_failed(const Frame *frame) {
    return frame->speaker.arena->failed;
}

Frame frame_make(const Field *fields, const Speaker *speaker) {
    int width = 0;
    while (fields[width].name)
        width++;
    Cells *columns = NEW(speaker->arena, Cells, width);
    for (int j = 0; columns && j < width; j++)
        if (fields[j].items && (columns[j].items = NEW(speaker->arena, Frame, 1)))
            *columns[j].items = frame_make(fields[j].items, speaker);
    return (Frame){fields, columns ? width : 0, 0, *speaker, columns};
}

void frame_free(Frame *frame) {
    for (Cells *column = frame->columns; column < frame->columns + frame->width; column++) {
        Buffer *buffers[] = {&column->is_put, &column->numbers, &column->texts, &column->rows,
                             &column->starts};
        for (int k = 0; k < COUNT_OF(buffers); k++)
            buffer_free(buffers[k]);
        if (column->items)
            frame_free(column->items);
    }
}

static void grow(const Frame *frame, Buffer *cells, const void *value, size_t size) {
    frame->speaker.arena->failed |= !buffer_append(cells, value, size);
}

static void add_cell(const Frame *frame, const Field *field, Cells *column) {
    double nothing = field->type == ASTRAY_FIELD_COUNT && !field->is_optional ? 0 : NAN;
    grow(frame, &column->is_put, &(bool){column->items != NULL}, sizeof(bool));
    if (column->items)
        grow(frame, &column->starts, &column->items->rows, sizeof(int64_t));
    else if (!is_text(field))
        grow(frame, &column->numbers, &nothing, sizeof nothing);
    if (is_text(field) || field->is_reading)
        grow(frame, &column->texts, (const void *)&(const char *){NULL}, sizeof(char *));
    if (field->type == ASTRAY_FIELD_TIME)
        grow(frame, &column->rows, &nothing, sizeof nothing);
}

void frame_add_row(Frame *frame) {
    for (int j = 0; j < frame->width; j++)
        add_cell(frame, &frame->fields[j], &frame->columns[j]);
    frame->rows += !has_failed(frame);
}

int frame_field(const Frame *frame, const char *name) {
    for (int j = 0; j < frame->width; j++)
        if (strcmp(frame->fields[j].name, name) == 0)
            return j;
    frame->speaker.arena->failed = true;
    return 0;
}

/* ---- Putting ---- */

static void set_last(Buffer *cells, const void *value, size_t size) {
    if (cells->size >= size)
        memcpy((char *)cells->data + cells->size - size, value, size);
}

/* NULL once anything has failed. */
static Cells *mark_put(Frame *frame, const char *name) {
    int field = frame_field(frame, name);
    if (has_failed(frame))
        return NULL;
    set_last(&frame->columns[field].is_put, &(bool){true}, sizeof(bool));
    return &frame->columns[field];
}

void frame_put_number(Frame *frame, const char *name, double number) {
    Cells *column = mark_put(frame, name);
    if (column)
        set_last(&column->numbers, &(double){isfinite(number) ? number : NAN}, sizeof number);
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
    Cells *column = mark_put(frame, name);
    if (column)
        set_last(&column->rows, &(double){(double)row + 1}, sizeof(double));
}

/* The text must outlive the frame. */
static void point_to_text(Frame *frame, const char *name, const char *text) {
    Cells *column = mark_put(frame, name);
    if (column)
        set_last(&column->texts, (const void *)&text, sizeof text);
}

void frame_put_text(Frame *frame, const char *name, const char *text) {
    char *valid = text ? arena_string(frame->speaker.arena, text) : NULL;
    if (valid)
        text_make_valid(valid);
    point_to_text(frame, name, valid);
}

void frame_put_column(Frame *frame, const char *name, int column) {
    point_to_text(frame, name, column == NONE ? NULL : frame->speaker.schema->columns[column].name);
}

void frame_put_reading(Frame *frame, const char *name, int column, double value) {
    const Column *about = &frame->speaker.schema->columns[column];
    if (isnan(value) || about->kind == KIND_NUMBER)
        frame_put_number(frame, name, value);
    else if (about->kind == KIND_CATEGORY)
        frame_put_text(frame, name, dictionary_name(about->categories, (int)value));
    else
        frame_put_text(frame, name, say_cell(&frame->speaker, column, value, 0));
}

void frame_put_stretch(Frame *frame, int64_t first, int64_t last, double start, double end) {
    frame_put_place(frame, "first_row", first);
    frame_put_place(frame, "last_row", last);
    frame_put_time(frame, "start", start, first);
    frame_put_time(frame, "end", end, last);
}

Frame *frame_add_item(Frame *frame, const char *name) {
    Cells *column = mark_put(frame, name);
    if (!column || !column->items)
        return frame;
    column->items->speaker = frame->speaker;
    frame_add_row(column->items);
    return column->items;
}

void frame_put_columns(Frame *frame, const char *name, const int *columns, int count) {
    for (int i = 0; i < count; i++)
        frame_put_column(frame_add_item(frame, name), "column", columns[i]);
}

/* ---- Reading ---- */

Cell frame_cell(const Frame *frame, int field, int64_t row) {
    if (has_failed(frame))
        return (Cell){.number = NAN};
    const Cells *column = &frame->columns[field];
    const double *numbers = column->numbers.data;
    const char *const *texts = (const char *const *)column->texts.data;
    const int64_t *starts = column->starts.data;
    Cell cell = {.is_put = ((const bool *)column->is_put.data)[row],
                 .number = numbers ? numbers[row] : NAN,
                 .text = texts ? texts[row] : NULL};
    if (starts) {
        cell.first = starts[row];
        cell.end = row + 1 < frame->rows ? starts[row + 1] : column->items->rows;
    }
    return cell;
}
