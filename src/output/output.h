/* Each of the outputs. */
#pragma once

#include "engine/engine.h"
#include "output/sink.h"

/* What outputs are made from. */
typedef struct {
    const Job *job;
    const Options *options;
    const Analysis *analysis;
    const Findings *findings;
    const char *name;               /* of the table */
    TextList paths;                 /* of its files, if it came from any */
    const char *model_path;         /* NULL unless the rows were scored with a saved model */
    double seconds;                 /* that the analysis took */
    const Explanation *explanation; /* for the outputs that show one */
} Subject;

/* The rows flagged at either level, or at the one that was examined. */
static inline int64_t findings_outlier_count(const Findings *findings) {
    return findings->model ? findings->outliers : bitmap_count(&findings->screen.outlier_rows);
}

/* For the terminal. */
bool output_summary(const Subject *subject, const Sink *sink, Error *error);
bool output_columns(const Subject *subject, const Sink *sink, Error *error);
bool output_explanation(const Subject *subject, const Sink *sink, Error *error);

bool output_findings_json(const Subject *subject, const Sink *sink, Error *error);
bool output_explanation_json(const Subject *subject, const Sink *sink, Error *error);

/* One HTML page that needs nothing else. */
bool output_report(const Subject *subject, const Sink *sink, Error *error);
/* The JSON in that page or, for an explanation, the close-up of its event. */
bool output_plots(const Subject *subject, const Sink *sink, Error *error);

/* As CSV. */
#define ROWS_HEADER "row,time,score,d2,p_value,level,outlier,cause,value,expected,mode\n"
void output_verdict(const Findings *findings, const Verdict *verdict, Buffer *text);
bool output_rows(const Subject *subject, bool all_rows, const Sink *sink, Error *error);
bool output_events(const Subject *subject, const Sink *sink, Error *error);

bool output_arrays(const Subject *subject, bool all_rows, const astray_verdict_arrays *arrays,
                   Error *error);
