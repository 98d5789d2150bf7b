/* The three ways out of a frame. A failure is noted in its speaker's arena. */
#pragma once

#include "base/json.h"
#include "output/tables/frame.h"

/* For the C API, Python and R. The copy lives in that arena. */
astray_frame frame_export(const Frame *frame);

/* One row, as members of the open object. */
void frame_write_members(const Frame *frame, int64_t row, Json *json);

/* A CSV file has the fields that `names` lists, up to a NULL. */
void frame_write_header(const char *const *names, Buffer *text);
void frame_write_lines(const Frame *frame, const char *const *names, Buffer *text);
