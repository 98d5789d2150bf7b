#include "commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "console.h"
#include "deliver.h"
#include "demo.h"
#include "monitor.h"

typedef astray_status (*Analyse)(const astray_input *input, const astray_options *options,
                                 astray_result **result, astray_error *error);

static int analyse_and_deliver(Analyse analyse, const Request *request, const Delivery *delivery) {
    astray_error error;
    astray_result *result = NULL;
    if (analyse(&request->input, request->options, &result, &error))
        return console_report(&error);
    return deliver_and_free(request, delivery, result);
}

static int run_analysis(Analyse analyse, const Request *request) {
    Delivery delivery;
    int status = delivery_plan(request, &delivery);
    return status == EXIT_DONE ? analyse_and_deliver(analyse, request, &delivery) : status;
}

static int run_scan(const Request *request) {
    if (astray_options_get(request->options, "batches") &&
        !astray_options_get(request->options, "batch"))
        return console_misuse("--batches needs --batch COLUMN, or a condition that starts a batch");
    return run_analysis(astray_scan, request);
}

static int run_columns(const Request *request) {
    return run_analysis(astray_columns, request);
}

static astray_status compare_files(const astray_input *input, const astray_options *options,
                                   astray_result **result, astray_error *error) {
    return astray_compare(input, NULL, options, result, error);
}

static int run_compare(const Request *request) {
    return run_analysis(compare_files, request);
}

static astray_status scan_or_score(const Request *request, const Delivery *delivery,
                                   astray_result **result, astray_error *error) {
    const char *path = astray_options_get(request->options, "model");
    if (!path)
        return astray_scan(&request->input, request->options, result, error);
    astray_input model_file = {.paths = &path, .path_count = 1};
    astray_model *model = NULL;
    bool failed = astray_check_outputs(&model_file, delivery->paths, delivery->count, error) ||
                  astray_model_load(path, &model, error) ||
                  astray_score(model, &request->input, request->options, result, error);
    astray_model_free(model);
    return failed ? error->status : ASTRAY_OK;
}

static int run_explain(const Request *request) {
    static const char *const picks[] = {[ASTRAY_BY_ROW] = "row",
                                        [ASTRAY_BY_TIME] = "at",
                                        [ASTRAY_BY_EVENT] = "event",
                                        [ASTRAY_BY_BATCH] = "id"};
    int given = 0, by = 0;
    for (int i = 0; i < COUNT_OF(picks); i++)
        if (astray_options_get(request->options, picks[i])) {
            given++;
            by = i;
        }
    if (given != 1)
        return console_misuse("say which row to explain, with one of --row N, --at TIME and "
                              "--event N, or which batch, with --id");
    Delivery delivery;
    int status = delivery_plan(request, &delivery);
    if (status != EXIT_DONE)
        return status;

    astray_error error;
    astray_result *scan = NULL, *explanation = NULL;
    const char *which = astray_options_get(request->options, picks[by]);
    bool failed = scan_or_score(request, &delivery, &scan, &error) ||
                  astray_explain(scan, (astray_pick)by, which, &explanation, &error);
    status = failed ? console_report(&error) : deliver(&delivery, explanation);
    astray_result_free(explanation);
    astray_result_free(scan);
    return status;
}

static int64_t integer_option(const Request *request, const char *name, int64_t fallback) {
    const char *text = astray_options_get(request->options, name);
    return text ? strtoll(text, NULL, 10) : fallback;
}

typedef struct {
    astray_file *file;
    astray_error error;
} DemoFile;

static bool write_demo_rows(void *user, const char *bytes, size_t size, double done) {
    DemoFile *log = user;
    console_progress(NULL, "Simulating", done);
    return !astray_file_write(log->file, bytes, size, &log->error);
}

static int write_demo(const Request *request, const char *path) {
    DemoFile log = {0};
    DemoPlan plan = {integer_option(request, "rows", DEMO_ROWS),
                     (uint64_t)integer_option(request, "seed", 0),
                     flag_is_set(request->options, "shots")};
    bool failed = astray_file_open(path, &log.file, &log.error) ||
                  !demo_write(plan, write_demo_rows, &log) ||
                  astray_file_commit(log.file, &log.error);
    astray_file_close(log.file);
    return failed ? console_report(&log.error) : EXIT_DONE;
}

/* The log goes through a real file, so that the demo is just what `scan` would do with it. */
static int scan_demo(const Request *request, const Delivery *delivery) {
    astray_error error;
    if (astray_options_set(request->options, "name", "Simulated moulding machine", &error))
        return console_report(&error);
    if (flag_is_set(request->options, "shots") && !astray_options_get(request->options, "batch") &&
        astray_options_set(request->options, "batch", "shot", &error))
        return console_report(&error);
    FILE *log = tmpfile();
    if (!log) {
        perror("astray: cannot create a temporary file");
        return EXIT_FAILED;
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(log));
    Request scan = {request->options, {.paths = (const char *[]){path}, .path_count = 1}};
    int status = write_demo(request, path);
    if (status == EXIT_DONE)
        status = analyse_and_deliver(astray_scan, &scan, delivery);
    fclose(log);
    return status;
}

static bool has_content(const char *path) {
    struct stat about;
    return !is_standard_output(path) && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
           about.st_size > 0;
}

static int check_log_path(const char *path) {
    if (has_content(path) && !demo_is_log(path))
        return console_misuse("%s exists and is not an earlier demo log, so it is left as it is; "
                              "name another file, or add --force to replace it",
                              path);
    astray_error error;
    return astray_check_ending(path, "CSV", &error) ? console_report(&error) : EXIT_DONE;
}

static int run_demo(const Request *request) {
    const char *path = astray_options_get(request->options, "output");
    Delivery delivery;
    int status = delivery_plan(request, &delivery);
    if (status != EXIT_DONE)
        return status;
    if (path && delivery.count > delivery.has_summary)
        return console_misuse("-o only writes the log; run `astray scan` on it for other outputs");
    if (!path)
        return scan_demo(request, &delivery);
    status = flag_is_set(request->options, "force") ? EXIT_DONE : check_log_path(path);
    return status == EXIT_DONE ? write_demo(request, path) : status;
}

static const Command commands[] = {
    {"scan", ASTRAY_SCAN, true, "FILE...",
     "Find the outliers, the suspect sensors and when they go wrong",
     "  astray scan line3.csv --report line3.html\n"
     "  astray scan jan.csv feb.csv.gz --rows outliers.csv --json findings.json\n"
     "  astray scan line3.csv --where 'state==RUN' --ignore 'setpoint_*'\n"
     "  astray scan line3.csv --target 'scrap==1'\n"
     "  astray scan press.csv --batch shot --batches shots.csv\n"
     "  astray scan line3.csv --baseline 2026-01-05..2026-01-07\n",
     run_scan},
    {"columns", ASTRAY_COLUMNS, true, "FILE...",
     "Show how each column was read, its health and its cut points",
     "  astray columns line3.csv\n"
     "  astray columns export.txt --delimiter tab --decimal , --skip 4\n"
     "  astray columns line3.csv --gaps classic --json cuts.json\n",
     run_columns},
    {"explain", ASTRAY_EXPLAIN, true, "FILE... --row N",
     "Show one row's readings beside the expected ones",
     "  astray explain line3.csv --row 48210\n"
     "  astray explain line3.csv --at '2026-03-02 14:30'\n"
     "  astray explain line3.csv --event 12\n"
     "  astray explain press.csv --batch shot --id 412\n",
     run_explain},
    {"compare", ASTRAY_COMPARE, true, "FILE...",
     "Show what differs between two tables, periods or machines",
     "  astray compare last_week.csv this_week.csv\n"
     "  astray compare line3.csv --baseline ..2026-03-08\n"
     "  astray compare fleet.csv --by machine --report fleet.html\n",
     run_compare},
    {"fit", ASTRAY_FIT, true, "FILE... -o MODEL.json",
     "Learn normal operation from a baseline period",
     "  astray fit good_week.csv -o line3.json\n"
     "  astray fit line3.csv --to 2026-01-07 --ignore scrap -o line3.json\n",
     run_fit},
    {"score", ASTRAY_SCORE, true, "MODEL.json FILE...",
     "Judge new rows against a model; on a pipe, as they arrive",
     "  astray score line3.json today.csv --report today.html\n"
     "  tail -f log.csv | astray score line3.json -\n"
     "  tail -f log.csv | astray score line3.json - --alarms alarms.csv --state line3.state\n",
     run_score},
    {"demo", ASTRAY_DEMO, false, "", "Simulate a moulding machine with known faults, and scan it",
     "  astray demo --report demo.html\n"
     "  astray demo --shots --report shots.html\n"
     "  astray demo -o machine.csv --rows 1000000\n",
     run_demo},
};

const Command *command_at(int index) {
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}
