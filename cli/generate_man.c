#include "generate.h"

#include <string.h>

#include "help.h"

/* The text starts a line. */
static void put_text(FILE *out, const char *text) {
    for (const char *c = text; *c; c++) {
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", out);
        const char *escape = *c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : *c == '\\' ? "\\e" : NULL;
        if (escape)
            fputs(escape, out);
        else
            fputc(*c, out);
    }
}

static void put_paragraph(FILE *out, const char *macro, const char *text) {
    fputs(macro, out);
    put_text(out, text);
    if (text[strlen(text) - 1] != '\n')
        fputc('\n', out);
}

static void put_command(FILE *out, const Command *command) {
    fprintf(out, ".TP\n\\fBastray %s\\fR ", command->name);
    put_text(out, command->arguments);
    fprintf(out, "%s[OPTIONS]\n", *command->arguments ? " " : "");
    put_text(out, command->purpose);
    fputs(".\n", out);
}

static void put_option(FILE *out, const astray_option *option) {
    fputs(".TP\n\\fB", out);
    if (option->letter)
        fprintf(out, "\\-%c\\fR, \\fB", option->letter);
    fputs("\\-\\-", out);
    put_text(out, option->name);
    if (option->value) {
        fputs(" \\fI", out);
        put_text(out, option->value);
    }
    put_paragraph(out, "\\fR\n", option->help);
    const char *before = ".br\nFor: ";
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++)
        if (option->commands & command->id) {
            fprintf(out, "%s%s", before, command->name);
            before = ", ";
        }
    fputc('\n', out);
}

void generate_man(FILE *out) {
    fprintf(out,
            ".TH ASTRAY 1 \"\" \"astray %s\" \"User Commands\"\n.nh\n.ad l\n"
            ".SH NAME\nastray \\- find the readings and rows of a sensor table that do not belong\n"
            ".SH SYNOPSIS\n.B astray\nCOMMAND [FILE...] [OPTIONS]\n",
            astray_version());
    put_paragraph(out, ".SH DESCRIPTION\n", help_purpose);
    put_paragraph(out, ".PP\n", help_files);

    fputs(".SH COMMANDS\n", out);
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++)
        put_command(out, command);

    fputs(".SH OPTIONS\n.TP\n\\fB\\-h\\fR, \\fB\\-\\-help\\fR\nList the commands, or a command's "
          "options\n.TP\n.B \\-\\-version\nShow the version\n"
          ".TP\n\\fB\\-\\-generate\\fI man|bash|zsh|fish\\fR\n"
          "Write this page, or a shell's completions\n",
          out);
    const astray_option *option = NULL;
    for (int i = 0; (option = astray_option_at(i)); i++) {
        if (i == 0 || option->group != astray_option_at(i - 1)->group)
            put_paragraph(out, ".SS\n", option->group);
        put_option(out, option);
    }

    put_paragraph(out, ".SH EXIT STATUS\n", help_exit_status);
    fputs(
        ".SH ENVIRONMENT\n.TP\n.B TMPDIR\n"
        "Where pipes and compressed files are unpacked, and results beyond \\-\\-memory are kept\n"
        ".SH EXAMPLES\n.EX\n",
        out);
    for (int i = 0; (command = command_at(i)); i++)
        put_paragraph(out, i ? ".sp\n" : "", command->examples);
    fputs(".EE\n", out);
}
