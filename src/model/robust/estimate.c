#include "model/robust/estimate.h"

#include <string.h>

#include "math/sort.h"
#include "model/cloud/meter.h"

enum {
    CHUNK = 512,
    WORTH_THREADS = 4 << 20, /* multiplications */
    WORKERS_SHARE = 8,       /* of the job's memory, as a divisor */
    FEWEST_MEMBERS = 4,
    AMPLE_ROWS = 3 /* for each column; with fewer, correlations are shrunk */
};

/* As in the regularised MCD of Boudt and others, this keeps a wide table's fit invertible. */
static const double MOST_SHRINKAGE = 0.1;
/* Of each variance: keeps an exact relation invertible whatever the columns' sizes. */
static const double RELATIVE_FLOOR = 1e-11;

struct EstimatorWorker {
    Points chunk;
    Meter meter;
    int chosen[CHUNK];
    double *sums, *products;
};

typedef struct {
    Estimator *estimator;
    Fit *fit;
    double *sums, *products; /* of all the members */
    Points *completed, *errors;
} Step;

bool estimator_init(Estimator *estimator, const Job *job, int dims, Arena *arena, Error *error) {
    size_t worker_bytes = (size_t)(dims + 1) * (size_t)(dims + CHUNK) * sizeof(double);
    *estimator =
        (Estimator){.job = *job, .kernels = KERNELS_FOR(algebra_kernels, job->isa), .error = error};
    int threads = (int)CLAMP(job->memory / WORKERS_SHARE / worker_bytes, 1, (size_t)job->threads);
    estimator->job.threads = threads;
    estimator->workers = NEW(arena, struct EstimatorWorker, threads);
    for (int i = 0; i < threads && !arena->failed; i++) {
        struct EstimatorWorker *worker = &estimator->workers[i];
        points_init(&worker->chunk, dims, CHUNK, arena);
        meter_init(&worker->meter, dims, CHUNK, job->isa, arena);
        worker->sums = NEW(arena, double, dims);
        worker->products = NEW(arena, double, (size_t)dims *dims);
    }
    return !arena->failed || FAIL_MEMORY(error);
}

bool fit_init(Fit *fit, Points points, const double *origin, Local *local, Arena *arena) {
    *fit = (Fit){.points = points,
                 .origin = origin,
                 .local = local,
                 .member = NEW(arena, bool, points.count),
                 .d2 = NEW(arena, double, ROUND_UP(points.count, TILE_POINTS)),
                 .remoteness = NEW(arena, double, points.count),
                 .scratch = NEW(arena, double, 2 * ROUND_UP(points.count, TILE_POINTS))};
    for (int i = 0; i < points.count; i++)
        fit->incomplete |= points.absent[i] > 0;
    return !arena->failed;
}

void fit_keep(Fit *fit, const double *remoteness, double share) {
    int count = fit->points.count;
    int kept = MIN(MAX((int)ceil(share * count), FEWEST_MEMBERS), count);
    memcpy(fit->scratch, remoteness, (size_t)count * sizeof(double));
    double edge = select_rank(fit->scratch, count, kept - 1);
    for (int i = 0; i < count; i++)
        fit->member[i] = remoteness[i] <= edge;
}

static bool run_chunks(Step *step, TaskFunction work, TaskFunction commit) {
    const Points *points = &step->fit->points;
    Job job = step->estimator->job;
    if ((double)points->count * points->dims * points->dims < WORTH_THREADS)
        job.threads = 1;
    Tasks tasks = {"Fitting", CEIL_DIV(points->count, CHUNK), step, work, commit};
    return job_run(&job, &tasks, step->estimator->error);
}

static bool sum_chunk(void *context, int index, int64_t task, Error *error) {
    (void)error;
    const Step *step = context;
    const Fit *fit = step->fit;
    struct EstimatorWorker *worker = &step->estimator->workers[index];
    Points *chunk = &worker->chunk;
    int count = 0;
    for (int i = (int)task * CHUNK; i < MIN((task + 1) * CHUNK, fit->points.count); i++) {
        worker->chosen[count] = i;
        count += fit->member[i];
    }
    points_gather(chunk, &fit->points, worker->chosen, count);
    meter_fill(&worker->meter, &fit->local->gaussian, chunk, worker->products);
    for (int j = 0; j < chunk->dims; j++)
        worker->sums[j] =
            step->estimator->kernels->shift(points_column(chunk, j), count, fit->origin[j]);
    step->estimator->kernels->scatter(chunk->z, chunk->stride, count, chunk->dims,
                                      worker->products);
    return true;
}

static bool add_chunk(void *context, int index, int64_t task, Error *error) {
    (void)task, (void)error;
    const Step *step = context;
    struct EstimatorWorker *worker = &step->estimator->workers[index];
    for (size_t dims = (size_t)step->fit->points.dims, j = 0; j < dims; j++) {
        step->sums[j] += worker->sums[j];
        for (size_t k = j * dims; k <= j * dims + j; k++) {
            step->products[k] += worker->products[k];
            worker->products[k] = 0;
        }
    }
    return true;
}

static double shrinkage_for(int rows, int dims) {
    double shortfall = CLAMP((AMPLE_ROWS - (double)rows / MAX(dims, 1)) / (AMPLE_ROWS - 1), 0, 1);
    return MOST_SHRINKAGE * shortfall * shortfall;
}

/* Turns the sums, which are in the covariance's place, into the cloud. */
static void conclude(Fit *fit, const double *sums) {
    Local *local = fit->local;
    Gaussian *gaussian = &local->gaussian;
    local->fitted_rows = 0;
    for (int i = 0; i < fit->points.count; i++)
        local->fitted_rows += fit->member[i];
    double n = local->fitted_rows, spare = fmax(n - 1, 1);
    double trust = 1 - shrinkage_for(local->fitted_rows, gaussian->dims);
    local->leverage = trust * n / (spare * spare);
    for (int j = 0; j < gaussian->dims; j++) {
        double *row = gaussian_covariance_row(gaussian, j), shift = sums[j] / n;
        double variance = (row[j] * (1 + RELATIVE_FLOOR) - shift * sums[j]) / spare;
        for (int k = 0; k < j; k++)
            row[k] = (row[k] - shift * sums[k]) * (trust / spare);
        row[j] = variance + local->floors[j];
        gaussian->mean[j] = fit->origin[j] + shift;
    }
}

bool fit_update(Estimator *estimator, Fit *fit) {
    Gaussian *gaussian = &fit->local->gaussian;
    size_t dims = (size_t)gaussian->dims;
    Arena arena = {0};
    Step step = {estimator, fit, .sums = NEW(&arena, double, dims), gaussian->covariance};
    memset(gaussian->covariance, 0, dims * dims * sizeof(double));
    bool ok = step.sums ? run_chunks(&step, sum_chunk, add_chunk) : FAIL_MEMORY(estimator->error);
    if (ok)
        conclude(fit, step.sums);
    arena_free(&arena);
    return ok && fit_measure(estimator, fit);
}

static bool measure_chunk(void *context, int index, int64_t task, Error *error) {
    (void)error;
    const Step *step = context;
    Fit *fit = step->fit;
    const Local *local = fit->local;
    int first = (int)task * CHUNK;
    Points part = points_part(&fit->points, first, CHUNK);
    meter_distances(&step->estimator->workers[index].meter, &local->gaussian, &part,
                    fit->d2 + first);
    for (int i = first; i < first + part.count; i++) {
        if (fit->member[i])
            fit->d2[i] = leave_out(fit->d2[i], local->fitted_rows, local->leverage);
        fit->remoteness[i] = fit->d2[i] / fit_cells(fit, i);
    }
    return true;
}

bool fit_measure(Estimator *estimator, Fit *fit) {
    if (!gaussian_factor(&fit->local->gaussian))
        return FAIL(estimator->error, ASTRAY_BAD_INPUT,
                    "the columns' sizes are too far apart to fit; --ignore the most extreme");
    if (fit->incomplete)
        gaussian_invert(&fit->local->gaussian);
    return run_chunks(&(Step){.estimator = estimator, .fit = fit}, measure_chunk, NULL);
}

static bool errors_of_chunk(void *context, int index, int64_t task, Error *error) {
    (void)error;
    const Step *step = context;
    const Gaussian *gaussian = &step->fit->local->gaussian;
    Meter *meter = &step->estimator->workers[index].meter;
    int first = (int)task * CHUNK;
    Points part = points_part(&step->fit->points, first, CHUNK);
    Points completed = points_part(step->completed, first, CHUNK);
    points_assign(&completed, &part);
    Points errors = points_part(step->errors, first, CHUNK);
    meter_errors(meter, gaussian, &(ErrorMap){.pull = gaussian->pull}, &completed, &errors,
                 step->fit->scratch + first);
    return true;
}

bool fit_errors(Estimator *estimator, Fit *fit, Points *completed, Points *errors) {
    gaussian_invert(&fit->local->gaussian);
    completed->count = errors->count = fit->points.count;
    Step step = {estimator, fit, .completed = completed, .errors = errors};
    return run_chunks(&step, errors_of_chunk, NULL);
}
