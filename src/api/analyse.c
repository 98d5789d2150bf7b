/* From an input to a result. */
#include "api/api.h"

#include <stdlib.h>
#include <time.h>

#include "base/cores.h"
#include "base/text.h"
#include "input/input.h"
#include "output/story.h"

typedef bool (*Engine)(const Job *job, const Options *options, const Source *source,
                       Analysis **analysis, Error *error);

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static Job job_for(const Options *options) {
    return (Job){.threads = options->threads ? options->threads : cores_available(),
                 .memory = options->memory,
                 .isa = isa_detect(),
                 .progress = options->progress,
                 .progress_user = options->progress_user};
}

static bool open_input(const astray_input *input, astray_result *result, Error *error) {
    const Options *options = &result->options;
    if ((input->path_count > 0) + (input->column_count > 0) + (input->arrow != NULL) != 1)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "the input must be either files, columns or an Arrow stream");
    if (input->arrow)
        return input_open_arrow(input->arrow, input->arrow_is_lazy, options, &result->job,
                                &result->source, error);
    if (input->column_count > 0)
        return input_open_columns(input->columns, input->column_count, input->row_count, options,
                                  &result->job, &result->source, error);
    result->inputs = api_identify_inputs(input, &result->arena);
    result->input_count = input->path_count;
    if (!result->inputs)
        return FAIL_MEMORY(error);
    return input_open_files(input->paths, input->path_count, options, &result->job, &result->source,
                            error);
}

static bool keep_warnings(astray_result *result, Error *error) {
    const Findings *findings = result->subject.findings;
    Speaker speaker = speaker_for(findings, &result->arena);
    const char **items = NEW(&result->arena, const char *, findings->warnings.count);
    for (int i = 0; items && i < findings->warnings.count; i++)
        items[i] = text_printable(&result->arena, findings->warnings.items[i]);
    result->warnings = (TextList){items, findings->warnings.count};
    result->advice = findings->model ? story_advice(&speaker) : "";
    return !result->arena.failed || FAIL_MEMORY(error);
}

static TextList copy_paths(const astray_input *input, Arena *arena) {
    TextList paths = {NEW(arena, const char *, input->path_count), input->path_count};
    for (int i = 0; paths.items && i < paths.count; i++)
        paths.items[i] = arena_format(arena, "%s", input->paths[i]);
    return paths;
}

static bool fill_result(Engine engine, const astray_input *input, const Options *options,
                        astray_result *result, Error *error) {
    double start = seconds_now();
    if (!options_copy(&result->options, options, error))
        return false;
    result->job = job_for(options);
    if (!open_input(input, result, error) ||
        !engine(&result->job, &result->options, result->source, &result->analysis, error))
        return false;
    const Findings *findings = analysis_findings(result->analysis);
    result->subject = (Subject){.job = &result->job,
                                .options = &result->options,
                                .analysis = result->analysis,
                                .findings = findings,
                                .name = options->name ? result->options.name : result->source->name,
                                .paths = copy_paths(input, &result->arena),
                                .seconds = seconds_now() - start};
    return keep_warnings(result, error);
}

/* Gives the caller the result, or frees what there is of it. */
static astray_status hand_over(bool ok, astray_result **result, Error *error) {
    if (!ok) {
        astray_result_free(*result);
        *result = NULL;
    }
    return api_conclude(ok, error);
}

static astray_status analyse(Engine engine, const astray_input *input, const Options *options,
                             astray_result **result, Error *error) {
    Options defaults = options_default();
    *result = calloc(1, sizeof **result);
    bool ok = *result ? fill_result(engine, input, options ? options : &defaults, *result, error)
                      : FAIL_MEMORY(error);
    if (input->arrow && input->arrow->release)
        input->arrow->release(input->arrow);
    return hand_over(ok, result, error);
}

astray_status astray_scan(const astray_input *input, const astray_options *options,
                          astray_result **result, astray_error *error) {
    return analyse(engine_scan, input, options, result, error);
}

astray_status astray_columns(const astray_input *input, const astray_options *options,
                             astray_result **result, astray_error *error) {
    return analyse(engine_columns, input, options, result, error);
}

static bool fill_explanation(const astray_result *scan, astray_pick by, const char *which,
                             astray_result *result, Error *error) {
    if (!scan->subject.findings->model)
        return FAIL(error, ASTRAY_BAD_USAGE, "only a scan can explain a row");
    *result = (astray_result){.subject = scan->subject,
                              .warnings = scan->warnings,
                              .advice = "",
                              .inputs = scan->inputs,
                              .input_count = scan->input_count};
    Explanation *explanation = NEW(&result->arena, Explanation, 1);
    if (!explanation)
        return FAIL_MEMORY(error);
    result->subject.explanation = explanation;
    PickKind kind = by == ASTRAY_BY_ROW ? PICK_ROW : by == ASTRAY_BY_TIME ? PICK_TIME : PICK_EVENT;
    return analysis_explain(scan->subject.job, scan->subject.analysis, kind, which, explanation,
                            &result->arena, error);
}

astray_status astray_explain(const astray_result *scan, astray_pick by, const char *which,
                             astray_result **explanation, astray_error *error) {
    *explanation = calloc(1, sizeof **explanation);
    bool ok =
        *explanation ? fill_explanation(scan, by, which, *explanation, error) : FAIL_MEMORY(error);
    return hand_over(ok, explanation, error);
}

void astray_result_free(astray_result *result) {
    if (!result)
        return;
    if (result->analysis)
        analysis_free(result->analysis);
    if (result->source)
        result->source->close(result->source);
    options_free(&result->options);
    arena_free(&result->arena);
    free(result);
}

int64_t astray_row_count(const astray_result *result) {
    return result->subject.findings->rows;
}

int64_t astray_outlier_count(const astray_result *result) {
    return findings_outlier_count(result->subject.findings);
}

const char *astray_column_name(const astray_result *result, int index) {
    const Schema *schema = &result->subject.findings->source->schema;
    return index >= 0 && index < schema->width ? schema->columns[index].name : NULL;
}

const char *astray_warning(const astray_result *result, int index) {
    return index >= 0 && index < result->warnings.count ? result->warnings.items[index] : NULL;
}

const char *astray_advice(const astray_result *result) {
    return *result->advice ? result->advice : NULL;
}
