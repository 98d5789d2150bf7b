/* An excursion is a run of readings beyond two deviations. It counts if it gets clearly off, and
 * the sensor left where the first such began: a cause is often smaller than its effects. */
#include "explain/sequence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/sort.h"

/* In standard deviations: the edge of an excursion, and a step that is its start by itself. */
static const double EDGE = 2, ABRUPT = 3;
/* A normal sensor passes the limit in about one of so many events. */
static const double QUIET_EVENTS = 200;
/* Times the limit, for an excursion that is brief beside the event. */
static const double BRIEF_LIMIT = 1.5;

enum { LASTING_ROWS = 3, LASTING_PART = 8, LEVEL_ROWS = 16, MOST_CHANGES = 2 };

static double deviate_of(Usual usual, double value) {
    return (value - usual.centre) / (value < usual.centre ? usual.below : usual.above);
}

typedef struct {
    int first, end, peak;
} Excursion;

static Excursion excursion_from(const Passage *passage, Usual usual, int first) {
    Excursion run = {first, first, first};
    double height = 0;
    for (; run.end < passage->count; run.end++) {
        double distance = fabs(deviate_of(usual, passage->values[run.end]));
        if (distance <= EDGE)
            break;
        run.peak = distance > height ? run.end : run.peak;
        height = fmax(distance, height);
    }
    return run;
}

static double height_of(const Passage *passage, Usual usual, Excursion run) {
    return fabs(deviate_of(usual, passage->values[run.peak]));
}

static bool is_brief(const Passage *passage, Excursion run) {
    return run.end - run.first < MIN(LASTING_ROWS, (passage->end - passage->first) / LASTING_PART);
}

static bool is_clear(const Passage *passage, Usual usual, Excursion run) {
    double limit = sqrt(2 * log(QUIET_EVENTS * (passage->end - passage->first)));
    return run.end > passage->first && run.first < passage->end &&
           height_of(passage, usual, run) > limit * (is_brief(passage, run) ? BRIEF_LIMIT : 1);
}

/* A sensor may be near the edge by chance, and then leave at a stroke. NONE if it was already off. */
static int onset_of(const Passage *passage, Usual usual, Excursion run) {
    const double *x = passage->values;
    for (int i = run.first + 1; i <= run.peak; i++) {
        double before = fabs(deviate_of(usual, x[i - 1]));
        if (before > EDGE + ABRUPT)
            break;
        if (fabs(deviate_of(usual, x[i])) - before > ABRUPT)
            return i;
    }
    return run.first > 0 || passage->first == 0 ? run.first : NONE;
}

static double level_before(const Passage *passage, Usual usual, int onset, double *scratch) {
    int count = MIN(onset, LEVEL_ROWS);
    memcpy(scratch, passage->values + onset - count, (size_t)count * sizeof *scratch);
    return count > 0 ? select_rank(scratch, count, count / 2) : usual.centre;
}

static Departure departure_of(const Passage *passage, Usual usual, Excursion run, double *scratch) {
    return (Departure){.row = passage->places[run.first],
                       .back_row = run.end < passage->count ? passage->places[run.end] : NONE,
                       .usual = level_before(passage, usual, run.first, scratch),
                       .extreme = passage->values[run.peak],
                       .score = height_of(passage, usual, run)};
}

/* A set-point matters however little it moves, if it is changed as the event begins and is held. */
static bool find_change(const Passage *passage, Usual usual, double *scratch, Departure *change) {
    const double *x = passage->values;
    int changes[MOST_CHANGES + 1] = {0}, count = 0;
    for (int i = 1; i < passage->count && count <= MOST_CHANGES; i++)
        if (x[i] != x[i - 1])
            changes[count++] = i;
    Excursion held = {changes[0], count > 1 ? changes[1] : passage->count, changes[0]};
    if (count == 0 || count > MOST_CHANGES || abs(held.first - passage->first) > LEVEL_ROWS ||
        held.end - held.first < MAX(LASTING_ROWS, (passage->end - passage->first) / 2))
        return false;
    *change = departure_of(passage, usual, held, scratch);
    change->is_setting = change->is_clear = true;
    return true;
}

bool departure_find(const Passage *passage, Usual usual, double *scratch, Departure *departure) {
    if (usual.is_setting && find_change(passage, usual, scratch, departure))
        return true;
    Excursion all = {NONE, NONE, NONE};
    bool brief = true;
    for (int i = 0; i < passage->count; i++) {
        Excursion run = excursion_from(passage, usual, i);
        i = run.end;
        if (run.end == run.first || !is_clear(passage, usual, run))
            continue;
        run.first = onset_of(passage, usual, run);
        if (run.first == NONE)
            return false;
        bool follows_blip = brief && run.first - all.end > LEVEL_ROWS && !is_brief(passage, run);
        all = all.first == NONE || follows_blip ? run : all;
        all.peak =
            height_of(passage, usual, run) > height_of(passage, usual, all) ? run.peak : all.peak;
        all.end = run.end;
        brief &= is_brief(passage, run);
    }
    if (all.first == NONE)
        return false;
    *departure = departure_of(passage, usual, all, scratch);
    departure->is_clear = true;
    departure->is_brief = brief && all.end - all.first < LEVEL_ROWS;
    return true;
}

Departure departure_of_suspect(const Passage *passage, Usual usual, double *scratch) {
    Excursion whole = {passage->first, passage->end, passage->first};
    double level = level_before(passage, usual, whole.first, scratch);
    for (int i = whole.first; i < whole.end; i++)
        if (fabs(passage->values[i] - level) > fabs(passage->values[whole.peak] - level))
            whole.peak = i;
    return departure_of(passage, usual, whole, scratch);
}
