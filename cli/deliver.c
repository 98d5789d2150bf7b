#include "deliver.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"

bool flag_is_set(const astray_options *options, const char *name) {
    const char *value = astray_options_get(options, name);
    return value && strcmp(value, "true") == 0;
}

bool is_standard_output(const char *path) {
    struct stat named, standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

static void add(Delivery *delivery, astray_format format, const char *path) {
    if (!path)
        return;
    delivery->formats[delivery->count] = format;
    delivery->paths[delivery->count++] = path;
}

/* The state is one more output, and the files of limits and lab results are inputs. */
int check_paths(const Request *request, const char *const *outputs, int count) {
    const char *paths[MOST_OUTPUTS + 1], *state = astray_options_get(request->options, "state");
    memcpy((void *)paths, (const void *)outputs, (size_t)count * sizeof *paths);
    paths[count] = state;
    count += state != NULL;
    astray_error error;
    if (astray_check_outputs(&request->input, paths, count, &error))
        return console_report(&error);
    static const char *const SIDE_FILES[] = {"limits", "join"};
    for (size_t k = 0; k < sizeof SIDE_FILES / sizeof *SIDE_FILES; k++) {
        const char *path = astray_options_get(request->options, SIDE_FILES[k]);
        if (path && astray_check_outputs(&(astray_input){.paths = &path, .path_count = 1}, paths,
                                         count, &error))
            return console_report(&error);
    }
    return EXIT_DONE;
}

int delivery_plan(const Request *request, Delivery *delivery) {
    const astray_options *options = request->options;
    /* The demo reads no file, and its --rows is a count. */
    const char *rows = request->input.path_count ? astray_options_get(options, "rows") : NULL;
    bool all_rows = flag_is_set(options, "all-rows");
    if (all_rows && !rows)
        return console_misuse("--all-rows needs --rows PATH");
    bool fill = flag_is_set(options, "fill");
    if (fill && !astray_options_get(options, "clean"))
        return console_misuse("--fill needs --clean PATH");
    *delivery = (Delivery){.has_summary = !flag_is_set(options, "quiet") &&
                                          !flag_is_set(options, "verdicts-only")};
    add(delivery, fill ? ASTRAY_FILLED : ASTRAY_CLEANED, astray_options_get(options, "clean"));
    add(delivery, ASTRAY_REPORT, astray_options_get(options, "report"));
    add(delivery, ASTRAY_JSON, astray_options_get(options, "json"));
    add(delivery, ASTRAY_EVENTS, astray_options_get(options, "events"));
    add(delivery, ASTRAY_ALARMS, astray_options_get(options, "alarms"));
    add(delivery, ASTRAY_BATCHES, astray_options_get(options, "batches"));
    add(delivery, all_rows ? ASTRAY_ALL_ROWS : ASTRAY_OUTLIER_ROWS, rows);
    for (int i = 0; i < delivery->count; i++)
        delivery->has_summary &= !is_standard_output(delivery->paths[i]);
    add(delivery, ASTRAY_SUMMARY, delivery->has_summary ? "-" : NULL);

    return check_paths(request, delivery->paths, delivery->count);
}

static int save_where(bool standard, const Delivery *delivery, const astray_result *result) {
    astray_error error;
    for (int i = 0; i < delivery->count; i++)
        if (is_standard_output(delivery->paths[i]) == standard &&
            astray_save(result, delivery->formats[i], delivery->paths[i], &error))
            return console_report(&error);
    return EXIT_DONE;
}

/* Standard output comes last, since a reader that stops early ends the process. */
int deliver(const Delivery *delivery, const astray_result *result) {
    const char *warning = NULL;
    for (int i = 0; (warning = astray_warning(result, i)); i++)
        console_warn(warning);
    if (!delivery->has_summary && astray_advice(result))
        console_warn(astray_advice(result));
    int status = save_where(false, delivery, result);
    console_end_progress();
    return status == EXIT_DONE ? save_where(true, delivery, result) : status;
}

int status_for_findings(const astray_options *options, bool found) {
    return found && flag_is_set(options, "fail-on-outliers") ? EXIT_OUTLIERS : EXIT_DONE;
}

int deliver_and_free(const Request *request, const Delivery *delivery, astray_result *result) {
    int status = deliver(delivery, result);
    astray_error error;
    if (status == EXIT_DONE)
        status = astray_save_state(result, &error)
                     ? console_report(&error)
                     : status_for_findings(request->options, astray_found_fault(result));
    astray_result_free(result);
    return status;
}
