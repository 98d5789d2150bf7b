#include "output/command_line.h"

#include <string.h>

#include "base/options_table.h"
#include "base/text.h"
#include "system/file.h"

static const char DEMO_FILE[] = "machine.csv";
static const char PLAIN[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";

static void put_quoted(Buffer *line, const char *word) {
    if (*word && !word[strspn(word, PLAIN)]) {
        text_put(line, word);
        return;
    }
    text_put(line, "'");
    for (; *word; word++)
        if (*word == '\'')
            text_put(line, "'\\''");
        else
            buffer_append(line, word, 1);
    text_put(line, "'");
}

static void put_path(Buffer *line, const char *path, const char *placeholder) {
    path = file_is_lasting(path) ? path : placeholder;
    text_put(line, *path == '-' ? " ./" : " ");
    put_quoted(line, path);
}

static void put_inputs(Buffer *line, TextList paths) {
    for (int i = 0; i < MAX(paths.count, 1); i++)
        put_path(line, paths.count > 0 ? paths.items[i] : "-", "FILE");
}

static void put_setting(Buffer *line, Setting setting) {
    bool flag = setting.option->kind == ASTRAY_FLAG;
    text_format(line, " --%s", setting.option->name);
    if (flag && strcmp(setting.value, "true") == 0)
        return;
    text_put(line, flag || *setting.value == '-' ? "=" : " ");
    put_quoted(line, setting.value);
}

/* The demo keeps no log, so its commands start by writing one. */
static void put_simulation(Buffer *line, const Options *options) {
    static const char *const names[] = {"rows", "seed"};
    text_format(line, "astray demo -o %s", DEMO_FILE);
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *value = options_get(options, names[i]);
        if (!value)
            continue;
        text_format(line, " --%s ", names[i]);
        put_quoted(line, value);
    }
    text_put(line, "\n");
}

/* The memory bounds the sample, and so counts. */
static bool bears_on(const astray_option *option, astray_command command) {
    return (option->commands & command) &&
           (option_shapes_findings(option) || option->kind == ASTRAY_SIZE);
}

const char *command_line(const Subject *subject, astray_command command, Arena *arena) {
    const Options *options = subject->options;
    bool demo = options->command == ASTRAY_DEMO;
    Buffer line = {0};
    if (demo)
        put_simulation(&line, options);
    if (subject->model_path) {
        command = command == ASTRAY_EXPLAIN ? command : ASTRAY_SCORE;
        text_put(&line, command == ASTRAY_EXPLAIN ? "astray explain --model" : "astray score");
        put_path(&line, subject->model_path, "MODEL.json");
    } else {
        text_put(&line, command == ASTRAY_EXPLAIN   ? "astray explain"
                        : command == ASTRAY_COLUMNS ? "astray columns"
                        : command == ASTRAY_COMPARE ? "astray compare"
                                                    : "astray scan");
    }
    if (demo)
        text_format(&line, " %s", DEMO_FILE);
    else
        put_inputs(&line, subject->paths);
    const Setting *settings = options->settings.data;
    for (int64_t i = 0; i < BUFFER_COUNT(&options->settings, Setting); i++)
        if (bears_on(settings[i].option, command))
            put_setting(&line, settings[i]);
    arena->failed |= line.failed;
    const char *text = line.failed ? NULL : arena_text(arena, line.data, line.size);
    buffer_free(&line);
    return text ? text : "";
}
