/* Every option, declared once: for parsing, for help, and for each front. */
#pragma once

#include "base/options.h"

typedef struct {
    astray_option declared;
    size_t offset; /* of its member of Options, unless it is for the front */
    /* For a number: an integer's range includes its ends, and any other's does not. */
    double low, high;
    const char *characters; /* those that a character may be */
    const char *expected;   /* what a message says that the value should be */
} OptionEntry;

/* NULL past the end. */
const OptionEntry *option_entry(int index);

/* NULL, with a suggestion in `error`, unless the command has the option. */
const OptionEntry *options_find(astray_command command, const char *name, Error *error);

/* False for an option that changes only how the work is done or shown. */
bool option_shapes_findings(const astray_option *option);
