/* Files made for a test, and sources written out so that they can be compared. All that these
 * return lasts until the program ends. */
#pragma once

#include "base/buffer.h"
#include "base/job.h"
#include "table/source.h"

/* The path of a file in a folder of the program's own. */
const char *input_file(const char *name, const void *bytes, size_t size);
const char *input_text_file(const char *name, const char *text);

/* The whole table as lines such as "time,x,state\n2026-01-05 00:00:00,1.5,RUN\n". */
const char *input_dump(const Source *source, int threads, ReadNotes *notes);

/* Opens files, and gives their dump or else "error: " and the message. */
const char *input_dump_files(const char *const *paths, int count, const Options *options);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, part))                                                                  \
            fail_msg("'%s' is not in: %s", part, text_);                                           \
    } while (0)
