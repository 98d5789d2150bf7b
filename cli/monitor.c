#include "monitor.h"

#include <errno.h>
#include <signal.h>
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
    int status = check_paths(request, &path, 1);
    if (status != EXIT_DONE)
        return status;
    astray_error error;
    astray_model *model = NULL;
    if (astray_fit(&request->input, request->options, &model, &error))
        return console_report(&error);
    console_end_progress();
    const char *warning = NULL;
    for (int i = 0; (warning = astray_model_warning(model, i)); i++)
        console_warn(warning);
    bool has_summary = !flag_is_set(request->options, "quiet") && !is_standard_output(path);
    status = astray_model_save(model, path, &error) ? console_report(&error) : EXIT_DONE;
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

/* Where a live run writes. */
typedef struct {
    bool prints;
    astray_format format; /* of standard output */
} Channels;

/* A pipe is followed row by row, unless something that was asked for needs the whole table. */
static bool plan_live(const Request *request, const Delivery *delivery, Channels *channels) {
    const astray_options *options = request->options;
    *channels = (Channels){0};
    for (int i = 0; i < delivery->count; i++) {
        astray_format format = delivery->formats[i];
        bool streams = format == ASTRAY_SUMMARY || format == ASTRAY_OUTLIER_ROWS ||
                       format == ASTRAY_ALL_ROWS || format == ASTRAY_ALARMS ||
                       format == ASTRAY_BATCHES;
        if (streams && is_standard_output(delivery->paths[i])) {
            channels->prints = true;
            channels->format = format;
        } else if (format != ASTRAY_ALARMS) {
            return false;
        }
    }
    return request->input.path_count == 1 && is_pipe(request->input.paths[0]) &&
           !astray_options_get(options, "from") && !astray_options_get(options, "to") &&
           !astray_options_get(options, "target");
}

static int print(void *user, const char *bytes, size_t size) {
    const Channels *channels = user;
    return channels->prints && (fwrite(bytes, 1, size, stdout) < size || fflush(stdout)) ? errno
                                                                                         : 0;
}

static void warn(void *user, const char *message) {
    (void)user;
    console_warn(message);
}

static volatile sig_atomic_t stopping_signal;

static void note_signal(int number) {
    stopping_signal = number;
}

static int is_stopping(void *user, const char *stage, double done) {
    (void)user, (void)stage, (void)done;
    return stopping_signal;
}

/* The first such signal lets the run save its state; a second ends it at once. */
static void stop_gently(astray_options *options) {
    static const int SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};
    struct sigaction gently = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART},
                     was;
    for (size_t k = 0; k < sizeof SIGNALS / sizeof *SIGNALS; k++)
        if (sigaction(SIGNALS[k], NULL, &was) == 0 && was.sa_handler != SIG_IGN)
            sigaction(SIGNALS[k], &gently, NULL);
    astray_options_set_progress(options, is_stopping, NULL);
}

static int watch(const astray_model *model, const Request *request, Channels *channels) {
    int64_t raised = 0;
    astray_listener listener = {channels->format, print, warn, channels, .raised = &raised};
    astray_error error;
    console_end_progress();
    if (astray_options_get(request->options, "state"))
        stop_gently(request->options);
    bool failed =
        astray_watch(model, request->input.paths[0], request->options, &listener, NULL, &error);
    if (stopping_signal)
        raise(stopping_signal);
    return failed ? console_report(&error) : status_for_findings(request->options, raised > 0);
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
    Channels channels;
    status = plan_live(&table, &delivery, &channels) ? watch(model, &table, &channels)
                                                     : score(model, &table, &delivery);
    astray_model_free(model);
    return status;
}
