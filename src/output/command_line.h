/* Commands that repeat an analysis, quoted so that they can be pasted into a POSIX shell. */
#pragma once

#include "output/output.h"

/* "astray scan 'line 3.csv' --by recipe": the inputs, and the options that `command` takes and
 * that bear on the findings. FILE stands for an input that cannot be read again by its name. */
const char *command_line(const Subject *subject, astray_command command, Arena *arena);
