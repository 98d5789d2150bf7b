#include "screen/spells.h"

void spell_extend(Spell *spell, const Spell *more) {
    spell->length += more->length;
    spell->last_row = more->last_row;
    spell->end = more->end;
}

static void report(Trail *trail, Buffer *reports) {
    buffer_append(reports, &(SpellReport){trail->census, !trail->begun, trail->open},
                  sizeof(SpellReport));
    trail->begun = true;
}

/* Takes in values first..end-1, which are equal. */
static inline void add_run(Trail *trail, const Slice *slice, int first, int end, Buffer *reports) {
    Spell run = {.value = slice->values ? slice->values[first] : 0,
                 .length = end - first,
                 .first_row = slice->rows[first],
                 .last_row = slice->rows[end - 1],
                 .start = slice->times[first],
                 .end = slice->times[end - 1]};
    const Spell *open = &trail->open;
    if (open->length && first == 0 && open->value == run.value) {
        spell_extend(&trail->open, &run);
        return;
    }
    if (open->length && (!trail->begun || (open->length >= trail->shortest && open->value != 0)))
        report(trail, reports);
    trail->open = run;
}

static int run_end(const double *x, int at, int count) {
    int end = at + 1;
    while (end < count && x[end] == x[at])
        end++;
    return end;
}

static int run_start(const double *x, int at) {
    while (at > 0 && x[at - 1] == x[at])
        at--;
    return at;
}

void trail_follow(Trail *trail, const Slice *slice, Buffer *reports) {
    const double *x = slice->values;
    int count = slice->count;
    if (count == 0)
        return;
    int done = x ? run_end(x, 0, count) : count;
    add_run(trail, slice, 0, done, reports);
    if (done == count)
        return;

    /* A long run takes in two neighbouring probes, so most values need no look. Zeros matter only
     * at the ends. */
    int stride = trail->shortest / 2, last = run_start(x, count - 1);
    for (int i = done; slice->repeats >= trail->shortest - 1 && i + stride < last;) {
        if ((x[i] != x[i + stride]) | (x[i] == 0)) {
            i += MAX(stride, 1);
            continue;
        }
        int first = run_start(x, i), end = run_end(x, i, count);
        if (end - first >= trail->shortest)
            add_run(trail, slice, first, end, reports);
        i = end;
    }
    add_run(trail, slice, last, count, reports);
}

void trail_end(Trail *trail, Buffer *reports) {
    if (trail->open.length)
        report(trail, reports);
    trail->open.length = 0;
    trail->begun = false;
}

static void add_counts(SpellCount *sum, SpellCount more) {
    if (more.spells == 0)
        return;
    sum->min = sum->spells ? MIN(sum->min, more.min) : more.min;
    sum->max = sum->spells ? MAX(sum->max, more.max) : more.max;
    sum->spells += more.spells;
    sum->rows += more.rows;
}

void census_add_up(SpellCensus *census) {
    Spell *spell = &census->open;
    if (spell->length >= census->shortest) {
        int octave = MIN(63 - __builtin_clzll((uint64_t)spell->length), OCTAVES - 1);
        add_counts(&census->octaves[octave],
                   (SpellCount){1, spell->length, spell->value, spell->value});
        if (spell->length > census->longest.length)
            census->longest = *spell;
    }
    spell->length = 0;
}

bool rests_is_idle(const Rests *rests, double value) {
    return value >= 0 && value <= rests->idle;
}

void census_close(SpellCensus *census) {
    const Rests *rests = &census->rests;
    double value = census->open.value;
    bool idle = rests_is_idle(rests, value);
    bool at_limit = !idle && (value == rests->low || value == rests->high);
    if (at_limit && census->open.length >= census->shortest)
        add_counts(&census->at_limits, (SpellCount){1, census->open.length, value, value});
    if (idle || at_limit)
        census->open.length = 0;
    census_add_up(census);
}

void census_add(SpellCensus *census, const SpellReport *report) {
    if (report->joins && census->open.length && census->open.value == report->spell.value) {
        spell_extend(&census->open, &report->spell);
    } else {
        census_close(census);
        census->open = report->spell;
    }
}

SpellCount census_count_from(const SpellCensus *census, int octave) {
    SpellCount sum = {0};
    for (; octave < OCTAVES; octave++)
        add_counts(&sum, census->octaves[octave]);
    return sum;
}
