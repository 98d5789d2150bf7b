#include "output/tables/writers.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/csv/field.h"

enum { FIGURE_DIGITS = 6 };

static void put_text(const char *value, Buffer *text) {
    size_t room = CSV_FIELD_SIZE(strlen(value));
    char *start = buffer_extend(text, room);
    if (start)
        text->size -= room - (size_t)(put_csv_field(start, value) - start);
}

static const char *say_items(const Frame *items, Cell list) {
    const char *text = "";
    for (int64_t row = list.first; row < list.end; row++)
        text = say(items->speaker.arena, "%s%s%s", text, row > list.first ? " | " : "",
                   frame_cell(items, 0, row).text);
    return text;
}

static void put_cell(const Frame *frame, int field, int64_t row, Buffer *text) {
    astray_field_type type = frame->fields[field].type;
    Cell cell = frame_cell(frame, field, row);
    if (type == ASTRAY_FIELD_LIST)
        put_text(say_items(frame->columns[field].items, cell), text);
    else if (isnan(cell.number))
        put_text(cell.text ? cell.text : "", text);
    else if (type == ASTRAY_FIELD_TIME)
        text_put(text, say_timestamp(&frame->speaker, cell.number));
    else
        text_put(text, say_number(frame->speaker.arena, cell.number, FIGURE_DIGITS));
}

void frame_write_header(const char *const *names, Buffer *text) {
    for (; *names; names++)
        text_format(text, "%s%s", *names, names[1] ? "," : "\n");
}

void frame_write_lines(const Frame *frame, const char *const *names, Buffer *text) {
    for (int64_t row = 0; row < frame->rows; row++)
        for (const char *const *name = names; *name; name++) {
            put_cell(frame, frame_field(frame, *name), row, text);
            text_put(text, name[1] ? "," : "\n");
        }
    text->failed |= frame->speaker.arena->failed;
}
