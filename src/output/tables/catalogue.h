/* The tables that a result offers to the C API, Python and R. */
#pragma once

#include "output/output.h"

/* As astray_frame_name. */
const char *output_frame_name(const Subject *subject, int index);

/* The frame points into `arena` and the subject. */
bool output_frame(const Subject *subject, const char *name, astray_frame *frame, Arena *arena,
                  Error *error);
