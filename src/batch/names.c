#include "batch/names.h"

#include <math.h>

#include "batch/plan.h"

/* Shorter runs of one value have no course to compare. */
enum { FEWEST_ROWS_IN_BATCH = 5 };

static bool is_small(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

/* Whether `word`, in small letters, starts one of the name's words: LotID, but not pilot. */
static bool has_word(const char *name, const char *word) {
    for (const char *start = name; *start; start++) {
        if (start > name && (is_capital(start[-1]) || (is_small(start[-1]) && is_small(*start))))
            continue;
        int i = 0;
        while (word[i] && (start[i] == word[i] || start[i] == word[i] - 'a' + 'A'))
            i++;
        if (!word[i])
            return true;
    }
    return false;
}

const BatchNoun *batch_noun_in(const char *name) {
    static const BatchNoun nouns[] = {{"batch", "batches"}, {"shot", "shots"}, {"cycle", "cycles"},
                                      {"wafer", "wafers"},  {"lot", "lots"},   {"run", "runs"}};
    for (int i = 0; i < COUNT_OF(nouns); i++)
        if (has_word(name, nouns[i].one))
            return &nouns[i];
    return NULL;
}

bool is_named_like_step(const char *name) {
    return has_word(name, "step") || has_word(name, "phase") || has_word(name, "stage");
}

/* A number stays for some rows, and then gives way to a new one. */
static bool numbers_batches(const Block *sample, const Column *column, const double *values) {
    int pairs = 0, changes = 0, runs = 1, rises = 0;
    for (int i = 1; i < sample->count; i++) {
        if (isnan(values[i]) || isnan(values[i - 1]))
            continue;
        if (values[i] != rint(values[i]))
            return false;
        bool adjacent = sample->row[i] == sample->row[i - 1] + 1;
        pairs += adjacent;
        changes += adjacent && values[i] != values[i - 1];
        runs += values[i] != values[i - 1];
        rises += values[i] > values[i - 1];
    }
    int fresh = column->kind == KIND_CATEGORY ? dictionary_size(column->categories) : rises + 1;
    return runs >= FEWEST_BATCHES && changes * FEWEST_ROWS_IN_BATCH <= pairs &&
           4 * fresh >= 3 * runs;
}

int batch_column_suggest(const Schema *schema, const Block *sample, const Profile *profiles) {
    for (int j = 0; j < schema->width; j++)
        if (j != schema->time && profiles[j].role != ROLE_IGNORED &&
            batch_noun_in(schema->columns[j].name) &&
            numbers_batches(sample, &schema->columns[j], block_column(sample, j)))
            return j;
    return NONE;
}
