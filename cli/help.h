/* Help, made from the tables of commands and options. */
#pragma once

#include <stdio.h>

#include "commands.h"

/* The man page has these too. */
extern const char help_purpose[], help_files[], help_exit_status[];

void help_overview(FILE *out);
void help_command(FILE *out, const Command *command);
