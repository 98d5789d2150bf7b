/* Help, made from the tables of commands and options. */
#pragma once

#include <stdio.h>

#include "commands.h"

void help_overview(FILE *out);
void help_command(FILE *out, const Command *command);
