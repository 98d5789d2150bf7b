/* What was found about whole batches. */
#pragma once

#include "batch/names.h"
#include "batch/reference.h"
#include "explain/rules.h"

/* Unusual batches with the same cause, phase and direction. */
typedef struct {
    Deviation typical; /* that of the batch whose size is the median */
    int64_t batches;
    int64_t worst; /* its place in the table */
    double seriousness;
    Rule rule; /* it has no conditions if none was found */
} BatchFault;

typedef struct {
    BatchTable table;
    BatchReference reference; /* its count is 0 until it is learned */
    BatchVerdict *verdicts;   /* by batch */
    int *fault_of;            /* by batch: a place among the faults, or NONE */
    int64_t *ranking;         /* every batch, the most unusual first */
    int64_t outliers, partial;
    BatchFault *faults; /* the most serious first */
    int fault_count;
    Bitmap starts; /* the rows at which a batch starts */
} BatchFindings;

/* One batch in full. */
typedef struct {
    int64_t index;
    const Deviation *deviations; /* each feature that it has, the largest score first */
    int count;
} BatchDetail;

/* Its value in the batch column, or its number. */
static inline const char *batch_name(const BatchPlan *plan, const Batch *batch, Arena *arena) {
    static const Column NUMBERED = {.kind = KIND_NUMBER};
    return batch_cell_name(plan->column == NONE ? &NUMBERED : &plan->schema->columns[plan->column],
                           batch->key, arena);
}
