/* A typed table of findings. It is built a row at a time, and then goes to one of three writers:
 * astray_frame, JSON or CSV. Like an arena it remembers a failure, so only the last step needs a
 * test. */
#pragma once

#include "output/story/phrases.h"

enum { ESTIMATE_DIGITS = 9 };

/* Lists of them end with a NULL name. */
typedef struct Field Field;
struct Field {
    const char *name;
    /* ASTRAY_FIELD_TIME is for a cell of the time column, and so may turn out to be a number. */
    astray_field_type type;
    bool is_optional;
    const Field *items; /* for ASTRAY_FIELD_LIST */
    /* A reading may be a number or a text. An astray_frame has one type for each field, so it gives
     * the text under this name, if there is one. */
    bool is_reading;
    const char *label;
    const char *json_name; /* if it differs */
    int most_in_json;      /* items, or 0 for all */
};

#define FIELD(key, kind)                                                                           \
    { .name = (key), .type = ASTRAY_FIELD_##kind }
#define OPTIONAL(key, kind)                                                                        \
    { .name = (key), .type = ASTRAY_FIELD_##kind, .is_optional = true }
#define READING(key, text_key)                                                                     \
    { .name = (key), .type = ASTRAY_FIELD_NUMBER, .is_reading = true, .label = (text_key) }
#define LIST(key, fields)                                                                          \
    { .name = (key), .type = ASTRAY_FIELD_LIST, .items = (fields) }
#define STRETCH                                                                                    \
    FIELD("first_row", COUNT), FIELD("last_row", COUNT), FIELD("start", TIME), FIELD("end", TIME)

typedef struct Frame Frame;

/* By row, as far as the field's type has them. */
typedef struct {
    Buffer is_put;  /* bool */
    Buffer numbers; /* double */
    Buffer texts;   /* const char * */
    Buffer rows;    /* double: the row that has a time */
    Buffer starts;  /* int64_t: the first of its `items` */
    Frame *items;
} Cells;

struct Frame {
    const Field *fields;
    int width;
    int64_t rows;
    Speaker speaker; /* whose arena holds the texts, and notes a failure */
    Cells *columns;
};

/* ---- Building ---- */

Frame frame_make(const Field *fields, const Speaker *speaker);
void frame_free(Frame *frame);

/* A cell that is never put is left out of the JSON, and is missing elsewhere (a count is then 0,
 * unless it is optional). A list starts empty. */
void frame_add_row(Frame *frame);

/* Also for a flag. */
void frame_put_number(Frame *frame, const char *name, double number);
void frame_put_count(Frame *frame, const char *name, int64_t count);
/* A figure that was estimated, without the digits that mean nothing. */
void frame_put_estimate(Frame *frame, const char *name, double number);
/* A row, or a place in another list, counted from 1; missing for NONE. */
void frame_put_place(Frame *frame, const char *name, int64_t index);
void frame_put_time(Frame *frame, const char *name, double time, int64_t row);
void frame_put_text(Frame *frame, const char *name, const char *text);
void frame_put_column(Frame *frame, const char *name, int column);
/* As the column holds it: a number, or a time or category as text. */
void frame_put_reading(Frame *frame, const char *name, int column, double value);
/* The fields of STRETCH. */
void frame_put_stretch(Frame *frame, int64_t first, int64_t last, double start, double end);

/* Adds an item to the row's list, and gives the frame in whose last row to put it. */
Frame *frame_add_item(Frame *frame, const char *name);

extern const Field COLUMN_ITEM[];
/* Fills a list of those. */
void frame_put_columns(Frame *frame, const char *name, const int *columns, int count);

/* ---- Reading ---- */

typedef struct {
    bool is_put;
    double number;      /* or NaN */
    const char *text;   /* or NULL */
    int64_t first, end; /* a list's rows in its frame of items */
} Cell;

/* Fails the frame if there is no such field, which any test of it then shows. */
int frame_field(const Frame *frame, const char *name);
Cell frame_cell(const Frame *frame, int field, int64_t row);
