#include "math/tails.h"

#include <float.h>
#include <math.h>

#include "base/common.h"
#include "system/libc.h"

enum { MOST_TERMS = 20000 };

static const double LOG_ROOT_TWO_PI = 0.91893853320467274178;

/* What Stirling's formula leaves out of log_gamma(x), for x of 100 or more. */
static double stirling_remainder(double x) {
    return (1.0 / 12 - (1.0 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
}

static double log_beta(double a, double b) {
    double small = fmin(a, b), large = fmax(a, b);
    if (large < 100)
        return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    /* With millions of rows, the two large log-gammas would cancel away most of their digits. */
    return log_gamma(small) - (large - 0.5) * log1p(small / large) - small * log(a + b) + small +
           stirling_remainder(large) - stirling_remainder(a + b);
}

static double log_one_minus_exp(double x) {
    return x > -LN_2 ? log(-expm1(x)) : log1p(-exp(x));
}

/* b0 + a1 / (b1 + a2 / (b2 + ...)), evaluated from the front by Lentz's method. */
typedef struct {
    double value, c, d;
} Fraction;

static double off_zero(double x) {
    return fabs(x) < 1e-300 ? 1e-300 : x;
}

/* Takes in the next a and b; returns the relative change. */
static double fraction_extend(Fraction *f, double a, double b) {
    f->d = 1 / off_zero(b + a * f->d);
    f->c = off_zero(b + a / f->c);
    f->value *= f->c * f->d;
    return fabs(f->c * f->d - 1);
}

/* log P(X <= x) for x left of the mean, where y = 1 - x (Abramowitz and Stegun 26.5.8). */
static double log_beta_head(double x, double y, double a, double b) {
    Fraction f = {1, 1, 0};
    for (int term = 0; term < MOST_TERMS; term++) {
        double m = term, k = a + 2 * m;
        double change = fraction_extend(&f, -(a + m) * (a + b + m) * x / (k * (k + 1)), 1);
        change += fraction_extend(&f, (m + 1) * (b - m - 1) * x / ((k + 1) * (k + 2)), 1);
        if (change < 4 * DBL_EPSILON)
            break;
    }
    double log_x = x < y ? log(x) : log1p(-y), log_y = x < y ? log1p(-x) : log(y);
    return a * log_x + b * log_y - log_beta(a, b) - log(a * f.value);
}

static double log_beta_tail_of(double x, double y, double a, double b) {
    if (x <= 0)
        return 0;
    if (y <= 0)
        return -INFINITY;
    if (x > (a + 1) / (a + b + 2))
        return log_beta_head(y, x, b, a);
    return log_one_minus_exp(log_beta_head(x, y, a, b));
}

double log_beta_tail(double x, double a, double b) {
    return log_beta_tail_of(x, 1 - x, a, b);
}

double log_f_tail(double x, double numerator_degrees, double denominator_degrees) {
    double odds = x * numerator_degrees / denominator_degrees;
    return log_beta_tail_of(odds / (1 + odds), 1 / (1 + odds), numerator_degrees / 2,
                            denominator_degrees / 2);
}

double log_binomial_tail(double k, double n, double p) {
    return k > 0 ? log_beta_tail_of(1 - p, p, n - k + 1, k) : 0;
}

/* The series and the fraction are Abramowitz and Stegun's 6.5.29 and 6.5.31. */
double log_chi_square_tail(double x, double degrees) {
    double a = degrees / 2, t = x / 2;
    if (t <= 0)
        return 0;
    double log_front = a * log(t) - t - log_gamma(a);
    if (t < a + 1) {
        double term = 1 / a, sum = term;
        for (int n = 1; n < MOST_TERMS && term > sum * DBL_EPSILON; n++) {
            term *= t / (a + n);
            sum += term;
        }
        return log_one_minus_exp(log_front + log(sum));
    }
    Fraction f = {t + 1 - a, t + 1 - a, 0};
    for (int n = 1; n < MOST_TERMS; n++)
        if (fraction_extend(&f, n * (a - n), t + 1 - a + 2 * n) < 2 * DBL_EPSILON)
            break;
    return log_front - log(f.value);
}

double log_normal_tail(double z) {
    if (z < 0)
        return log1p(-erfc(-z * ROOT_HALF) / 2);
    return z < 30 ? log(erfc(z * ROOT_HALF) / 2) : log_chi_square_tail(z * z, 1) - LN_2;
}

double normal_deviate(double log_p) {
    double sign = log_p > -LN_2 ? -1 : 1;
    double target = sign > 0 ? log_p : log_one_minus_exp(log_p);
    /* The log tail is concave, so Newton's method closes in from this overestimate. */
    double z = sqrt(-2 * target);
    for (int step = 0; step < 8 && z < 1e6; step++) {
        double log_tail = log_normal_tail(z);
        z += (log_tail - target) * exp(log_tail + z * z / 2 + LOG_ROOT_TWO_PI);
    }
    return sign * z;
}

double f_quantile(double log_p, double numerator_degrees, double denominator_degrees) {
    double low = -40, high = 40; /* its logarithm */
    while (high - low > 1e-13) {
        double middle = (low + high) / 2;
        if (log_f_tail(exp(middle), numerator_degrees, denominator_degrees) > log_p)
            low = middle;
        else
            high = middle;
    }
    return exp(high);
}
