/* What the user should know about the run, from every stage. */
#include "engine/analysis.h"

static const char *rejection_warning(const ReadNotes *notes, int k, Arena *arena) {
    int64_t others = notes->rejected_rows - NOTED_REJECTIONS;
    if (k == NOTED_REJECTIONS - 1 && others > 0)
        return arena_format(arena, "%s; this row and %lld more were skipped", notes->rejections[k],
                            (long long)others);
    return arena_format(arena, "%s; the row was skipped", notes->rejections[k]);
}

static void add_all(TextList *list, TextList more) {
    for (int k = 0; k < more.count; k++)
        list->items[list->count++] = more.items[k];
}

bool gather_warnings(Analysis *analysis, Error *error) {
    Findings *findings = &analysis->findings;
    Arena *arena = &analysis->arena;
    int most = findings->source->warnings.count + NOTED_REJECTIONS;
    TextList list = {NEW(arena, const char *, most), 0};
    if (!list.items)
        return FAIL_MEMORY(error);
    add_all(&list, findings->source->warnings);
    for (int k = 0; k < MIN(findings->notes.rejected_rows, NOTED_REJECTIONS); k++)
        list.items[list.count++] = rejection_warning(&findings->notes, k, arena);
    findings->warnings = list;
    return !arena->failed || FAIL_MEMORY(error);
}
