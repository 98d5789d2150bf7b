/* What the search needs to know of each signal, and above all its peers: the few others that best
 * predict it, by forward selection. The regression is fitted within short runs of rows, each less
 * its own mean, so that no drift or long fault can bend it. The mixture's errors would not do, as
 * it learns such faults. Costs rows x signals^2. */
#include "math/sort.h"
#include "model/stretch/digest.h"

enum {
    RUN_ROWS = 32,
    CHUNK_ROWS = 8 * RUN_ROWS,
    FIT_CELLS = 500000,
    FEWEST_FIT_ROWS = 1024,
    LEAST_HOLD = 16,
    HOLD_GAPS = 4 /* times a slow signal's usual gap */
};

/* A peer must take this share off the variance that is left, and more than chance would. */
static const double LEAST_GAIN = 0.05, CHANCE_ROWS = 30;
/* Of each variance. It keeps near copies from cancelling one another with huge weights. */
static const double RIDGE = 0.002;
/* Of the rows. A peer's gaps leave gaps in the error, or stale readings. */
static const double PEER_PRESENCE = 0.8;
/* A signal is off or on if under this share of its readings are in the middle half of its range. */
static const double MOST_BETWEEN = 0.03, RANGE_QUANTILE = 0.02;

/* However long it lasts, an offset must be about as large as the scatter among rows, more than a
 * rounding step, and a fortieth of the spread. These are scales, of which it takes six. */
static const double SCATTER_FLOOR = 0.15, GRAIN_FLOOR = 0.25, SPREAD_FLOOR = 0.004;

double channel_floor(const Channel *channel, Aspect aspect) {
    return fmax(SCATTER_FLOOR * channel->scatter[aspect],
                fmax(GRAIN_FLOOR * channel->grain, SPREAD_FLOOR));
}

static float threshold_of(const Signal *signal, const Profile *profile) {
    double low = sorted_quantile(profile->sorted, profile->count, RANGE_QUANTILE);
    double high = sorted_quantile(profile->sorted, profile->count, 1 - RANGE_QUANTILE);
    int64_t between = sorted_count_below(profile->sorted, profile->count, (low + 3 * high) / 4) -
                      sorted_count_up_to(profile->sorted, profile->count, (3 * low + high) / 4);
    if (low == high || signal->is_total || signal->period > 0 ||
        (double)between > MOST_BETWEEN * profile->count)
        return NAN;
    return (float)(((low + high) / 2 - signal->centre) / signal->spread);
}

static Channel channel_of(const Signal *signal, const Profile *profile, int rows) {
    if (profile->count == 0 || signal->is_muted)
        return (Channel){.is_setting = true, .threshold = NAN};
    return (Channel){.grain = (float)(profile->step / signal->spread),
                     .hold = MAX(LEAST_HOLD, HOLD_GAPS * (rows / profile->count)),
                     .is_setting = profile->role == ROLE_STATE,
                     .is_switch = profile->distinct <= 2,
                     .threshold = threshold_of(signal, profile)};
}

typedef struct {
    Digest *digest;
    const Block *sample;
    Points points;
    Readings readings;
    bool follows[CHUNK_ROWS];
    double *covariance; /* within runs */
    int rows;
} Regression;

static bool take_chunk(Regression *regression, int first) {
    const Digest *digest = regression->digest;
    Block rows =
        block_part(regression->sample, first, MIN(CHUNK_ROWS, regression->sample->count - first));
    for (int i = 1; i < rows.count; i++)
        regression->follows[i] = digest->view.rows || rows.row[i] == rows.row[i - 1] + 1;
    return readings_take_rows(&regression->readings, digest, &rows, regression->follows, TRACE_CLIP,
                              &regression->points);
}

static void centre_run(const float *x, int count, double *out) {
    double sum = 0, present = 0;
    for (int i = 0; i < count; i++) {
        sum += isnan(x[i]) ? 0 : x[i];
        present += !isnan(x[i]);
    }
    double mean = sum / fmax(present, 1);
    for (int i = 0; i < RUN_ROWS; i++)
        out[i] = i >= count || isnan(x[i]) ? 0 : x[i] - mean;
}

static bool measure_covariance(Regression *regression) {
    const Digest *digest = regression->digest;
    int dims = digest->signals, wanted = MAX(FIT_CELLS / dims, FEWEST_FIT_ROWS);
    int step = MAX(regression->sample->count / wanted, 1) * CHUNK_ROWS;
    for (int first = 0; first < regression->sample->count; first += step) {
        if (!take_chunk(regression, first))
            return false;
        int count = regression->readings.count;
        for (int j = 0; j < dims; j++) {
            const float *x = readings_aspect(&regression->readings, digest, j, OWN, NULL);
            for (int i = 0; i < count; i += RUN_ROWS)
                centre_run(x + i, MIN(RUN_ROWS, count - i),
                           points_column(&regression->points, j) + i);
        }
        digest->algebra->scatter(regression->points.z, regression->points.stride, count, dims,
                                 regression->covariance);
        regression->rows += count;
    }
    return true;
}

static double covariance_of(const Regression *regression, int j, int k) {
    size_t dims = (size_t)regression->digest->signals;
    double sum = regression->covariance[(size_t)MAX(j, k) * dims + (size_t)MIN(j, k)];
    return sum / regression->rows * (j == k ? 1 + RIDGE : 1);
}

static bool may_be_peer(const Regression *regression, int k) {
    const Digest *digest = regression->digest;
    const Signals *signals = &digest->model->signals;
    return k < signals->leaders && !signals->items[k].is_muted &&
           digest->profiles[signals->items[k].column].count >
               PEER_PRESENCE * regression->sample->count;
}

/* A Cholesky factorisation that pivots on the best predictor of signal j. */
typedef struct {
    double *variances, *covariances; /* what is left of each signal's, and of that with j */
    double *factor;                  /* a column for each peer */
} Selection;

static int best_peer(const Regression *regression, const Selection *selection, int j) {
    double most = fmax(LEAST_GAIN, CHANCE_ROWS / regression->rows) * selection->variances[j];
    int best = NONE;
    for (int k = 0; k < regression->digest->signals; k++) {
        double variance = selection->variances[k], square = pow(selection->covariances[k], 2);
        bool is_new = variance > RIDGE * covariance_of(regression, k, k);
        if (k != j && is_new && square > most * variance && may_be_peer(regression, k)) {
            most = square / variance;
            best = k;
        }
    }
    return best;
}

static void sweep_out(const Regression *regression, const Selection *selection, int j, int peer,
                      int place) {
    int dims = regression->digest->signals;
    double *column = selection->factor + place * dims, root = sqrt(selection->variances[peer]);
    double of_j = selection->covariances[peer] / root;
    for (int k = 0; k < dims; k++) {
        double left = covariance_of(regression, k, peer);
        for (const double *earlier = selection->factor; earlier < column; earlier += dims)
            left -= earlier[k] * earlier[peer];
        column[k] = left / root;
        selection->variances[k] -= column[k] * column[k];
        selection->covariances[k] -= column[k] * of_j;
    }
    column[j] = of_j;
}

static void choose_peers(const Regression *regression, const Selection *selection, int j) {
    int dims = regression->digest->signals;
    Channel *channel = &regression->digest->channels[j];
    for (int k = 0; k < dims; k++) {
        selection->variances[k] = covariance_of(regression, k, k);
        selection->covariances[k] = covariance_of(regression, k, j);
    }
    channel->scatter[OWN] = (float)sqrt(selection->variances[j]);
    while (!channel->is_setting && channel->peer_count < MOST_PEERS) {
        int peer = best_peer(regression, selection, j);
        if (peer == NONE)
            break;
        sweep_out(regression, selection, j, peer, channel->peer_count);
        channel->peers[channel->peer_count++] = peer;
    }
    channel->scatter[GIVEN_PEERS] = (float)sqrt(fmax(selection->variances[j], 0));
    for (int n = channel->peer_count - 1; n >= 0; n--) {
        const double *column = selection->factor + n * dims;
        double left = column[j];
        for (int m = n + 1; m < channel->peer_count; m++)
            left -= column[channel->peers[m]] * channel->weights[m];
        channel->weights[n] = (float)(left / column[channel->peers[n]]);
    }
}

typedef struct {
    const Regression *regression;
    double *room; /* a Selection's for each worker */
} Choice;

enum { SELECTION_LINES = 2 + MOST_PEERS };

static void choose_for_signal(void *context, int worker, int64_t j) {
    const Choice *choice = context;
    int dims = choice->regression->digest->signals;
    double *room = choice->room + worker * SELECTION_LINES * dims;
    choose_peers(choice->regression, &(Selection){room, room + dims, room + 2 * dims}, (int)j);
}

bool channels_learn(const Job *job, Digest *digest, const Block *sample) {
    const Model *model = digest->model;
    int dims = digest->signals;
    for (int j = 0; j < dims; j++) {
        const Signal *signal = &model->signals.items[j];
        digest->channels[j] = channel_of(signal, &digest->profiles[signal->column], sample->count);
    }
    Arena scratch = {0};
    Regression regression = {digest, sample,
                             .covariance = NEW(&scratch, double, (size_t)dims *dims)};
    Choice choice = {&regression, NEW(&scratch, double, job->threads *SELECTION_LINES *dims)};
    points_init(&regression.points, dims, CHUNK_ROWS, &scratch);
    readings_init(&regression.readings, dims, CHUNK_ROWS, &scratch);
    bool ok = !scratch.failed && centres_learn(digest) && measure_covariance(&regression);
    if (ok)
        job_share(job, dims, choose_for_signal, &choice);
    arena_free(&scratch);
    return ok;
}
