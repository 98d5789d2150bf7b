/* What the user should know about the run, from every stage. */
#include "engine/analysis.h"

/* Faults are rare in a working plant; past this share a poor model is the likelier story. */
static const double DOUBTFUL_SHARE = 0.1;
/* In fewer rows than this, a few honest outliers are a large share. */
enum { FEWEST_DOUBTFUL = 10 };

static const char *rejection_warning(const ReadNotes *notes, int k, Arena *arena) {
    int64_t others = notes->rejected_rows - NOTED_REJECTIONS;
    if (k == NOTED_REJECTIONS - 1 && others > 0)
        return arena_format(arena, "%s; this row and %lld more were skipped", notes->rejections[k],
                            (long long)others);
    return arena_format(arena, "%s; the row was skipped", notes->rejections[k]);
}

static const char *poor_fit_warning(const Options *options, const Findings *findings,
                                    Arena *arena) {
    const char *advice =
        options->gaps == GAPS_CLASSIC || options->method == METHOD_CLASSIC
            ? "The classic methods flag many ordinary rows; try the defaults"
            : "If that is not one long fault, try --baseline on a period known to be good, --by "
              "on a column that names the operating mode, --where to leave out stops, or --ignore "
              "on columns that are not sensors";
    return arena_format(arena, "%.0f%% of rows are flagged, so the model may not fit. %s",
                        100.0 * (double)findings->outliers / (double)findings->rows, advice);
}

static void add_all(TextList *list, TextList more) {
    for (int k = 0; k < more.count; k++)
        list->items[list->count++] = more.items[k];
}

bool gather_warnings(const Options *options, Analysis *analysis, Error *error) {
    Findings *findings = &analysis->findings;
    Arena *arena = &analysis->arena;
    TextList of_model = findings->model ? findings->model->warnings : (TextList){0};
    int most = findings->source->warnings.count + NOTED_REJECTIONS + of_model.count + 1;
    TextList list = {NEW(arena, const char *, most), 0};
    if (!list.items)
        return FAIL_MEMORY(error);
    add_all(&list, findings->source->warnings);
    for (int k = 0; k < MIN(findings->notes.rejected_rows, NOTED_REJECTIONS); k++)
        list.items[list.count++] = rejection_warning(&findings->notes, k, arena);
    add_all(&list, of_model);
    if (findings->outliers >= FEWEST_DOUBTFUL &&
        (double)findings->outliers > (DOUBTFUL_SHARE + options->alpha) * (double)findings->rows)
        list.items[list.count++] = poor_fit_warning(options, findings, arena);
    findings->warnings = list;
    return !arena->failed || FAIL_MEMORY(error);
}
