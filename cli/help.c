#include "help.h"

enum { OPTION_WIDTH = 26 };

const char help_purpose[] =
    "astray finds the readings and rows of a sensor table that do not belong, names the\n"
    "suspect sensor, and finds the conditions under which it happens.\n";
const char help_files[] =
    "A FILE is CSV or other delimited text (plain, gzip or zstd) or xlsx; - is standard\n"
    "input. Several files are one table, in the order given.\n";
const char help_exit_status[] =
    "0 done, 1 bad input or I/O failure, 2 bad usage, 3 outliers were found\n"
    "under --fail-on-outliers.\n";

void help_overview(FILE *out) {
    fprintf(out, "%s\nUsage: astray COMMAND [FILE...] [OPTIONS]\n\nCommands:\n", help_purpose);
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++)
        fprintf(out, "  %-9s %s\n", command->name, command->purpose);
    fputs("\nExamples:\n"
          "  astray demo\n"
          "  astray scan line3.csv --rows outliers.csv\n"
          "  astray explain line3.csv --row 48210\n\n"
          "`astray COMMAND --help` lists a command's options; `astray --version` gives the "
          "version.\n",
          out);
    fprintf(out, "Exit status: %s", help_exit_status);
}

static void put_option(FILE *out, const astray_option *option) {
    int width = fprintf(out, "  ");
    if (option->letter)
        width += fprintf(out, "-%c, ", option->letter);
    width += fprintf(out, "--%s", option->name);
    if (option->value)
        width += fprintf(out, " %s", option->value);
    if (width + 1 > OPTION_WIDTH) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s%s\n", OPTION_WIDTH - width, "", option->help);
}

void help_command(FILE *out, const Command *command) {
    fprintf(out, "%s.\n\nUsage: astray %s %s%s[OPTIONS]\n", command->purpose, command->name,
            command->arguments, *command->arguments ? " " : "");
    if (command->takes_files)
        fprintf(out, "\n%s", help_files);
    fprintf(out, "\nExamples:\n%s", command->examples);
    const char *group = NULL;
    const astray_option *option = NULL;
    for (int i = 0; (option = astray_option_at(i)); i++) {
        if (!(option->commands & command->id))
            continue;
        if (option->group != group)
            fprintf(out, "\n%s:\n", option->group);
        group = option->group;
        put_option(out, option);
    }
}
