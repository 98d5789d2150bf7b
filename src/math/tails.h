/* Upper tails as natural logarithms, since an ordinary fault underflows a double's p-value. */
#pragma once

double log_normal_tail(double z);
double log_chi_square_tail(double x, double degrees);
double log_beta_tail(double x, double a, double b);
double log_f_tail(double x, double numerator_degrees, double denominator_degrees);
/* At least k successes in n tries of chance p; neither count need be whole. */
double log_binomial_tail(double k, double n, double p);

/* The x whose log_f_tail is `log_p`. */
double f_quantile(double log_p, double numerator_degrees, double denominator_degrees);

/* The z whose log_normal_tail is `log_p`. */
double normal_deviate(double log_p);
