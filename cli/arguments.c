#include "arguments.h"

#include <string.h>

#include "console.h"

bool arguments_ask_for_help(char **arguments) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)
            return true;
    return false;
}

/* `word` is "--name" or "-n". NULL if the command has no such option. */
static const astray_option *find_option(const Command *command, const char *word) {
    const astray_option *option = NULL;
    for (int i = 0; (option = astray_option_at(i)); i++) {
        bool named = word[1] == '-' ? strcmp(word + 2, option->name) == 0
                                    : word[1] == option->letter && !word[2];
        if (named && (option->commands & command->id))
            break;
    }
    return option;
}

/* Takes the option at `*next` and its value, and steps past them. */
static int take_option(const Command *command, char ***next, astray_options *options) {
    char *word = *(*next)++, *value = strchr(word, '=');
    if (value)
        *value++ = '\0';
    const astray_option *option = find_option(command, word);
    if (!option && word[1] != '-')
        return console_misuse("there is no option %s; see `astray %s --help`", word, command->name);
    bool has_value = option ? option->kind != ASTRAY_FLAG : false;
    if (has_value && !value && **next && strncmp(**next, "--", 2) != 0)
        value = *(*next)++;

    astray_error error;
    if (astray_options_set(options, option ? option->name : word + 2, value, &error))
        return console_report(&error);
    return EXIT_DONE;
}

int arguments_parse(const Command *command, char **arguments, Request *request) {
    int count = 0, status = EXIT_DONE;
    bool only_files = false;
    for (char **next = arguments; *next && status == EXIT_DONE;) {
        if (only_files || (*next)[0] != '-' || !(*next)[1]) {
            arguments[count++] = *next++;
        } else if (strcmp(*next, "--") == 0) {
            only_files = true;
            next++;
        } else {
            status = take_option(command, &next, request->options);
        }
    }
    request->input = (astray_input){.paths = (const char *const *)arguments, .path_count = count};
    if (status != EXIT_DONE || command->takes_files == (count > 0))
        return status;
    if (count > 0)
        return console_misuse("%s reads no file; see `astray %s --help`", command->name,
                              command->name);
    return console_misuse("name a file, or - for standard input: astray %s %s", command->name,
                          command->arguments);
}
