/* The man page and the shells' completions, made from the tables of commands and options. */
#pragma once

#include <stdio.h>

void generate_man(FILE *out);
void generate_bash(FILE *out);
void generate_zsh(FILE *out);
void generate_fish(FILE *out);
