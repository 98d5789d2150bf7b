#include "generate.h"

#include <string.h>

#include "commands.h"

typedef void (*PutOption)(FILE *out, const Command *command, const astray_option *option);

static void put_options(FILE *out, const Command *command, PutOption put) {
    static const astray_option help = {
        .name = "help", .help = "List the options", .kind = ASTRAY_FLAG, .letter = 'h'};
    const astray_option *option = NULL;
    for (int i = 0; (option = astray_option_at(i)); i++)
        if (option->commands & command->id)
            put(out, command, option);
    put(out, command, &help);
}

static void put_choices(FILE *out, const astray_option *option) {
    for (const char *c = option->value; *c; c++)
        fputc(*c == '|' ? ' ' : *c, out);
}

/* For use between single quotes. Each of `specials` gets a backslash. */
static void put_quoted(FILE *out, const char *text, const char *specials) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr(specials, *text) ? "\\" : "", *text);
}

/* ---- bash ---- */

static void put_bash_value(FILE *out, const Command *command, const astray_option *option) {
    if (option->kind == ASTRAY_FLAG)
        return;
    fprintf(out, "    '%s --%s') ", command->name, option->name);
    if (option->kind == ASTRAY_CHOICE) {
        fputs("words='", out);
        put_choices(out, option);
        fputs("' ;;\n", out);
    } else {
        fputs(option->kind == ASTRAY_PATH ? "return ;;\n" : ";;\n", out);
    }
}

static void put_bash_name(FILE *out, const Command *command, const astray_option *option) {
    (void)command;
    fprintf(out, " --%s", option->name);
}

/* To return is to leave the word to bash, which offers files. */
void generate_bash(FILE *out) {
    fputs("_astray() {\n"
          "    local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}\n"
          "    local before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
          "    [[ $word == = ]] && word=\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    ((COMP_CWORD == 1)) && command=help\n"
          "    case \"$command $before\" in\n",
          out);
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++) {
        put_options(out, command, put_bash_value);
        fprintf(out, "    '%s '*) [[ $word == -* ]] || return; words='", command->name);
        put_options(out, command, put_bash_name);
        fputs("' ;;\n", out);
    }
    fputs("    'help '*) words='--help --version", out);
    for (int i = 0; (command = command_at(i)); i++)
        fprintf(out, " %s", command->name);
    fputs("' ;;\n"
          "    esac\n"
          "    compopt +o default 2>/dev/null\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "}\n"
          "complete -o default -F _astray astray\n",
          out);
}

/* ---- zsh ---- */

static void put_zsh_option(FILE *out, const Command *command, const astray_option *option) {
    (void)command;
    bool repeats = option->kind == ASTRAY_LIST || option->kind == ASTRAY_REPEAT;
    const char *equals = option->kind == ASTRAY_FLAG ? "" : "=";
    fprintf(out, " \\\n        %s", repeats ? "'*'" : "");
    if (option->letter)
        fprintf(out, "{-%c,--%s%s}'[", option->letter, option->name, equals);
    else
        fprintf(out, "'--%s%s[", option->name, equals);
    put_quoted(out, option->help, "[]:\\");
    fputc(']', out);
    if (option->kind != ASTRAY_FLAG)
        fprintf(out, ":%s:%s", option->value, option->kind == ASTRAY_PATH ? "_files" : "");
    if (option->kind == ASTRAY_CHOICE) {
        fputc('(', out);
        put_choices(out, option);
        fputc(')', out);
    }
    fputc('\'', out);
}

void generate_zsh(FILE *out) {
    fputs("#compdef astray\n\nlocal -a subcommands=(\n", out);
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++) {
        fprintf(out, "    '%s:", command->name);
        put_quoted(out, command->purpose, "");
        fputs("'\n", out);
    }
    fputs(")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          out);
    for (int i = 0; (command = command_at(i)); i++) {
        fprintf(out, "%s)\n    _arguments -S", command->name);
        put_options(out, command, put_zsh_option);
        fputs(command->takes_files ? " '*:file:_files' ;;\n" : " ;;\n", out);
    }
    fputs("esac\n", out);
}

/* ---- fish ---- */

static void put_fish_option(FILE *out, const Command *command, const astray_option *option) {
    fprintf(out, "complete -c astray -n '__astray_is %s' -l %s", command->name, option->name);
    if (option->letter)
        fprintf(out, " -s %c", option->letter);
    if (option->kind != ASTRAY_FLAG)
        fputs(option->kind == ASTRAY_PATH ? " -r" : " -x", out);
    if (option->kind == ASTRAY_CHOICE) {
        fputs(" -a '", out);
        put_choices(out, option);
        fputc('\'', out);
    }
    fputs(" -d '", out);
    put_quoted(out, option->help, "\\");
    fputs("'\n", out);
}

/* Fish's own test would take a later word, as in `--ignore score`, for the command. */
void generate_fish(FILE *out) {
    fputs("function __astray_is\n"
          "    set -l words (commandline -opc)\n"
          "    test \"$words[2]\" = $argv[1]\n"
          "end\n",
          out);
    const Command *command = NULL;
    for (int i = 0; (command = command_at(i)); i++) {
        fprintf(out, "complete -c astray -n __fish_use_subcommand -f -a %s -d '", command->name);
        put_quoted(out, command->purpose, "\\");
        fputs("'\n", out);
        put_options(out, command, put_fish_option);
    }
}
