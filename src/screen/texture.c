#include "screen/texture.h"

#include <math.h>

#include "math/sort.h"

enum { MOST_TRIPLES = 512, FEWEST_TRIPLES = 16, FULL_SCALE = 100 };

/* Shares of the range. A reading that creeps up to its limit leaves a smaller gap before it than
 * the first; a stopped pump's flow meter shows less than the second, of its usual reading. */
static const double WIDEST_APPROACH = 0.05, IDLE_SHARE = 0.02;
/* A row glides if its second difference is under this share of its first. One row in twenty of
 * noise or of a random walk does; a smooth signal has over a quarter. */
static const double GLIDE_RATIO = 0.1, SMOOTH_SHARE = 0.25;
/* Of the usual second difference, which noise stays under in one row of two thousand. */
static const double STRAIGHT_SHARE = 0.001;

/* A sensor that fails to a rail jumps there. One that saturates, or a valve that opens fully, has
 * readings right up to it. */
static Rests find_rests(const Profile *profile) {
    const double *x = profile->sorted;
    double low = x[0], high = x[profile->count - 1];
    double above_low = x[sorted_count_up_to(x, profile->count, low)];
    double below_high = x[sorted_count_below(x, profile->count, high) - 1];
    double near = fmax(WIDEST_APPROACH * (high - low), 2 * profile->step);
    return (Rests){.low = above_low - low <= near ? low : 0,
                   .high = high - below_high <= near || high == FULL_SCALE ? high : 0,
                   .idle = low >= 0 ? IDLE_SHARE * profile->median : 0};
}

Texture texture_of(const Block *sample, int column, const Profile *profile) {
    Texture texture = {0};
    if (profile->role != ROLE_SENSOR)
        return texture;
    texture.rests = find_rests(profile);

    const double *x = block_column(sample, column);
    double firsts[MOST_TRIPLES], seconds[MOST_TRIPLES];
    int count = 0, glides = 0;
    for (int i = 2; i < sample->count; i += CEIL_DIV(sample->count, MOST_TRIPLES)) {
        double before = x[i - 1] - x[i - 2], after = x[i] - x[i - 1];
        if (sample->row[i] != sample->row[i - 2] + 2 || !(fabs(before) + fabs(after) > 0))
            continue;
        firsts[count] = (fabs(before) + fabs(after)) / 2;
        seconds[count] = fabs(after - before);
        glides += seconds[count] < GLIDE_RATIO * firsts[count];
        count++;
    }
    if (count < FEWEST_TRIPLES)
        return texture;
    double roughness = select_median(seconds, count);
    texture.is_smooth = glides > SMOOTH_SHARE * count;
    /* Only noise makes a line stand out, and rounding alone bends one by a step. */
    if (roughness > fmax(2.5 * profile->step, select_median(firsts, count) / 2))
        texture.line_tolerance = fmax(1.5 * profile->step, STRAIGHT_SHARE * roughness);
    return texture;
}
