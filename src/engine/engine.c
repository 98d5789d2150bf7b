#include <stdlib.h>

#include "engine/analysis.h"
#include "table/selection.h"

static bool choose(const Job *job, const Options *options, Analysis *analysis, Error *error) {
    return choose_columns(options, analysis, error) &&
           selection_choose(job, options, analysis->findings.source, &analysis->view,
                            &analysis->arena, error);
}

static bool fit(const Job *job, const Options *options, View view, Analysis *analysis,
                Error *error) {
    if (!take_sample(job, options, view, analysis, error) || !require_numbers(analysis, error))
        return false;
    Training training = {view, &analysis->sample, analysis->profiles, analysis->findings.in_order,
                         false};
    if (!model_fit(job, options, &training, &analysis->model, error))
        return false;
    analysis->findings.model = model_summary(analysis->model);
    return true;
}

static bool scan(const Job *job, const Options *options, Analysis *analysis, Error *error) {
    return fit(job, options, analysis->view, analysis, error) &&
           sweep(job, options, analysis, error) && require_numbers(analysis, error) &&
           judge_rows(job, analysis, error) && rank_causes(analysis, error) &&
           group_events(job, options, analysis, error) && find_shifts(analysis, error) &&
           find_rules(job, analysis, error);
}

static bool screen(const Job *job, const Options *options, Analysis *analysis, Error *error) {
    return take_sample(job, options, analysis->view, analysis, error) &&
           sweep(job, options, analysis, error);
}

typedef bool (*Stages)(const Job *job, const Options *options, Analysis *analysis, Error *error);

static bool analyse(const Job *job, const Options *options, const Source *source, Stages stages,
                    Analysis **result, Error *error) {
    Analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return FAIL_MEMORY(error);
    analysis->findings = (Findings){.source = source, .gaps = options->gaps};
    analysis->date_order = options->date_order;
    if (!choose(job, options, analysis, error) || !stages(job, options, analysis, error) ||
        !gather_warnings(analysis, error)) {
        analysis_free(analysis);
        return false;
    }
    *result = analysis;
    return true;
}

bool engine_scan(const Job *job, const Options *options, const Source *source, Analysis **analysis,
                 Error *error) {
    return analyse(job, options, source, scan, analysis, error);
}

bool engine_columns(const Job *job, const Options *options, const Source *source,
                    Analysis **analysis, Error *error) {
    return analyse(job, options, source, screen, analysis, error);
}

const Findings *analysis_findings(const Analysis *analysis) {
    return &analysis->findings;
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    spool_free(&analysis->findings.events);
    spool_free(&analysis->outliers);
    spool_free(&analysis->scores);
    model_free(analysis->model);
    arena_free(&analysis->arena);
    free(analysis);
}
