/* What the public functions share. */
#pragma once

#include "output/destination.h"
#include "output/output.h"

struct astray_result {
    Subject subject;
    TextList warnings;
    const char *advice;
    const FileIdentity *inputs;
    int input_count;
    Arena arena;

    /* An explanation borrows these from its scan, and leaves its own empty. */
    Options options;
    Job job;
    Source *source;
    Analysis *analysis;
};

/* The last step of a public function: makes any message printable, and gives the status. */
astray_status api_conclude(bool ok, Error *error);

/* One for each of the input's paths; NULL if memory runs out. */
FileIdentity *api_identify_inputs(const astray_input *input, Arena *arena);
