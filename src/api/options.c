#include "api/api.h"

#include <stdlib.h>

#include "base/options_table.h"

astray_options *astray_options_new(astray_command command) {
    Options *options = malloc(sizeof *options);
    if (options) {
        *options = options_default();
        options->command = command;
    }
    return options;
}

void astray_options_free(astray_options *options) {
    if (options)
        options_free(options);
    free(options);
}

astray_status astray_options_set(astray_options *options, const char *name, const char *value,
                                 astray_error *error) {
    return api_conclude(options_set(options, name, value, error), error);
}

const char *astray_options_get(const astray_options *options, const char *name) {
    return options_get(options, name);
}

void astray_options_set_progress(astray_options *options, astray_progress progress, void *user) {
    options->progress = progress;
    options->progress_user = user;
}

const astray_option *astray_option_at(int index) {
    const OptionEntry *entry = option_entry(index);
    return entry ? &entry->declared : NULL;
}
