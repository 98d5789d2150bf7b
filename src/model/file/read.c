/* Every index is checked before it is kept, and no matrix is made before the file has shown that it
 * holds one, so memory and time stay in proportion to the text. */
#include "model/file/file.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "model/classic.h"
#include "model/file/words.h"
#include "model/score/router.h"

enum { MOST_COLUMNS = 1 << 20, MOST_SIGNALS = 4096, MOST_MISSING = 1024 };

static const int64_t MOST_ROWS = INT64_C(1) << 53;
/* Far beyond any fitted logarithm or spread of one, and small enough for exp(). */
static const double MOST_LOG = 500, LEAST_POSITIVE = 1e-12;

typedef struct {
    SavedModel *saved;
    Model *model;
    Arena *arena;
    int *coordinates; /* by column, or NONE */
} Loader;

/* Whether all is well so far. A failed allocation counts as a problem, to stop the reading. */
static bool is_sound(const Loader *loader, Node node) {
    return node_expect(node, !loader->arena->failed, "within memory");
}

static double read_real(Node object, const char *key) {
    return node_number(node_member(object, key), -DBL_MAX, DBL_MAX);
}

static const char *read_text(Loader *loader, Node node) {
    const char *text = node_text(node), *copy = arena_string(loader->arena, text);
    return copy ? copy : "";
}

/* The code of a name that is not in the dictionary yet. */
static int add_name(Loader *loader, Node node, Dictionary *names) {
    const char *name = node_text(node);
    int code = 0, size = dictionary_size(names);
    loader->arena->failed |= !dictionary_add(names, name, strlen(name), &code);
    node_expect(node, *name && code == size, "a name of its own");
    return code;
}

static int read_column(const Loader *loader, Node node) {
    const char *name = node_text(node);
    int column = dictionary_find(loader->saved->names, name, strlen(name));
    return node_expect(node, column != NONE, "one of the columns") ? column : 0;
}

static int read_coordinate(const Loader *loader, Node node) {
    int coordinate = loader->coordinates[read_column(loader, node)];
    return node_expect(node, coordinate != NONE, "one of the signals") ? coordinate : 0;
}

static int read_signal(const Loader *loader, Node node) {
    return loader->model->space.axes[read_coordinate(loader, node)].column;
}

static const int *read_list(Loader *loader, Node list, int (*read)(const Loader *, Node), int most,
                            int *count) {
    *count = node_length(list, 0, most);
    int *items = NEW(loader->arena, int, *count);
    bool *seen = NEW(loader->arena, bool, loader->model->width);
    for (int k = 0; k < *count && is_sound(loader, list); k++) {
        items[k] = read(loader, node_item(list, k));
        node_expect(list, !seen[items[k]], "free of repeats");
        seen[items[k]] = true;
    }
    return items;
}

/* Two numbers, of which null is no bound. */
static void read_bounds(Node pair, double *low, double *high) {
    Node first = node_item(pair, 0), second = node_item(pair, 1);
    node_length(pair, 2, 2);
    *low = node_is_null(first) ? -INFINITY : node_number(first, -DBL_MAX, DBL_MAX);
    *high = node_is_null(second) ? INFINITY : node_number(second, *low, DBL_MAX);
}

static Fence read_fence(Node column) {
    Fence fence = {.watched = true, .typical = read_real(column, "typical")};
    Node codes = node_member(column, "codes");
    read_bounds(node_member(column, "fence"), &fence.low, &fence.high);
    read_bounds(node_member(column, "no_codes_within"), &fence.codes.low, &fence.codes.high);
    fence.codes.count = node_length(codes, 0, MOST_CODES);
    node_numbers(codes, fence.codes.values, fence.codes.count);
    return fence;
}

static bool read_columns(Loader *loader, Node list) {
    Model *model = loader->model;
    Schema *schema = &loader->saved->origin.schema;
    model->width = node_length(list, 1, MOST_COLUMNS);
    model->fences = NEW(loader->arena, Fence, model->width);
    loader->coordinates = NEW(loader->arena, int, model->width);
    *schema = (Schema){NEW(loader->arena, Column, model->width), model->width, NONE,
                       .utc_offset = OWN_OFFSET};
    for (int j = 0; j < model->width && is_sound(loader, list); j++) {
        Node item = node_item(list, j), kind = node_member(item, "kind");
        Node unit = node_member(item, "unit");
        add_name(loader, node_member(item, "name"), loader->saved->names);
        schema->columns[j] = (Column){.name = read_text(loader, node_member(item, "name")),
                                      .unit = node_is_null(unit) ? "" : read_text(loader, unit),
                                      .kind = node_choice(kind, KIND_WORDS, COUNT_OF(KIND_WORDS))};
        loader->coordinates[j] = NONE;
        if (!node_is_null(node_member(item, "fence")) &&
            node_expect(kind, schema->columns[j].kind == KIND_NUMBER, "\"number\""))
            model->fences[j] = read_fence(item);
    }
    return is_sound(loader, list);
}

static void read_origin(Loader *loader, Node baseline) {
    Origin *origin = &loader->saved->origin;
    Node time = node_member(baseline, "time"), missing = node_member(baseline, "missing");
    origin->name = read_text(loader, node_member(baseline, "name"));
    origin->rows = node_count(node_member(baseline, "rows"), 1, MOST_ROWS);
    origin->schema.time = node_is_null(time) ? NONE : read_column(loader, time);
    loader->model->summary.fitted_rows =
        node_count(node_member(baseline, "fitted_rows"), 0, origin->rows);
    loader->model->in_order = node_flag(node_member(baseline, "in_order"));
    origin->schema.decimal_comma = node_flag(node_member(baseline, "decimal_comma"));
    origin->missing.count = node_length(missing, 0, MOST_MISSING);
    origin->missing.items = NEW(loader->arena, const char *, origin->missing.count);
    for (int k = 0; k < origin->missing.count && is_sound(loader, missing); k++)
        origin->missing.items[k] = read_text(loader, node_item(missing, k));
}

static bool read_space(Loader *loader, Node list) {
    Model *model = loader->model;
    int dims = node_length(list, 1, MOST_SIGNALS), *columns = NEW(loader->arena, int, dims);
    model->space = (Space){NEW(loader->arena, Axis, dims), dims};
    model->summary.columns = columns;
    model->summary.column_count = dims;
    for (int j = 0; j < dims && is_sound(loader, list); j++) {
        Node item = node_item(list, j), name = node_member(item, "column");
        columns[j] = read_column(loader, name);
        node_expect(name, model->fences[columns[j]].watched, "a column with a fence");
        node_expect(name, j == 0 || columns[j] > columns[j - 1], "in the order of the columns");
        loader->coordinates[columns[j]] = j;
        model->space.axes[j] =
            (Axis){columns[j], read_real(item, "centre"),
                   node_number(node_member(item, "spread"), DBL_TRUE_MIN, DBL_MAX)};
    }
    return is_sound(loader, list);
}

static Relation read_relation(const Loader *loader, Node item) {
    Relation relation = {.column = read_signal(loader, node_member(item, "column")),
                         .term_count =
                             (int)node_count(node_member(item, "term_count"), 0, MOST_SIGNALS),
                         .offset = read_real(item, "offset")};
    int listed = MIN(relation.term_count, MOST_TERMS);
    for (int k = 0; k < listed; k++)
        relation.terms[k] = read_signal(loader, node_item(node_member(item, "terms"), k));
    node_numbers(node_member(item, "weights"), relation.weights, listed);
    return relation;
}

static Mode read_mode(Loader *loader, Node item) {
    Node traits = node_member(item, "traits");
    Mode mode = {.name = read_text(loader, node_member(item, "name")),
                 .rank = (int)node_count(node_member(item, "rank"), 0, loader->model->space.dims),
                 .trait_count = node_length(traits, 0, MOST_TRAITS)};
    for (int k = 0; k < mode.trait_count; k++) {
        Node trait = node_item(traits, k);
        mode.traits[k] = (Trait){read_signal(loader, node_member(trait, "column")),
                                 read_real(trait, "typical"), read_real(trait, "elsewhere")};
    }
    return mode;
}

static void read_summary(Loader *loader, Node root) {
    ModelSummary *summary = &loader->model->summary;
    int dims = loader->model->space.dims;
    summary->method =
        node_choice(node_member(root, "method"), METHOD_WORDS, COUNT_OF(METHOD_WORDS));
    summary->rank = (int)node_count(node_member(root, "rank"), 0, dims);
    summary->drifting = read_list(loader, node_member(root, "drifting"), read_signal, dims,
                                  &summary->drifting_count);
    summary->dropped = read_list(loader, node_member(root, "dropped"), read_column,
                                 loader->model->width, &summary->dropped_count);

    Node list = node_member(root, "relations");
    summary->relation_count = node_length(list, 0, dims);
    Relation *relations = NEW(loader->arena, Relation, summary->relation_count);
    for (int k = 0; k < summary->relation_count && is_sound(loader, list); k++)
        relations[k] = read_relation(loader, node_item(list, k));
    summary->relations = relations;

    list = node_member(root, "modes");
    summary->mode_count = node_length(list, 1, MOST_MODES);
    Mode *modes = NEW(loader->arena, Mode, summary->mode_count);
    for (int k = 0; k < summary->mode_count && is_sound(loader, list); k++)
        modes[k] = read_mode(loader, node_item(list, k));
    summary->modes = modes;
}

static void read_groups(Loader *loader, Node by) {
    Groups *groups = &loader->model->groups;
    *groups = (Groups){.column = NONE, .count = 1};
    if (node_is_null(by))
        return;
    Node values = node_member(by, "values");
    groups->column = read_column(loader, node_member(by, "column"));
    groups->count = node_length(values, 1, MOST_LOCALS);
    Column *column = &loader->saved->origin.schema.columns[groups->column];
    if (column->kind != KIND_CATEGORY) {
        node_numbers(values, groups->values, groups->count);
        return;
    }
    loader->arena->failed |= !(column->categories = dictionary_new());
    for (int k = 0; k < groups->count && is_sound(loader, values); k++)
        groups->values[k] = add_name(loader, node_item(values, k), column->categories);
}

static Bend *read_bends(Loader *loader, Node list) {
    int dims = loader->model->space.dims, count = node_length(list, 0, dims);
    Bend *bends = count > 0 ? NEW(loader->arena, Bend, dims) : NULL;
    for (int k = 0; bends && k < count; k++) {
        Node item = node_item(list, k);
        bends[read_coordinate(loader, node_member(item, "column"))] =
            (Bend){read_real(item, "centre"), read_real(item, "rate")};
    }
    return bends;
}

static void read_gaussian(Loader *loader, Node fit, Gaussian *gaussian) {
    Node rows = node_member(fit, "covariance");
    int dims = loader->model->space.dims;
    node_length(rows, dims, dims);
    for (int j = 0; j < dims; j++)
        node_length(node_item(rows, j), j + 1, j + 1);
    if (!is_sound(loader, fit) || !gaussian_init(gaussian, dims, loader->arena))
        return;
    node_numbers(node_member(fit, "mean"), gaussian->mean, dims);
    for (int j = 0; j < dims; j++)
        node_numbers(node_item(rows, j), gaussian_covariance_row(gaussian, j), j + 1);
    if (!is_sound(loader, fit))
        return;
    if (loader->model->summary.method == METHOD_CLASSIC)
        node_expect(rows, classic_factor(gaussian, KERNELS_FOR(algebra_kernels, isa_detect())),
                    "a correlation matrix");
    else if (node_expect(rows, gaussian_factor(gaussian), "positive definite"))
        gaussian_invert(gaussian);
}

static void read_local(Loader *loader, Node fit, Local *local) {
    const Model *model = loader->model;
    Node calibration = node_member(fit, "calibration");
    local->mode = (int)node_count(node_member(fit, "mode"), 0, model->summary.mode_count - 1);
    local->group = (int)node_count(node_member(fit, "group"), 0, model->groups.count - 1);
    local->calibration =
        (Calibration){node_number(node_member(calibration, "degrees_per_cell"), 0, MOST_LOG),
                      node_number(node_member(calibration, "centre"), -MOST_LOG, MOST_LOG),
                      node_number(node_member(calibration, "excess"), 0, MOST_LOG),
                      node_number(node_member(calibration, "power"), 0, 1)};
    local->bends = read_bends(loader, node_member(fit, "bends"));
    read_gaussian(loader, fit, &local->gaussian);
}

static void read_locals(Loader *loader, Node list) {
    Model *model = loader->model;
    bool classic = model->summary.method == METHOD_CLASSIC;
    bool has_mode[MOST_MODES] = {0}, has_group[MOST_LOCALS] = {0};
    model->local_count = node_length(list, 1, classic ? 1 : MOST_LOCALS);
    for (int k = 0; k < model->local_count && is_sound(loader, list); k++) {
        read_local(loader, node_item(list, k), &model->locals[k]);
        has_mode[model->locals[k].mode] = has_group[model->locals[k].group] = true;
    }
    node_expect(list,
                !memchr(has_mode, false, (size_t)model->summary.mode_count) &&
                    !memchr(has_group, false, (size_t)model->groups.count),
                "one or more for each mode and group");
    int rank = model->locals[0].gaussian.whiten.outputs;
    node_expect(list, !classic || (rank > 0 && model->summary.fitted_rows > rank + 1),
                "of a rank between 0 and the fitted rows");
    model->summary.rank = classic ? rank : model->summary.rank;
}

static void read_habits(Loader *loader, Node history) {
    Model *model = loader->model;
    Habits *habits = &model->habits;
    Node jumps = node_member(history, "jump_weights");
    int dims = model->space.dims;
    node_expect(history, model->summary.method == METHOD_ROBUST, "null for this method");
    habits->drifter_count = node_length(jumps, 0, dims);
    habits->drifters = NEW(loader->arena, Drifter, habits->drifter_count);
    habits->shift_weights = NEW(loader->arena, double, history_stride(dims));
    if (!is_sound(loader, history))
        return;
    node_numbers(node_member(history, "shift_weights"), habits->shift_weights, dims);
    for (int k = 0; k < habits->drifter_count; k++)
        habits->drifters[k] =
            (Drifter){read_coordinate(loader, node_member(node_item(jumps, k), "column")),
                      read_real(node_item(jumps, k), "weight")};
    for (Sign sign = 0; sign < habits_sign_count(habits); sign++) {
        Node gauge = node_member(history, SIGN_WORDS[sign]);
        habits->gauges[sign] =
            (Gauge){node_number(node_member(gauge, "centre"), -MOST_LOG, MOST_LOG),
                    node_number(node_member(gauge, "spread"), LEAST_POSITIVE, MOST_LOG)};
    }
}

static bool read_model(Loader *loader, Node root) {
    Model *model = loader->model;
    if (!read_columns(loader, node_member(root, "columns")) ||
        !read_space(loader, node_member(root, "signals")))
        return false;
    model->for_new_rows = true;
    model->alpha = node_number(node_member(root, "alpha"), DBL_TRUE_MIN, nextafter(1, 0));
    model->followers = read_list(loader, node_member(root, "followers"), read_coordinate,
                                 model->space.dims, &model->follower_count);
    read_origin(loader, node_member(root, "baseline"));
    read_summary(loader, root);
    read_groups(loader, node_member(root, "by"));
    read_locals(loader, node_member(root, "fits"));
    model->has_history = !node_is_null(node_member(root, "history"));
    if (model->has_history)
        read_habits(loader, node_member(root, "history"));
    return is_sound(loader, root) && router_build(model);
}

static bool read_tree(Node root, const char *name, SavedModel *saved, Error *error) {
    const char *problem = root.tree->problem;
    if (*problem)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s is not a model, or is damaged: %s", name, problem);
    if (strcmp(node_text(node_member(root, "type")), MODEL_TYPE) != 0)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s is not a model; `astray fit` makes one", name);
    long long format = node_count(node_member(root, "format"), 1, INT32_MAX);
    if (format > MODEL_FORMAT)
        return FAIL(error, ASTRAY_BAD_INPUT,
                    "%s is in format %lld, and astray %s reads only up to format %d; upgrade "
                    "astray, or fit the model again",
                    name, format, ASTRAY_VERSION, MODEL_FORMAT);
    if (read_model(&(Loader){saved, saved->model, &saved->model->arena, NULL}, root))
        return true;
    return saved->model->arena.failed
               ? FAIL_MEMORY(error)
               : FAIL(error, ASTRAY_BAD_INPUT, "%s is damaged: %s", name, problem);
}

bool model_read(const char *text, size_t size, const char *name, SavedModel *saved, Error *error) {
    *saved = (SavedModel){.model = calloc(1, sizeof(Model)), .names = dictionary_new()};
    if (!saved->model || !saved->names)
        return FAIL_MEMORY(error);
    if (size > MOST_MODEL_BYTES)
        return FAIL(error, ASTRAY_BAD_INPUT, "%s is too large: a model may have up to %d MB", name,
                    MOST_MODEL_BYTES >> 20);
    JsonTree tree;
    bool ok = read_tree(json_parse(&tree, text, size, MOST_MODEL_MEMORY), name, saved, error);
    json_tree_free(&tree);
    return ok;
}

void saved_model_free(SavedModel *saved) {
    const Schema *schema = &saved->origin.schema;
    for (int j = 0; schema->columns && j < schema->width; j++)
        dictionary_free(schema->columns[j].categories);
    dictionary_free(saved->names);
    model_free(saved->model);
}
