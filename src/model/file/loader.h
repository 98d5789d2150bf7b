/* What the readers of the model file's formats share. Every index is checked before it is kept, and
 * no matrix is made before the file has shown that it holds one, so memory and time stay in
 * proportion to the text. */
#pragma once

#include "base/json.h"
#include "model/file/file.h"
#include "model/fitted.h"

/* Far beyond any fitted logarithm or spread of one, and small enough for exp(). */
static const double MOST_LOG = 80, LEAST_POSITIVE = 1e-12;

typedef struct {
    SavedModel *saved;
    Model *model;
    Arena *arena;
    int *signals; /* by column, or NONE */
    int *order;   /* by signal: its place in the file */
} Loader;

/* Whether all is well so far. A failed allocation counts as a problem, to stop the reading. */
static inline bool is_sound(const Loader *loader, Node node) {
    return node_expect(node, !loader->arena->failed, "within memory");
}

double read_real(Node object, const char *key);
/* The signal that a column's name stands for. */
int read_signal(const Loader *loader, Node name);
Calibration read_calibration(Node calibration);
/* One for each of `count` signals, in the file's order. */
void read_weights(Loader *loader, Node list, const int *order, int count, float *weights);

/* Reads each fit's mode, group, mean and covariance, and leaves the mixture to be prepared. `order`
 * is NULL for the file's own. */
void read_components(Loader *loader, Node fits, const int *order, Mixture *mixture);

/* Reads the mixtures, their limits and the chart. */
void read_tests(Loader *loader, Node root);

/* Reads the fits and history of format 1, and turns them into today's model. */
void migrate_format_1(Loader *loader, Node root);
