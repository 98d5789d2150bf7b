/* What the steps of the default method share, and the steps, in the order in which they run. */
#pragma once

#include "model/fitted.h"
#include "model/learn/fit.h"

typedef struct {
    const Job *job;
    const Training *training;
    Model *model;
    Error *error;
    double *floors; /* by signal */
    bool *follows;  /* by row of the sample: the one before it is its neighbour in time */
    Points sample;
    Fit fit;                  /* to enough of the sample's rows, in order */
    const int *places;        /* each of those points' row of the sample */
    const int *change_places; /* likewise, for the fit to the rows' changes */
    int most_components;
    Arena arena;
} Learner;

static inline const Profile *signal_profile(const Learner *learner, int j) {
    return &learner->training->profiles[learner->model->signals.items[j].column];
}

/* The rows that a Gaussian needs, if it is to have a shape of its own. */
static inline int component_rows_wanted(const Learner *learner) {
    enum { ROWS_PER_COLUMN = 4, SPARE_ROWS = 20 };
    return ROWS_PER_COLUMN * learner->sample.dims + SPARE_ROWS;
}

/* Whether the fit's points are a series, and one long enough to show drift or to run a chart on. */
static inline bool learner_has_series(const Learner *learner) {
    enum { FEWEST_POINTS = 100 };
    return learner->model->in_order && learner->fit.points.count >= FEWEST_POINTS;
}

/* Readies a fit to enough of the points that are `usable`, and lists their places. */
bool learner_begin_fit(Learner *learner, const Points *points, const bool *usable, Fit *fit,
                       const int **places);

/* Sets the model's groups from the column that the user names, or from the category or set-point
 * that best explains where the rows lie. */
bool groups_given(Learner *learner, const char *name);
bool groups_search(Learner *learner);
/* Gives each group a Gaussian. */
bool fit_groups(Learner *learner);

/* A sensor that wandered through a baseline will go on wandering, so it is given room. */
bool allow_for_drift(Learner *learner);

/* From a Gaussian for each group to many, if many fit better. */
bool grow_mixture(Learner *learner);

/* Gives a Gaussian to each state that is over the limit, but recurs. */
bool admit_rare_states(Learner *learner);

bool describe_modes(Learner *learner);

/* Leaves `changes` unused if the row before tells nothing. */
bool learn_changes(Learner *learner, Fit *changes);

/* For a table with no time order. */
bool learn_remoteness(Learner *learner);

/* Sets the limits from rows that were held out of the fits, and learns the chart. */
bool validate_baseline(Learner *learner, Fit *changes);
