/* From a squared distance to a score that means the same in every model.
 *
 * Textbook limits assume independent normal rows, and real logs are neither. So the centre and
 * spread of log d2 are measured on the data, as an empirical null (Efron 2004), and a score counts
 * those spreads. Only where the data prove normal does it take on the chi-square's shorter tail. */
#pragma once

#include "base/common.h"

/* Rows with a lower score make up the bulk, and are never outliers by themselves. */
static const double LEAST_LIMIT = 4;

typedef struct {
    double degrees_per_cell; /* below 1 where some directions hold only rounding */
    double centre;           /* the median of log d2, less that of the chi-square */
    double excess;           /* its spread beyond the chi-square's */
    double power;            /* Box and Cox's: 1/3 for normal data, down to 0 for any other */
} Calibration;

/* For distances that are chi-square, by Wilson and Hilferty's cube root. */
static const Calibration CHI_SQUARE = {.degrees_per_cell = 1, .power = 1.0 / 3};

/* A calibration worked out for one count of cells, since most rows have the same. */
typedef struct {
    int cells;
    double per_usual, power, per_spread;
} Scale;

Scale calibration_scale(const Calibration *calibration, int cells);
float scale_score(const Scale *scale, double d2);

double calibration_score(const Calibration *calibration, double d2, int cells);
double calibration_distance(const Calibration *calibration, double score, int cells);

/* The log of d2 over the chi-square's median. */
double calibration_log_ratio(const Calibration *calibration, double d2, int cells);

typedef struct {
    double *log_ratios; /* of the rows at hand; reordered */
    double *scratch;    /* as long */
    int count;
    double mean_cells;
    double spare_rows;
} Evidence;

/* Measures all but `degrees_per_cell` on the bulk, which is at least the nearest `core` share.
 * Returns the bulk's share. */
double calibration_measure(Calibration *calibration, const Evidence *evidence, double core);

/* The score if the data were normal, and only the fit's own error widened the chi-square. */
double calibration_ideal_score(const Calibration *calibration, double d2, int cells,
                               double spare_rows);
