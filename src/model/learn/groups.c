#include "model/learn/groups.h"

#include "model/cloud/meter.h"

enum {
    MOST_FOUND_GROUPS = 16, /* more are batches or dates, which would excuse every event */
    MOST_LEVELS = 256,
    FEWEST_GIVEN_ROWS = 10,
    FEWEST_RETURNS = 2,
    SHORTEST_STAY = 8 /* rows, on average; a column that changes faster is a coarse sensor */

};

static const double LEAST_COVER = 0.75;
/* An effect of 1 is a direction that the column explains entirely. */
static const double LEAST_EFFECT = 0.6;

/* The column's values that have enough rows, in the order in which they first appear. Returns the
 * rows that those cover, or 0 if there are more than `most`. */
static int list_groups(const Block *sample, int column, int fewest, int most, Groups *groups) {
    double values[MOST_LEVELS];
    int sizes[MOST_LEVELS] = {0}, levels = 0, covered = 0;
    *groups = (Groups){.column = column};
    for (int i = 0; i < sample->count; i++) {
        double value = block_column(sample, column)[i];
        int level = 0;
        while (level < levels && values[level] != value)
            level++;
        if (isnan(value))
            continue;
        if (level == MOST_LEVELS)
            return 0;
        values[level] = value;
        levels += sizes[level]++ == 0;
    }
    for (int level = 0; level < levels; level++) {
        if (sizes[level] < fewest)
            continue;
        if (groups->count == most)
            return 0;
        groups->values[groups->count++] = values[level];
        covered += sizes[level];
    }
    return covered;
}

bool groups_given(Learner *learner, const char *name) {
    const Training *training = learner->training;
    Error *error = learner->estimator.error;
    int column = NONE;
    if (!schema_require(&training->view.source->schema, name, "--by", &column, error))
        return false;
    return list_groups(training->sample, column, FEWEST_GIVEN_ROWS, learner->most_locals,
                       &learner->model->groups) > 0 ||
           FAIL(error, ASTRAY_BAD_USAGE,
                "--by: '%s' does not divide the rows into at most %d modes of %d rows or more",
                name, learner->most_locals, FEWEST_GIVEN_ROWS);
}

/* A number that is on once is as likely an alarm or a label as a state of the machine. */
static bool comes_and_goes(const Block *sample, const Groups *groups) {
    int changes = 0;
    for (int i = 1; i < sample->count; i++)
        changes += groups_find(groups, sample, i) != groups_find(groups, sample, i - 1);
    return changes > FEWEST_RETURNS * groups->count && changes < sample->count / SHORTEST_STAY;
}

typedef struct {
    const Local *whole;
    Points points;     /* a thinned copy, bent, with its missing cells filled in */
    const int *chosen; /* their places among all the points */
    double *inside;    /* by point: 1 if it belongs to the group at hand, and was fitted */
} Survey;

/* The squared distance of a group's mean, in the coordinates that are not states: a state is
 * trivially explained by itself. */
static double distance_of_mean(Learner *learner, const Survey *survey, double count) {
    const Space *space = &learner->model->space;
    const AlgebraKernels *kernels = learner->estimator.kernels;
    for (int j = 0; j < space->dims; j++) {
        double sum =
            kernels->dot(points_column(&survey->points, j), survey->inside, survey->points.count);
        bool state = learner->training->profiles[space->axes[j].column].role == ROLE_STATE;
        *points_column(&learner->row, j) = state ? ABSENT : as_present(sum / count);
    }
    repair_start(&learner->repair, survey->whole, &learner->row, 0);
    return learner->repair.d2;
}

/* Pillai's trace among the fitted rows, less what chance gives, and then the share of the variance
 * of being fitted at all: a mode may have been left out as outliers. */
static double effect_of(Learner *learner, const Survey *survey, const Groups *groups) {
    double between = 0, all = 0, all_fitted = 0, squares = 0;
    for (int group = 0; group < groups->count; group++) {
        double size = 0, fitted = 0;
        for (int i = 0; i < survey->points.count; i++) {
            int place = learner->all.place[survey->chosen[i]];
            bool member = groups_find(groups, learner->training->sample, place) == group;
            survey->inside[i] = member && survey->whole->fitted[place];
            size += member;
            fitted += survey->inside[i];
        }
        if (fitted > 0) {
            between += fitted * distance_of_mean(learner, survey, fitted) - survey->points.dims;
            squares += fitted * fitted / size;
        }
        all += size;
        all_fitted += fitted;
    }
    double share = all_fitted / all;
    return between / all_fitted +
           (share < 1 ? (squares / all - share * share) / (share * (1 - share)) : 0);
}

static bool is_candidate(const Learner *learner, int column, Groups *groups) {
    const Block *sample = learner->training->sample;
    Role role = learner->training->profiles[column].role;
    int most = MIN(MOST_FOUND_GROUPS, learner->most_locals);
    return (role == ROLE_CATEGORY || role == ROLE_STATE) &&
           list_groups(sample, column, learner_fewest_rows(learner), most, groups) >=
               LEAST_COVER * sample->count &&
           groups->count > 1 && (role == ROLE_CATEGORY || comes_and_goes(sample, groups));
}

static bool survey_init(Survey *survey, Learner *learner, const Local *whole, Arena *arena) {
    enum { SURVEY_POINTS = 4096 };
    Points thinned;
    Meter meter;
    survey->whole = whole;
    survey->chosen = points_thin(&learner->all.points, SURVEY_POINTS, &thinned, arena);
    survey->inside = NEW(arena, double, SURVEY_POINTS);
    if (!meter_init(&meter, thinned.dims, SURVEY_POINTS, learner->estimator.job.isa, arena) ||
        !points_copy(&thinned, &survey->points, arena))
        return FAIL_MEMORY(learner->estimator.error);
    bend_points(whole->bends, &survey->points);
    meter_fill(&meter, &whole->gaussian, &survey->points, NULL);
    return true;
}

bool groups_search(Learner *learner, const Local *whole) {
    Arena arena = {0};
    Survey survey = {0};
    double best = LEAST_EFFECT;
    bool ok = true;
    for (int column = 0; ok && column < learner->model->width; column++) {
        Groups groups;
        if (!is_candidate(learner, column, &groups))
            continue;
        ok = survey.whole || survey_init(&survey, learner, whole, &arena);
        double effect = ok ? effect_of(learner, &survey, &groups) : 0;
        if (effect > best) {
            best = effect;
            learner->model->groups = groups;
            /* Once a column is known to matter, its rarer values need models too. */
            if (list_groups(learner->training->sample, column, FEWEST_GIVEN_ROWS,
                            learner->most_locals, &groups) > 0)
                learner->model->groups = groups;
        }
    }
    arena_free(&arena);
    return ok;
}
