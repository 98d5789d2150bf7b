/* An excursion is a run of Page's cumulative sum, of each reading's distance beyond three
 * deviations. It counts if it gets clearly off, and the sensor left where the first such began: a
 * cause is often smaller than its effects. */
#include "explain/departure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/sort.h"

/* In standard deviations: the edge of an excursion, and a step that is its start by itself. No
 * reading counts for more than those two, so a blip is soon forgotten. */
static const double EDGE = 3, ABRUPT = 3;
/* A mean distance that an ordinary sensor seldom keeps up. */
static const double MILD = 2;
/* A fall of the sum that ends an excursion: about four ordinary readings. */
static const double FORGOTTEN = 8;
/* A normal sensor passes the limit in about one of so many events. */
static const double QUIET_EVENTS = 200;
/* Times that limit: more than the wander of a real sensor, which is far from normal, reaches. */
static const double DECISIVE = 1.5;

enum {
    LASTING_ROWS = 3,
    LASTING_PART = 8,
    LEVEL_ROWS = 16,
    MOST_CHANGES = 4,
    FALSE_START_PART = 4
};

static double deviate_of(Usual usual, double value) {
    const double units[] = {usual.above, usual.below}; /* a branch would fail half the time */
    return (value - usual.centre) / units[value < usual.centre];
}

/* Most readings are, and this needs neither a division nor a guess at their side. */
static bool is_well_within(Usual usual, double value) {
    double offset = value - usual.centre, inside = 0.99 * EDGE;
    return (offset > -inside * usual.below) & (offset < inside * usual.above);
}

typedef struct {
    int first, end, peak;
} Excursion;

/* It is empty if its first reading is within the edge. Its peak is never after the event. */
static Excursion excursion_from(const Passage *passage, Usual usual, int first) {
    Excursion run = {first, first, first};
    double sum = 0, most = 0, height = 0;
    for (int i = first; i < passage->count && sum >= 0 && sum > most - FORGOTTEN; i++) {
        double distance = fabs(deviate_of(usual, passage->values[i]));
        sum += MIN(distance - EDGE, ABRUPT);
        run.end = sum > most ? i + 1 : run.end;
        most = MAX(sum, most);
        run.peak = distance > height && i < passage->end && run.end > i ? i : run.peak;
        height = fabs(deviate_of(usual, passage->values[run.peak]));
    }
    return run;
}

static double height_of(const Passage *passage, Usual usual, Excursion run) {
    return fabs(deviate_of(usual, passage->values[run.peak]));
}

static bool is_brief(const Passage *passage, Excursion run) {
    return run.end - run.first < MIN(LASTING_ROWS, (passage->end - passage->first) / LASTING_PART);
}

/* The height that is clearly off. */
static double limit_of(const Passage *passage) {
    return sqrt(2 * log(QUIET_EVENTS * (passage->end - passage->first)));
}

/* The readings by which a sensor may be ahead of the event, and still be a part of it. */
static int lead_of(const Passage *passage) {
    return MAX(LEVEL_ROWS, (passage->end - passage->first) / LASTING_PART);
}

/* The further it is from the event's start, or from the sensor's last excursion (`since`), the
 * longer it must last, or it is an event of its own. */
static bool is_clear(const Passage *passage, Usual usual, Excursion run, int since) {
    return run.end + MIN(run.end - run.first, lead_of(passage)) > passage->first &&
           run.first < passage->end && LASTING_PART * (run.end - run.first) >= run.first - since &&
           height_of(passage, usual, run) > limit_of(passage);
}

/* A sensor may be near the edge by chance, and then leave at a stroke. NONE if it was already off.
 */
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

/* Where it first goes beyond the edge towards its peak. `turn` is its furthest reading the other
 * way until then, or its centre. */
static int find_turn(const Passage *passage, Usual usual, Excursion run, double *turn) {
    double way = copysign(1, passage->values[run.peak] - usual.centre);
    int i = run.first;
    *turn = usual.centre;
    for (; i < run.peak && way * deviate_of(usual, passage->values[i]) <= EDGE; i++)
        *turn = way * passage->values[i] < way * *turn ? passage->values[i] : *turn;
    return i;
}

/* A sensor may creep one way, and then go far the other. It is that move which is told. */
static int skip_false_start(const Passage *passage, Usual usual, Excursion run) {
    double turn = NAN, move = fabs(passage->values[run.peak] - usual.centre);
    int start = find_turn(passage, usual, run, &turn);
    return turn != usual.centre && FALSE_START_PART * fabs(turn - usual.centre) < move ? start
                                                                                       : run.first;
}

static double level_before(const Passage *passage, Usual usual, int onset, double *scratch) {
    int count = MIN(onset, LEVEL_ROWS);
    memcpy(scratch, passage->values + onset - count, (size_t)count * sizeof *scratch);
    return count > 0 ? select_rank(scratch, count, count / 2) : usual.centre;
}

/* On the scale of a score. */
static double distance_of(Usual usual, double value) {
    usual.below = MAX(usual.least_unit, usual.below);
    usual.above = MAX(usual.least_unit, usual.above);
    return fabs(deviate_of(usual, value));
}

static double mean_distance(const Passage *passage, Usual usual) {
    double sum = 0;
    for (int i = passage->first; i < passage->end; i++)
        sum += distance_of(usual, passage->values[i]);
    return sum / (passage->end - passage->first);
}

static Departure departure_of(const Passage *passage, Usual usual, Excursion run, double *scratch) {
    double turn = NAN;
    find_turn(passage, usual, run, &turn);
    return (Departure){
        .last_usual = run.first > 0 ? passage->places[run.first - 1] : NONE,
        .place = passage->places[run.first],
        .back_place = run.end + LASTING_ROWS <= passage->count ? passage->places[run.end] : NONE,
        .usual = level_before(passage, usual, run.first, scratch),
        .extreme = passage->values[run.peak],
        .turn = fabs(deviate_of(usual, turn)) > EDGE ? turn : NAN,
        .first_distance = fabs(deviate_of(usual, passage->values[run.first])),
        .score = mean_distance(passage, usual)};
}

/* A set-point matters however little it moves, if it is changed as the event begins and is held. */
static bool find_change(const Passage *passage, Usual usual, double *scratch, Departure *change) {
    const double *x = passage->values;
    int first = MAX(passage->first - LEVEL_ROWS, 1), changes = 0;
    for (int i = 1; i < passage->count; i++)
        changes += x[i] != x[i - 1];
    while (first < passage->end && x[first] == x[first - 1])
        first++;
    if (changes > MOST_CHANGES || first >= MIN(passage->end, passage->first + LEVEL_ROWS))
        return false;
    int held = first, back = first;
    while (held < passage->count && x[held] == x[first])
        held++;
    while (back < passage->count && x[back] != x[first - 1])
        back++;
    if (held - first < CLAMP((passage->end - passage->first) / 2, LASTING_ROWS, LEVEL_ROWS))
        return false;
    *change = departure_of(passage, usual, (Excursion){first, back, first}, scratch);
    change->is_setting = change->is_decisive = true;
    return true;
}

/* All of a sensor's clear excursions so far. `first` is NONE until there is one. */
typedef struct {
    Excursion whole;
    bool is_brief; /* each of them is */
} Absence;

/* False if the sensor was already off at the passage's start. */
static bool add_excursion(const Passage *passage, Usual usual, Excursion run, Absence *absence) {
    Excursion *whole = &absence->whole;
    bool follows_blip =
        absence->is_brief && run.first - whole->end > LEVEL_ROWS && !is_brief(passage, run);
    if (whole->first == NONE || follows_blip) {
        *whole = run;
        whole->first = onset_of(passage, usual, run);
    }
    if (height_of(passage, usual, run) > height_of(passage, usual, *whole))
        whole->peak = run.peak;
    whole->end = run.end;
    absence->is_brief &= is_brief(passage, run);
    return whole->first != NONE;
}

bool departure_find(const Passage *passage, Usual usual, double *scratch, Departure *departure) {
    if (usual.is_setting && find_change(passage, usual, scratch, departure))
        return true;
    Absence absence = {{NONE, NONE, NONE}, true};
    for (int i = 0; i < passage->count; i++) {
        if (is_well_within(usual, passage->values[i]))
            continue;
        Excursion run = excursion_from(passage, usual, i);
        int since = MAX(absence.whole.end, passage->first);
        if (run.end > run.first && is_clear(passage, usual, run, since) &&
            !add_excursion(passage, usual, run, &absence))
            return false;
        i = MAX(i, run.end - 1);
    }
    Excursion whole = absence.whole;
    if (whole.first == NONE)
        return false;
    whole.first = skip_false_start(passage, usual, whole);
    bool is_far = height_of(passage, usual, whole) > DECISIVE * limit_of(passage);
    if (whole.first < passage->first - lead_of(passage) && !(is_far && passage->is_suspect))
        return false;
    *departure = departure_of(passage, usual, whole, scratch);
    departure->is_decisive = is_far && whole.first > 0;
    departure->is_brief = absence.is_brief && whole.end - whole.first < LEVEL_ROWS;
    return true;
}

bool departure_throughout(const Passage *passage, Usual usual, bool is_sole_suspect,
                          double *scratch, Departure *departure) {
    Excursion whole = {passage->first, passage->end, passage->first};
    double mean = mean_distance(passage, usual);
    double level = level_before(passage, usual, whole.first, scratch);
    bool is_off = mean > MILD && distance_of(usual, level) < fmax(MILD, mean / 2);
    if (!is_off && !is_sole_suspect)
        return false;
    while (is_off && fabs(deviate_of(usual, passage->values[whole.first])) < fmin(EDGE, mean / 2))
        whole.first++;
    for (int i = whole.peak = whole.first; i < whole.end; i++)
        if (fabs(passage->values[i] - level) > fabs(passage->values[whole.peak] - level))
            whole.peak = i;
    whole.first = is_off ? skip_false_start(passage, usual, whole) : whole.first;
    while (is_off && whole.end < passage->count &&
           fabs(deviate_of(usual, passage->values[whole.end])) > MILD)
        whole.end++;
    *departure = departure_of(passage, usual, whole, scratch);
    return true;
}
