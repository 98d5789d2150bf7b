/* What the steps of the robust method share: the sample as points, and fits to parts of it. */
#pragma once

#include "model/cloud/repair.h"
#include "model/fitted.h"
#include "model/learn/cells.h"
#include "model/robust/estimate.h"

/* Some of the sample's rows, in order. */
typedef struct {
    Points points;
    const int *place; /* each point's row of the sample */
} Subset;

typedef struct {
    const Training *training;
    Model *model;
    Estimator estimator;
    Subset all;     /* the rows that have any cell */
    double *steps;  /* by coordinate */
    Range *ranges;  /* by coordinate */
    bool *drifting; /* by coordinate */
    int most_locals;
    Repair repair;
    Points row; /* room for one point */
    Arena arena;
} Learner;

bool subset_choose(const Subset *from, const bool *chosen, Subset *subset, Arena *arena);

/* Fits a local to the subset. Its memory is the model's. */
bool learner_fit(Learner *learner, const Subset *subset, Local *local);

/* Each point's score in the local, as the scorer will give it. */
bool learner_score(Learner *learner, const Subset *subset, const Local *local, double *scores);

/* The fewest rows that earn a local of their own, without standing apart as an island. */
int learner_fewest_rows(const Learner *learner);
