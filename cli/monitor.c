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
    const char *log_path; /* of the alarms, if they have a file to themselves */
    FILE *log;
    bool resumes; /* that file may hold an earlier run's alarms, which are kept */
} Channels;

/* A pipe is followed row by row, unless something that was asked for needs the whole table. */
static bool plan_live(const Request *request, const Delivery *delivery, Channels *channels) {
    const astray_options *options = request->options;
    *channels = (Channels){.resumes = astray_options_get(options, "state") != NULL};
    for (int i = 0; i < delivery->count; i++) {
        astray_format format = delivery->formats[i];
        bool streams = format == ASTRAY_SUMMARY || format == ASTRAY_OUTLIER_ROWS ||
                       format == ASTRAY_ALL_ROWS || format == ASTRAY_ALARMS ||
                       format == ASTRAY_BATCHES;
        if (streams && is_standard_output(delivery->paths[i])) {
            channels->prints = true;
            channels->format = format;
        } else if (format == ASTRAY_ALARMS) {
            channels->log_path = delivery->paths[i];
        } else {
            return false;
        }
    }
    return request->input.path_count == 1 && is_pipe(request->input.paths[0]) &&
           !astray_options_get(options, "from") && !astray_options_get(options, "to") &&
           !astray_options_get(options, "target");
}

static int write_at_once(FILE *file, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) < size || fflush(file) ? errno : 0;
}

static int print(void *user, const char *bytes, size_t size) {
    const Channels *channels = user;
    return channels->prints ? write_at_once(stdout, bytes, size) : 0;
}

/* The first text is the header. The file is opened only then, when every check has passed. */
static int log_alarms(void *user, const char *bytes, size_t size) {
    Channels *channels = user;
    if (channels->log)
        return write_at_once(channels->log, bytes, size);
    channels->log = fopen(channels->log_path, channels->resumes ? "ae" : "we");
    if (!channels->log)
        return errno;
    return ftell(channels->log) > 0 ? 0 : write_at_once(channels->log, bytes, size);
}

static void warn(void *user, const char *message) {
    (void)user;
    console_warn(message);
}

static int watch(const astray_model *model, const Request *request, Channels *channels) {
    int64_t raised = 0;
    astray_listener listener = {
        channels->format, print, warn, channels, channels->log_path ? log_alarms : NULL, &raised};
    astray_error error;
    console_end_progress();
    bool failed =
        astray_watch(model, request->input.paths[0], request->options, &listener, NULL, &error);
    if (channels->log)
        fclose(channels->log);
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
