#include "screen/ramps.h"

#include <math.h>

enum {
    SHORTEST_RAMP = 32, /* as for a stuck sensor */
    PROBE_STRIDE = (SHORTEST_RAMP - 2) / 2,
    LEAST_RISE = 4 /* in tolerances; with less, a quiet spell would pass for a line */
};

/* False beside a missing cell. */
static bool is_straight_at(const double *x, int i, double tolerance) {
    return fabs(x[i - 1] - 2 * x[i] + x[i + 1]) <= tolerance;
}

/* A gentle curve is straight at every row, but leaves its chord. */
static bool keeps_to_chord(const double *x, int first, int last, double tolerance) {
    double slope = (x[last] - x[first]) / (last - first);
    for (int i = first + 1; i < last; i++)
        if (fabs(x[first] + slope * (i - first) - x[i]) > tolerance)
            return false;
    return true;
}

/* A reading beside the line may lie near it by chance, so the ends give way before it is refused.
 */
static bool fit_line(const Slice *slice, int *first, int *last, double tolerance) {
    enum { MOST_TRIMS = 3 };
    for (int trims = 0; trims <= MOST_TRIMS && *last - *first >= 2; trims++) {
        if (keeps_to_chord(slice->values, *first, *last, tolerance))
            return true;
        *first += *first > 0;
        *last -= *last < slice->count - 1;
    }
    return false;
}

/* Follows the line through row `at` both ways, and returns the row at which it ends. */
static int trace(const Slice *slice, int at, int column, double tolerance, Buffer *ramps) {
    const double *x = slice->values;
    int first = at - 1, last = at + 1;
    while (first > 0 && is_straight_at(x, first, tolerance))
        first--;
    while (last < slice->count - 1 && is_straight_at(x, last, tolerance))
        last++;
    int end = last;
    bool may_count = last - first + 1 >= SHORTEST_RAMP || first == 0 || last == slice->count - 1;
    if (may_count && fit_line(slice, &first, &last, tolerance)) {
        Ramp ramp = {.column = column};
        ramp.spell = (Spell){x[first],          last - first + 1,    slice->rows[first],
                             slice->rows[last], slice->times[first], slice->times[last]};
        ramp.last_value = x[last];
        buffer_append(ramps, &ramp, sizeof ramp);
    }
    return end;
}

/* A ramp takes in two neighbouring probes that differ, unless an end of the stretch cuts it short.
 */
void ramps_find(const Slice *slice, int column, double tolerance, Buffer *ramps) {
    const double *x = slice->values;
    int last_probe = slice->count - 2;
    double last = NAN; /* the last probe's value, if it was straight */
    for (int at = 1; at <= last_probe;) {
        bool is_straight = is_straight_at(x, at, tolerance);
        bool may_count = islessgreater(x[at], last) | (at == 1) | (at == last_probe);
        int end = (is_straight & may_count) ? trace(slice, at, column, tolerance, ramps) : at;
        last = is_straight ? x[at] : NAN;
        at = end >= last_probe ? slice->count : MIN(end + PROBE_STRIDE, last_probe);
    }
}

static bool continues(const Ramp *open, const Ramp *next, double tolerance) {
    if (!open->spell.length || next->spell.first_row != open->spell.last_row + 1)
        return false;
    double origin = open->spell.value, joint = (double)open->spell.length;
    double slope = (next->last_value - origin) / (joint + (double)next->spell.length - 1);
    return fabs(origin + slope * (joint - 1) - open->last_value) <= tolerance &&
           fabs(origin + slope * joint - next->spell.value) <= tolerance;
}

void ramp_tally_add(RampTally *tally, const Ramp *ramp) {
    Ramp *open = &tally->open;
    if (continues(open, ramp, tally->tolerance)) {
        spell_extend(&open->spell, &ramp->spell);
        open->last_value = ramp->last_value;
    } else {
        ramp_tally_close(tally);
        *open = *ramp;
    }
}

void ramp_tally_close(RampTally *tally) {
    Spell *spell = &tally->open.spell;
    if (spell->length >= SHORTEST_RAMP &&
        fabs(tally->open.last_value - spell->value) >= LEAST_RISE * tally->tolerance) {
        tally->count.spells++;
        tally->count.rows += spell->length;
        if (spell->length > tally->longest.length)
            tally->longest = *spell;
    }
    spell->length = 0;
}
