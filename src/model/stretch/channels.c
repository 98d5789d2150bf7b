/* What the search needs to know of each signal by itself. */
#include "math/sort.h"
#include "model/stretch/digest.h"

/* A reading stands in for at least so many missing ones, or for so many of its usual gaps. */
enum { LEAST_HOLD = 16, HOLD_GAPS = 4 };

/* Of a full turn: the seam is then within four spreads. */
static const double WRAPPING_SPREAD = 0.125;
/* A signal is off or on if under this share of its readings are in the middle half of its range. */
static const double MOST_BETWEEN = 0.03, RANGE_QUANTILE = 0.02;

/* However long it lasts, an offset must be about as large as the scatter among rows, more than a
 * rounding step, and a fortieth of the spread. These are scales, of which it takes six. */
static const double SCATTER_FLOOR = 0.15, GRAIN_FLOOR = 0.25, SPREAD_FLOOR = 0.004;

double channel_floor(const Channel *channel, Aspect aspect) {
    return fmax(SCATTER_FLOOR * channel->scatter[aspect],
                fmax(GRAIN_FLOOR * channel->grain, SPREAD_FLOOR));
}

static float threshold_of(const Signal *signal, const Profile *profile) {
    double low = sorted_quantile(profile->sorted, profile->count, RANGE_QUANTILE);
    double high = sorted_quantile(profile->sorted, profile->count, 1 - RANGE_QUANTILE);
    int64_t between = sorted_count_below(profile->sorted, profile->count, (low + 3 * high) / 4) -
                      sorted_count_up_to(profile->sorted, profile->count, (3 * low + high) / 4);
    if (low == high || signal->is_total || signal->period > 0 ||
        (double)between > MOST_BETWEEN * profile->count)
        return NAN;
    return (float)(((low + high) / 2 - signal->centre) / signal->spread);
}

static Channel channel_of(const Signal *signal, const Profile *profile, int rows) {
    if (profile->count == 0 || signal->is_muted)
        return (Channel){.is_setting = true, .threshold = NAN};
    return (Channel){.grain = (float)(profile->step / signal->spread),
                     .hold = MAX(LEAST_HOLD, HOLD_GAPS * (rows / profile->count)),
                     .is_setting = profile->role == ROLE_STATE,
                     .wraps =
                         signal->period > 0 && signal->spread > WRAPPING_SPREAD * signal->period,
                     .is_switch = profile->distinct <= 2,
                     .threshold = threshold_of(signal, profile)};
}

void channels_learn(Digest *digest, const Block *sample) {
    for (int j = 0; j < digest->signals; j++) {
        const Signal *signal = &digest->model->signals.items[j];
        digest->channels[j] = channel_of(signal, &digest->profiles[signal->column], sample->count);
    }
}
