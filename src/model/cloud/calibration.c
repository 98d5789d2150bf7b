#include "model/cloud/calibration.h"

#include <float.h>
#include <math.h>

#include "math/sort.h"
#include "math/spread.h"

/* A row at the very centre still needs a logarithm. */
static const double LEAST_D2 = 1e-9;
/* Rounding is the finest difference that counts, so identical rows cannot shrink the scale. */
static const double LEAST_CENTRE = -0.7;
/* A spread this far from the chi-square's is no longer taken for normal; t5 noise is 25% off. */
static const double NORMAL_WITHIN = 0.12;
/* Two standard errors of a MAD, times the root of the count. */
static const double MAD_DOUBT = 2.3;

/* A smaller power is as good as the logarithm, and loses digits. */
static const double LEAST_POWER = 0.02;

enum { MOST_ROUNDS = 10 };

/* The variance of the cube root of a chi-square over its degrees. */
static double cube_root_variance(double degrees) {
    return 2 / (9 * fmax(degrees, 1));
}

/* The robust spread of a chi-square's logarithm. */
static double chance_spread(double degrees) {
    double v = cube_root_variance(degrees);
    return 3 * sqrt(v) / (1 - v);
}

static double chi_square_median(double degrees) {
    double root = 1 - cube_root_variance(degrees);
    return fmax(degrees, 1) * root * root * root;
}

static double spread_at(const Calibration *calibration, double degrees) {
    double chance = chance_spread(degrees);
    /* With few degrees a log chi-square leans left, and its upper side is the narrower. */
    double lean = (1 - 3 * calibration->power) * cube_root_variance(degrees);
    return sqrt(chance * chance + calibration->excess * calibration->excess) * (1 - lean);
}

double calibration_log_ratio(const Calibration *calibration, double d2, int cells) {
    return log(fmax(d2, LEAST_D2) / chi_square_median(cells * calibration->degrees_per_cell));
}

Scale calibration_scale(const Calibration *calibration, int cells) {
    double degrees = cells * calibration->degrees_per_cell;
    return (Scale){cells, exp(-calibration->centre) / chi_square_median(degrees),
                   calibration->power, cells > 0 ? 1 / spread_at(calibration, degrees) : 0};
}

/* In single precision, which is all that a score keeps and half the time. */
float scale_score(const Scale *scale, double d2) {
    float ratio = (float)CLAMP(d2 * scale->per_usual, LEAST_D2, FLT_MAX),
          power = (float)scale->power;
    return (power > 0 ? (powf(ratio, power) - 1) / power : logf(ratio)) * (float)scale->per_spread +
           0.0F;
}

double calibration_score(const Calibration *calibration, double d2, int cells) {
    Scale scale = calibration_scale(calibration, cells);
    return scale_score(&scale, d2);
}

double calibration_distance(const Calibration *calibration, double score, int cells) {
    double power = calibration->power, degrees = cells * calibration->degrees_per_cell;
    double t = score * spread_at(calibration, degrees);
    if (power > 0)
        t = log1p(fmax(power * t, -1)) / power;
    return chi_square_median(degrees) * exp(calibration->centre + t);
}

/* Paulson's approximation to the F distribution. */
double calibration_ideal_score(const Calibration *calibration, double d2, int cells,
                               double spare_rows) {
    double a = cube_root_variance(cells * calibration->degrees_per_cell);
    double b = cube_root_variance(spare_rows);
    double ratio = exp((calibration_log_ratio(calibration, d2, cells) - calibration->centre) / 3);
    double root = ratio * (1 - a) / (1 - b);
    return ((1 - b) * root - (1 - a)) / sqrt(b * root * root + a);
}

typedef struct {
    double median, spread;
    int count;
} Bulk;

/* Grows from the core for as long as there are rows within the limit, so a long tail becomes part
 * of the bulk while a detached group does not. */
static Bulk find_bulk(const double *sorted, int count, int core, double chance) {
    Bulk bulk = {0};
    int next = core;
    for (int round = 0; round < MOST_ROUNDS && next > bulk.count; round++) {
        bulk.count = next;
        bulk.median = sorted_quantile(sorted, bulk.count, 0.5);
        bulk.spread = sorted_spread(sorted, bulk.count, bulk.median);
        double reach = LEAST_LIMIT * fmax(bulk.spread, chance); /* ties can leave no spread */
        while (next < count && sorted[next] <= fmax(bulk.median, LEAST_CENTRE) + reach)
            next++;
    }
    return bulk;
}

double calibration_measure(Calibration *calibration, const Evidence *evidence, double core) {
    double chance = chance_spread(evidence->mean_cells * calibration->degrees_per_cell);
    sort_doubles(evidence->log_ratios, evidence->count, evidence->scratch);
    Bulk bulk =
        find_bulk(evidence->log_ratios, evidence->count, (int)ceil(core * evidence->count), chance);

    double measured = sqrt(fmax(bulk.spread * bulk.spread - chance * chance, 0));
    double doubt = fabs(bulk.spread / chance - 1) + MAD_DOUBT / sqrt(bulk.count);
    calibration->centre = fmax(bulk.median, LEAST_CENTRE);
    calibration->excess = fmax(measured, chance_spread(evidence->spare_rows));
    double power = CHI_SQUARE.power * (1 - doubt / NORMAL_WITHIN);
    calibration->power = power > LEAST_POWER ? power : 0;
    return (double)bulk.count / evidence->count;
}
