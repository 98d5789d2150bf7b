/* A command's arguments: options and files in any order, and only files after "--". */
#pragma once

#include "commands.h"

bool arguments_ask_for_help(char **arguments);

/* `arguments` ends with NULL. The files are moved to its start, where the request points at them.
 * Returns an exit status, having reported any failure. */
int arguments_parse(const Command *command, char **arguments, Request *request);
