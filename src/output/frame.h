/* Builds an astray_frame, a row at a time. Like an arena it remembers a failure, so only
 * frame_finish needs a test. */
#pragma once

#include "output/phrases.h"

/* Lists of them end with a NULL name. */
typedef struct Field Field;
struct Field {
    const char *name;
    /* ASTRAY_FIELD_TIME is for a cell of the time column, and so may turn out to be a number. */
    astray_field_type type;
    bool is_optional;
    const Field *items; /* for ASTRAY_FIELD_LIST */
};

#define FIELD(label, kind)                                                                         \
    { .name = (label), .type = ASTRAY_FIELD_##kind }
#define OPTIONAL(label, kind)                                                                      \
    { .name = (label), .type = ASTRAY_FIELD_##kind, .is_optional = true }
#define LIST(label, fields)                                                                        \
    { .name = (label), .type = ASTRAY_FIELD_LIST, .items = (fields) }
#define STRETCH                                                                                    \
    FIELD("first_row", COUNT), FIELD("last_row", COUNT), FIELD("start", TIME), FIELD("end", TIME)

typedef struct Frame Frame;

/* It lives in the arena of the speaker, who outlives the building. NULL if memory runs out. */
Frame *frame_new(const Field *fields, const Speaker *speaker);

/* Starts a row whose cells are missing and whose lists are empty, until they are put. */
void frame_add_row(Frame *frame);

/* Also for a flag. */
void frame_put_number(Frame *frame, const char *name, double number);
void frame_put_count(Frame *frame, const char *name, int64_t count);
/* A figure that was estimated, with the digits that the JSON gives it. */
void frame_put_estimate(Frame *frame, const char *name, double number);
/* A row, or a place in another list, counted from 1; missing for NONE. */
void frame_put_place(Frame *frame, const char *name, int64_t index);
void frame_put_time(Frame *frame, const char *name, double time, int64_t row);
void frame_put_text(Frame *frame, const char *name, const char *text);
void frame_put_column(Frame *frame, const char *name, int column);
/* The fields of STRETCH. */
void frame_put_stretch(Frame *frame, int64_t first, int64_t last, double start, double end);

/* Adds an item to the row's list, and gives the frame in whose last row to put it. */
Frame *frame_add_item(Frame *frame, const char *name);

/* Frees what was needed only for building. False if anything failed. */
bool frame_finish(Frame *frame, astray_frame *finished);
