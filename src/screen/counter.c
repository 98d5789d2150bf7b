#include "screen/counter.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "math/sort.h"

enum {
    FEWEST_TICKS = 9,       /* equal steps in a row; a shorter list may be sorted measurements */
    FEWEST_COUNTS = 30,     /* rises, for whole numbers in time order */
    FEWEST_RISES = 100,     /* and for anything else */
    FEWEST_CHANCE_TIES = 7, /* where so many are expected, one column in a thousand has none */
    RISES_PER_RESET = 20,
    RISES_PER_SLIP = 500,
    PARTS = 10
};

/* The most growth that a tenth of the rows may hold. A total grows steadily, while a warm-up
 * levels off and sorted measurements are steep at their ends. */
static const double STEEPEST_IN_ORDER = 1.0 / 3, STEEPEST_OTHERWISE = 0.15;
static const double RESET_DEPTH = 0.2; /* of the height above the minimum */
/* Rises within the first share of one another are of one size, and a counter has the second. */
static const double TICK_JITTER = 0.005, EVEN_SHARE = 0.9;

typedef struct {
    int rises, falls;
    int slips; /* falls between neighbouring rows that are not resets */
    double growth[PARTS];
} Climb;

static Climb climb_of(const Block *sample, const double *x, double lowest) {
    Climb climb = {0};
    for (int i = 0, before = NONE; i < sample->count; i++) {
        if (isnan(x[i]))
            continue;
        double change = before == NONE ? 0 : x[i] - x[before];
        if (change > 0) {
            climb.rises++;
            climb.growth[(int64_t)i * PARTS / sample->count] += change;
        } else if (change < 0) {
            climb.falls++;
            climb.slips += sample->row[i] == sample->row[before] + 1 &&
                           x[i] - lowest > RESET_DEPTH * (x[before] - lowest);
            if (climb.slips > sample->count / RISES_PER_SLIP)
                break;
        }
        before = i;
    }
    return climb;
}

/* A lifetime total may seldom move, but never falls, and has far more behind it than it gains. */
static bool is_lifetime_total(Climb climb, const Profile *profile) {
    enum { LIFETIMES = 200 };
    double lowest = profile->sorted[0], gain = profile->sorted[profile->count - 1] - lowest;
    int growing = 0;
    for (int part = 0; part < PARTS; part++)
        growing += climb.growth[part] > 0;
    return climb.falls == 0 && climb.rises >= FEWEST_TICKS && 2 * growing > PARTS &&
           lowest > LIFETIMES * gain;
}

static bool is_total(const Block *sample, const double *x, const Profile *profile, bool in_order) {
    Climb climb = climb_of(sample, x, profile->sorted[0]);
    int fewest = in_order && profile->step == 1 ? FEWEST_COUNTS : FEWEST_RISES;
    if (climb.rises < fewest || profile->distinct < FEWEST_COUNTS ||
        climb.falls > climb.rises / RISES_PER_RESET || climb.slips > climb.rises / RISES_PER_SLIP)
        return false;
    double total = 0, steepest = 0;
    for (int part = 0; part < PARTS; part++) {
        total += climb.growth[part];
        steepest = MAX(steepest, climb.growth[part]);
    }
    return steepest <= total * (in_order ? STEEPEST_IN_ORDER : STEEPEST_OTHERWISE);
}

/* Whether the value follows the row number exactly, up or down. */
static bool ticks_with_rows(const Block *sample, const double *x) {
    if (sample->count <= FEWEST_TICKS)
        return false;
    double tick = (x[1] - x[0]) / (double)(sample->row[1] - sample->row[0]);
    for (int i = 1; i < sample->count; i++) {
        double expected = tick * (double)(sample->row[i] - sample->row[i - 1]);
        if (!(fabs(x[i] - x[i - 1] - expected) < 1e-6 * fabs(expected)))
            return false;
    }
    return true;
}

/* Record numbers in any order, and with any left out: whole numbers that never repeat, though they
 * lie so close that readings would. This is the birthday problem, for the middle half of them. */
static bool is_numbering(const Profile *profile) {
    if (profile->distinct < profile->count || profile->step != 1)
        return false;
    int half = profile->count / 2, first = profile->count / 4;
    double room = profile->sorted[first + half - 1] - profile->sorted[first] + 1;
    return half * (half - 1.0) / 2 >= FEWEST_CHANCE_TIES * room;
}

/* Passes the first of `words` that `*text` starts with, and the marks after it. */
static bool pass_word(const char **text, const char *const *words) {
    while (*words && !ascii_starts_alike(*text, *words, strlen(*words)))
        words++;
    *text += *words ? strlen(*words) : 0;
    *text += strspn(*text, " _-.#");
    return *words != NULL;
}

/* Readings go up and down, and either do so in small steps or crowd around their middle. Labels
 * count up, take turns, or are spread evenly. */
static bool moves_like_readings(const Block *sample, const double *x, const Profile *profile) {
    /* The middle 90% over the middle half is 1.8 for even values, and 2.4 for normal ones. */
    static const double CROWDED = 2.1;
    const double *sorted = profile->sorted;
    double half = sorted_quantile(sorted, profile->count, 0.75) -
                  sorted_quantile(sorted, profile->count, 0.25);
    double most = sorted_quantile(sorted, profile->count, 0.95) -
                  sorted_quantile(sorted, profile->count, 0.05);
    int rises = 0, falls = 0, small = 0;
    double before = NAN;
    for (int i = 0; i < sample->count; i++) {
        double change = x[i] - before;
        before = isnan(x[i]) ? before : x[i];
        rises += change > 0;
        falls += change < 0;
        small += change != 0 && fabs(change) <= half / 4;
    }
    return 3 * MIN(rises, falls) > MAX(rises, falls) &&
           (2 * small > rises + falls || most > CROWDED * half);
}

bool is_identifier(const char *name, const Block *sample, int column, const Profile *profile) {
    static const char *const things[] = {"id", "batch", "lot", "serial", "order", "job", NULL};
    static const char *const endings[] = {"id", "no", "nr", "number", NULL};
    if (profile->step < 1)
        return false;
    const char *last = name + strlen(name);
    while (last > name && is_letter(last[-1]))
        last--;
    /* A closing ID may also stand for induced draught, or inner diameter. */
    if (!pass_word(&name, things))
        return ascii_alike(last, "id") &&
               !moves_like_readings(sample, block_column(sample, column), profile);
    pass_word(&name, endings);
    return !*name;
}

static double rise_at(const Block *sample, const double *x, int i) {
    return sample->row[i] == sample->row[i - 1] + 1 ? x[i] - x[i - 1] : NAN;
}

/* Whether nearly all of its rises are of one size, as a shot number's or a clock's are. A meter's
 * rises measure something, and so differ. */
static bool rises_evenly(const Block *sample, const double *x) {
    double tick = 0;
    int lead = 0, rises = 0, ticks = 0;
    for (int i = 1; i < sample->count; i++) { /* Boyer and Moore's majority vote */
        double rise = rise_at(sample, x, i);
        tick = rise > 0 && lead == 0 ? rise : tick;
        lead += !(rise > 0) ? 0 : fabs(rise - tick) < TICK_JITTER * tick ? 1 : -1;
    }
    for (int i = 1; i < sample->count; i++) {
        rises += rise_at(sample, x, i) > 0;
        ticks += fabs(rise_at(sample, x, i) - tick) < TICK_JITTER * tick;
    }
    return ticks >= EVEN_SHARE * rises;
}

Role counting_role(const Block *sample, int column, const Profile *profile, bool in_order) {
    const double *x = block_column(sample, column);
    if (ticks_with_rows(sample, x))
        return ROLE_COUNTER;
    if (is_total(sample, x, profile, in_order))
        return in_order && !rises_evenly(sample, x) ? ROLE_TOTAL : ROLE_COUNTER;
    if (in_order && is_lifetime_total(climb_of(sample, x, profile->sorted[0]), profile))
        return ROLE_COUNTER; /* its rises are too few to judge one by */
    return is_numbering(profile) ? ROLE_COUNTER : ROLE_SENSOR;
}
