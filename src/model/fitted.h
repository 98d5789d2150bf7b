/* The inside of a model, shared by the files of this folder. */
#pragma once

#include "model/gaussian.h"
#include "model/model.h"
#include "model/space.h"

typedef struct {
    Gaussian gaussian;
    int mode;
} Local;

struct Model {
    ModelSummary summary;
    int width;
    double alpha;
    Space space;
    Local *locals;
    int local_count;
    Arena arena;
};

struct Scorer {
    const Model *model;
    Points points;
    Residual residual;
    double *d2;
    Arena arena;
};

bool classic_fit(const Job *job, const Options *options, const Training *training, Model *model,
                 Error *error);
double score_of(double d2, int cells);
