/* A batch in a fixed number of features: for each phase and for the whole, how long it lasted, and
 * each sensor's level and roughness. NaN stands for a feature that could not be measured. */
#pragma once

#include "batch/plan.h"

typedef enum { FEATURE_LEVEL, FEATURE_DURATION, FEATURE_ROUGHNESS } FeatureKind;

typedef struct {
    FeatureKind kind;
    int phase;  /* the plan's count of phases for the whole batch */
    int sensor; /* its place in the plan; NONE for a duration */
} Feature;

/* Levels and durations come first, phase by phase. They are the features that move together. */
static inline int linked_feature_count(const BatchPlan *plan) {
    return (plan->phases + 1) * (plan->sensor_count + 1);
}

static inline int feature_count(const BatchPlan *plan) {
    return linked_feature_count(plan) + (plan->phases + 1) * plan->sensor_count;
}

/* A summary is the features, and then the plan's labels as they were midway. */
static inline int summary_size(const BatchPlan *plan) {
    return feature_count(plan) + plan->label_count;
}

int feature_index(const BatchPlan *plan, Feature feature);
Feature feature_at(const BatchPlan *plan, int index);

/* A feature in its sensor's units: roughness is kept as a logarithm. */
double feature_in_units(const BatchPlan *plan, Feature feature, double value);

/* A row as batches are made from it: these cells, then the sensors, and then the labels. */
enum { RECORD_ROW, RECORD_TIME, RECORD_KEY, RECORD_PHASE, RECORD_SENSORS };

static inline int record_size(const BatchPlan *plan) {
    return RECORD_SENSORS + plan->sensor_count + plan->label_count;
}

/* The rows of one batch. */
typedef struct {
    const double *records;
    int count;
    double duration;
} BatchRows;

/* `weights` is room for feature_count(plan) numbers. */
void batch_summarise(const BatchPlan *plan, BatchRows rows, double *summary, double *weights);
