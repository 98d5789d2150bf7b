/* The numbers that round to one float fill an interval. With 10^k the largest power of ten within
 * its width, it holds at least one multiple of 10^k and at most one of 10^(k+1). So the shortest
 * decimal is the latter if there is one, and otherwise the nearest of the former (Giulietti 2020,
 * "The Schubfach way to render doubles"). */
#include "input/memory/decimals.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/number.h"

enum {
    RUN = 128,
    TRIAL = 4, /* the cells that show whether a whole run is worth trying as short readings */
    MOST_PLACES = 22,
    /* From the exponent as it is stored to that of the last bit. */
    FLOAT_BIAS = 150,
    HALF_BIAS = 25,
    NOT_FINITE = 255 - FLOAT_BIAS
};

/* Those that a double holds exactly, so that a division by one is rounded only once. */
static const double POWERS[MOST_PLACES + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The -k above, for floats that are 2^exponent apart. 1233 / 4096 is the logarithm of 2. */
static inline int places_for(int exponent) {
    return -(exponent * 1233 >> 12);
}

/* Unlike rint, this becomes vector code for any processor. */
static inline double nearest_whole(double x) {
    return x + 0x1.8p52 - 0x1.8p52;
}

/* In steps of 10^k: the shortest decimal within `reach` of `x`. It has no branch either. */
static inline double shortest_steps(double x, double reach) {
    double coarse = 10 * nearest_whole(x * 0.1), fine = nearest_whole(x);
    return fine + (coarse - fine) * (0.5 - copysign(0.5, fabs(coarse - x) - reach));
}

/* For whole numbers that floats are too sparse to count, and for the ends of their range. */
static double rare_decimal(float cell, int exponent) {
    int zeros = -places_for(exponent);
    for (int k = zeros + 1; zeros >= 0 && zeros < MOST_PLACES && k >= zeros; k--) {
        double decimal = nearest_whole(cell / POWERS[k]) * POWERS[k];
        if ((float)decimal == cell)
            return decimal;
    }
    for (int digits = FLT_DIG; isfinite(cell) && digits <= FLT_DECIMAL_DIG; digits++) {
        double decimal = number_round(cell, digits);
        if ((float)decimal == cell)
            return decimal;
    }
    return cell;
}

/* The float's neighbours are two to this power away. */
static inline int spacing_of(float cell) {
    uint32_t bits = 0;
    memcpy(&bits, &cell, sizeof bits);
    return (int)(bits >> 23 & 255) - FLOAT_BIAS;
}

static inline double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static inline double scale_for(int exponent) {
    return POWERS[CLAMP(places_for(exponent), 0, MOST_PLACES)];
}

static inline bool all_round_back(const float *cells, int count, const double *numbers) {
    int misses = 0;
    for (int i = 0; i < count; i++)
        misses |= ((float)numbers[i] != cells[i]) & !isnan(cells[i]);
    return !misses;
}

/* Most readings have so few places that the coarse step of the largest serves them all. */
static bool convert_short(const float *cells, int count, int widest, double *restrict numbers) {
    double scale = POWERS[CLAMP(places_for(widest) - 1, 0, MOST_PLACES)];
    for (int i = 0; i < count; i++)
        numbers[i] = nearest_whole(cells[i] * scale) / scale;
    return all_round_back(cells, count, numbers);
}

static bool convert_long(const float *cells, int count, double *restrict numbers) {
    double scales[RUN];
    for (int i = 0; i < count; i++)
        scales[i] = scale_for(spacing_of(cells[i]));
    for (int i = 0; i < count; i++) {
        double reach = power_of_two(spacing_of(cells[i]) - 1) * scales[i];
        numbers[i] = shortest_steps(cells[i] * scales[i], reach) / scales[i];
    }
    return all_round_back(cells, count, numbers);
}

static void convert_run(const float *cells, int count, double *restrict numbers) {
    int widest = -FLOAT_BIAS;
    for (int i = 0; i < count; i++)
        widest =
            MAX(widest, spacing_of(cells[i]) == NOT_FINITE ? -FLOAT_BIAS : spacing_of(cells[i]));
    if (widest <= 0 && convert_short(cells, MIN(count, TRIAL), widest, numbers) &&
        convert_short(cells, count, widest, numbers))
        return;
    if (convert_long(cells, count, numbers) && widest <= 0)
        return;
    for (int i = 0; i < count; i++)
        if (spacing_of(cells[i]) > 0 || (float)numbers[i] != cells[i])
            numbers[i] = rare_decimal(cells[i], spacing_of(cells[i]));
}

void decimals_of_floats(const char *cells, ptrdiff_t stride, int count, double *restrict numbers) {
    for (int done = 0; done < count; done += RUN) {
        float run[RUN];
        int length = MIN(count - done, RUN);
        if (stride == sizeof *run)
            memcpy(run, cells + done * stride, (size_t)length * sizeof *run);
        else
            for (int i = 0; i < length; i++)
                memcpy(&run[i], cells + (done + i) * stride, sizeof *run);
        convert_run(run, length, numbers + done);
    }
}

double decimal_of_half(uint16_t bits) {
    int biased = bits >> 10 & 31, exponent = MAX(biased, 1) - HALF_BIAS;
    double spacing = power_of_two(exponent), size = ((biased ? 1024 : 0) + (bits & 1023)) * spacing;
    if (exponent < 0) {
        double scale = scale_for(exponent);
        size = shortest_steps(size * scale, spacing / 2 * scale) / scale;
    }
    return biased == 31 ? NAN : bits >> 15 ? -size : size;
}
