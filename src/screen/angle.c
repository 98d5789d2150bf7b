#include "screen/angle.h"

#include <math.h>

#include "math/sort.h"
#include "screen/series.h"

/* Of a turn: how near the values must come to both of its ends, and how far rounding may take them
 * beyond. */
static const double REACH = 0.03, OVERSHOOT = 0.001;
/* With this share of its values at the lowest, a column is switched off there. */
static const double OFF_SHARE = 0.2;

static bool fills_turn(const Profile *profile, double low, double turn) {
    double first = (profile->sorted[0] - low) / turn;
    double last = (profile->sorted[profile->count - 1] - low) / turn;
    return first > -OVERSHOOT && first < REACH && last > 1 - REACH && last < 1 + OVERSHOOT;
}

/* An angle steps by nearly a whole turn more often than by half of one. Nothing else does. */
static bool wraps(const Block *sample, const double *x, double turn) {
    int whole = 0, half = 0;
    for (int i = 0; i < sample->count; i++) {
        double step = fabs(next_change(sample, x, i)) / turn;
        whole += step > 0.85;
        half += step > 0.425 && step < 0.575;
    }
    return whole > half;
}

double angle_period(const Block *sample, int column, const Profile *profile) {
    static const double TURNS[] = {360, 2 * PI};
    int64_t lowest = sorted_count_up_to(profile->sorted, profile->count, profile->sorted[0]);
    for (int k = 0; k < COUNT_OF(TURNS) && (double)lowest < OFF_SHARE * profile->count; k++)
        if ((fills_turn(profile, 0, TURNS[k]) || fills_turn(profile, -TURNS[k] / 2, TURNS[k])) &&
            wraps(sample, block_column(sample, column), TURNS[k]))
            return TURNS[k];
    return 0;
}
