/* The Mahalanobis recipe as Moloy De applied it to moulding machines: the mean and covariance of
 * all complete rows, reduced to full rank. It costs one pass, at rows x columns^2. */
#pragma once

#include "model/fitted.h"
#include "model/gaussian/impute.h"

/* Whether the pass takes in a column: only its end shows which are constant. */
bool classic_surveys(const Training *training, int column);

bool classic_fit(const Job *job, const Options *options, const Training *training, Model *model,
                 Error *error);

/* Derives the rest of the model from its correlations. False if that fails. */
bool classic_factor(Model *model, const AlgebraKernels *kernels);

/* Exact for one of the n fitted rows: n d2 / (n - 1)^2 is Beta(r / 2, (n - r - 1) / 2).
 * For a new row, d2 n (n - r) / (r (n^2 - 1)) is F(r, n - r). */
double classic_log_p(const Model *model, double d2, int cells);

/* The d2 whose p-value is `alpha`, for at least one cell. */
double classic_limit(const Model *model, int cells, double alpha);

/* A score is a chi-square's normal deviate, by Wilson and Hilferty's cube root; and back. */
double classic_deviate(double d2, int cells);
double classic_distance(double deviate, int cells);

/* Leaves a score as it is if its row has no cell. `scratch` has room for whole tiles. */
void classic_score(const Model *model, Imputer *imputer, const Points *points, double *scratch,
                   RowScore *scores);
