#include "monitor.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "deliver.h"

int run_fit(const Request *request) {
    const char *path = astray_options_get(request->options, "output");
    if (!path)
        return console_misuse("say where the model goes: astray fit FILE... -o model.json");
    astray_error error;
    astray_model *model = NULL;
    if (astray_check_outputs(&request->input, &path, 1, &error) ||
        astray_fit(&request->input, request->options, &model, &error))
        return console_report(&error);
    console_end_progress();
    const char *warning = NULL;
    for (int i = 0; (warning = astray_model_warning(model, i)); i++)
        console_warn(warning);
    bool has_summary = !flag_is_set(request->options, "quiet") && !is_standard_output(path);
    int status = astray_model_save(model, path, &error) ? console_report(&error) : EXIT_DONE;
    if (status == EXIT_DONE && has_summary) {
        fputs(astray_model_summary(model), stdout);
        status = console_finish_printing();
    }
    astray_model_free(model);
    return status;
}

static bool is_pipe(const char *path) {
    struct stat about;
    int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &about) : stat(path, &about);
    return !failed && !S_ISREG(about.st_mode) && !S_ISDIR(about.st_mode);
}

/* A pipe is followed row by row, unless something that was asked for needs the whole table. */
static bool is_live(const Request *request, const Delivery *delivery) {
    const astray_options *options = request->options;
    if (request->input.path_count > 1 || !is_pipe(request->input.paths[0]) || delivery->count > 1 ||
        astray_options_get(options, "from") || astray_options_get(options, "to") ||
        astray_options_get(options, "target"))
        return false;
    astray_format format = delivery->formats[0];
    return delivery->count == 0 || (is_standard_output(delivery->paths[0]) &&
                                    (format == ASTRAY_SUMMARY || format == ASTRAY_OUTLIER_ROWS ||
                                     format == ASTRAY_ALL_ROWS || format == ASTRAY_BATCHES));
}

static int print_at_once(void *user, const char *bytes, size_t size) {
    const Delivery *delivery = user;
    bool failed = delivery->count > 0 && (fwrite(bytes, 1, size, stdout) < size || fflush(stdout));
    return failed ? errno : 0;
}

static void warn(void *user, const char *message) {
    (void)user;
    console_warn(message);
}

static int watch(const astray_model *model, const Request *request, Delivery *delivery) {
    astray_listener listener = {delivery->formats[0], print_at_once, warn, delivery};
    astray_error error;
    int64_t outliers = 0;
    console_end_progress();
    if (astray_watch(model, request->input.paths[0], request->options, &listener, &outliers,
                     &error))
        return console_report(&error);
    return status_for_outliers(request->options, outliers);
}

static int score(const astray_model *model, const Request *request, const Delivery *delivery) {
    astray_error error;
    astray_result *result = NULL;
    if (astray_score(model, &request->input, request->options, &result, &error))
        return console_report(&error);
    return deliver_and_free(request, delivery, result);
}

int run_score(const Request *request) {
    if (request->input.path_count < 2)
        return console_misuse("name a model and then a file, or - for standard input: astray score "
                              "MODEL.json FILE...");
    Delivery delivery;
    int status = delivery_plan(request, &delivery); /* which spares the model's file too */
    if (status != EXIT_DONE)
        return status;
    astray_error error;
    astray_model *model = NULL;
    if (astray_model_load(request->input.paths[0], &model, &error))
        return console_report(&error);
    Request table = *request;
    table.input.paths++;
    table.input.path_count--;
    status = is_live(&table, &delivery) ? watch(model, &table, &delivery)
                                        : score(model, &table, &delivery);
    astray_model_free(model);
    return status;
}
