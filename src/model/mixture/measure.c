#include "model/mixture/measure.h"

typedef struct {
    Measurer *measurer;
    const Mixture *mixture;
    const Points *points;
    const Measures *out;
} Task;

bool measurer_init(Measurer *measurer, int dims, int capacity, Isa isa, Arena *arena) {
    int room = ROUND_UP(capacity, TILE_POINTS);
    *measurer = (Measurer){.kernels = KERNELS_FOR(mixture_kernels, isa),
                           .work = NEW(arena, float, 2 * TILE_POINTS * (dims + TILE_OUTPUTS)),
                           .d2 = NEW(arena, float, room),
                           .least_cost = NEW(arena, float, room),
                           .groups = NEW(arena, int32_t, room),
                           .routes = NEW(arena, int32_t, room),
                           .chosen = NEW(arena, int, room),
                           .doubted = NEW(arena, int, room)};
    points_init(&measurer->gathered, dims, capacity, arena);
    points_init(&measurer->doubtful, dims, capacity, arena);
    size_t cells = (size_t)dims * measurer->gathered.stride;
    measurer->cells = (CellErrors){.worst = NEW(arena, float, room),
                                   .cell = NEW(arena, int32_t, room),
                                   .stride = measurer->gathered.stride,
                                   .errors = NEW(arena, float, cells),
                                   .squares = NEW(arena, float, cells)};
    return imputer_init(&measurer->imputer, dims, capacity, isa, arena);
}

static PointBatch batch_of(const Measurer *measurer, const Points *points) {
    return (PointBatch){points->z,    points->absent, points->stride,
                        points->dims, points->count,  measurer->work};
}

/* The points as the component sees them, with their missing cells at their expected values. Those
 * that are not the measurer's own are copied first. */
static PointBatch complete(Measurer *measurer, const Component *component, const Points *points) {
    if (!component->transforms && points_are_complete(points))
        return batch_of(measurer, points);
    if (points != &measurer->gathered)
        points_assign(&measurer->gathered, points);
    log_transform_points(component->transforms, &measurer->gathered);
    impute(&measurer->imputer, &component->gaussian, &measurer->gathered, NULL);
    return batch_of(measurer, &measurer->gathered);
}

static void deliver_cells(const Task *task, int count) {
    const CellErrors *cells = &task->measurer->cells;
    const Measures *out = task->out;
    const int *chosen = task->measurer->chosen;
    size_t dims = (size_t)task->points->dims;
    for (size_t j = 0; out->squares && j < dims; j++)
        for (int n = 0; n < count; n++)
            out->squares[j * out->column_stride + chosen[n]] =
                cells->squares[j * cells->stride + n];
    for (int n = 0; out->errors && n < count; n++)
        for (size_t j = 0; j < dims; j++)
            out->errors[chosen[n] * out->row_stride + j] = cells->errors[j * cells->stride + n];
}

/* Measures the first `count` chosen points in component k. */
static void measure_chosen(const Task *task, int k, int count) {
    Measurer *measurer = task->measurer;
    const Component *component = &task->mixture->components[k];
    const Points *points = task->points;
    if (count < points->count) {
        points_gather(&measurer->gathered, points, measurer->chosen, count);
        points = &measurer->gathered;
    }
    CellErrors cells = measurer->cells;
    cells.degrees = (float)task->mixture->degrees;
    cells.weights = task->mixture->weights;
    cells.squares = task->out->squares ? cells.squares : NULL;
    PointBatch batch = complete(measurer, component, points);
    measurer->kernels->measure(&component->whitening, &batch, &cells, measurer->d2);
    for (int n = 0; n < count; n++) {
        int j = cells.cell[n];
        float offset = cells.errors[j * cells.stride + n] * (float)component->error_scales[j];
        task->out->measures[measurer->chosen[n]] =
            (Measure){measurer->d2[n], cells.worst[n], offset, j, k};
    }
    deliver_cells(task, count);
}

/* Measures each point in the component that it is routed to, unless that is NONE. */
static void measure_routed(const Task *task) {
    Measurer *measurer = task->measurer;
    uint64_t used = 0;
    for (int i = 0; i < task->points->count; i++)
        used |= measurer->routes[i] == NONE ? 0 : UINT64_C(1) << measurer->routes[i];
    for (; used; used &= used - 1) {
        int k = __builtin_ctzll(used), count = 0;
        for (int i = 0; i < task->points->count; i++) {
            measurer->chosen[count] = i;
            count += measurer->routes[i] == k;
        }
        measure_chosen(task, k, count);
    }
}

static int list_doubtful(const Task *task) {
    const Mixture *mixture = task->mixture;
    double score = mixture->doubtful_score, most_d2[MOST_COMPONENTS];
    double most_worst =
        mixture->cell.spread > 0 ? calibration_statistic(mixture->cell, score) : INFINITY;
    for (int k = 0; k < mixture->count; k++)
        most_d2[k] = calibration_statistic(mixture->components[k].distance, score) / mixture->dims;
    int count = 0;
    for (int i = 0; i < task->points->count; i++) {
        const Measure *measure = &task->out->measures[i];
        double cells = mixture->dims - task->points->absent[i];
        task->measurer->doubted[count] = i;
        count += measure->d2 > most_d2[measure->component] * cells || measure->worst > most_worst;
    }
    return count;
}

/* Routes each doubtful point to its likeliest component, and any that is there already to NONE. The
 * cost is mixture_cost's exponential, which ranks alike and needs no logarithm for each point. */
static void reroute(const Task *task, int count) {
    Measurer *measurer = task->measurer;
    const Mixture *mixture = task->mixture;
    points_gather(&measurer->doubtful, task->points, measurer->doubted, count);
    for (int i = 0; i < task->points->count; i++) {
        measurer->routes[i] = NONE;
        measurer->least_cost[i] = INFINITY;
    }
    for (int k = 0; k < mixture->count; k++) {
        const Component *component = &mixture->components[k];
        float factor = (float)exp(component->penalty / (mixture->degrees + mixture->dims));
        PointBatch batch = complete(measurer, component, &measurer->doubtful);
        measurer->kernels->measure(&component->whitening, &batch, NULL, measurer->d2);
        for (int n = 0; n < count; n++) {
            int i = measurer->doubted[n];
            float cost = ((float)mixture->degrees + measurer->d2[n]) * factor;
            if (cost < measurer->least_cost[i] &&
                component_admits(component, measurer->groups[i])) {
                measurer->least_cost[i] = cost;
                measurer->routes[i] = k == task->out->measures[i].component ? NONE : k;
            }
        }
    }
}

void mixture_measure(Measurer *measurer, const Mixture *mixture, const Points *points,
                     const int *groups, const Measures *out) {
    Task task = {measurer, mixture, points, out};
    for (int i = 0; i < points->count; i++) {
        measurer->groups[i] = groups ? mixture_group(mixture, groups[i]) : NONE;
        measurer->routes[i] = 0;
    }
    PointBatch batch = batch_of(measurer, points);
    if (mixture->count > 1)
        measurer->kernels->route(&mixture->router, &batch, measurer->groups, measurer->routes);
    measure_routed(&task);
    int doubtful = mixture->count > 1 ? list_doubtful(&task) : 0;
    if (doubtful > 0) {
        reroute(&task, doubtful);
        measure_routed(&task);
    }
}

const float *mixture_distances(Measurer *measurer, const Mixture *mixture, const Points *points) {
    PointBatch batch = complete(measurer, mixture->components, points);
    measurer->kernels->measure(&mixture->components[0].whitening, &batch, NULL, measurer->d2);
    return measurer->d2;
}

float measure_leave_out(const Mixture *mixture, Measure *measure) {
    const Component *component = &mixture->components[measure->component];
    double n = fmax(component->rows, 2), outside = n / (n - 1);
    float growth = (float)(outside / fmax(1 - component->leverage * measure->d2, 1e-6));
    measure->d2 = fminf(measure->d2 * growth, FLT_MAX);
    measure->worst *= growth;
    return growth;
}

float measure_distance_score(const Mixture *mixture, const Measure *measure, int missing) {
    const Component *component = &mixture->components[measure->component];
    return calibration_score(component->distance,
                             (float)component_full_distance(component, measure->d2, missing));
}
