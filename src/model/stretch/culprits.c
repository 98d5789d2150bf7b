/* A fault in one sensor puts its peers' errors out too. What tells the culprit from them is that
 * its own readings moved, whether from their usual level or at the stretch's edges. */
#include "math/ranking.h"
#include "model/stretch/finding.h"

/* As normal deviates: a move of its own that chance gives any signal, one that makes it a suspect,
 * and the most that counts. */
static const double CHANCE_MOVE = 2.5, OWN_MOVE = 4, PLAIN_MOVE = 20;
enum { EDGE_BINS = 2, WIDEST_PART = 8 };

typedef struct {
    double size, deviate;
} Move;

static Move move_of(Series *series, const float *values, int count, double origin, double size) {
    double deviation = rough_quantile(values, count, origin, 0.9) / NORMAL_90;
    return (Move){size, fabs(size) / series_scale(series, deviation)};
}

/* The stretch is cut out, so that its scale is that of other times. */
static Move move_from_usual(Series *series, int first, int end) {
    series_slide(series, CLAMP(end - first, 1, MAX(series->count / WIDEST_PART, 1)));
    int count = 0;
    for (int i = 0; i < series->window_count; i++)
        if (i * series->stride + series->width <= first || i * series->stride >= end)
            series->scratch[count++] = series->means[i];
    if (count == 0)
        return (Move){0};
    double usual = rough_quantile(series->scratch, count, NAN, 0.5);
    double deviation = rough_quantile(series->scratch, count, usual, 0.75) / NORMAL_75;
    double size = series_mean(series, first, end) - usual;
    return (Move){size, fabs(size) / series_scale(series, deviation)};
}

static double step_at(const Series *series, int place, int width) {
    return series_mean(series, place, place + width) - series_mean(series, place - width, place);
}

/* The mean of the step in and the step out, or either alone at an end of the table. */
static Move move_at_edges(Series *series, int first, int end, int width) {
    bool enters = first >= width, leaves = end + width <= series->count;
    if (width < 1 || end - first < width || !(enters || leaves))
        return (Move){0};
    series_slide(series, width);
    int step = width / series->stride, count = series->window_count - step;
    for (int i = 0; i < count; i++)
        series->scratch[i] = series->means[i + step] - series->means[i];
    double size =
        (enters ? step_at(series, first, width) : 0) - (leaves ? step_at(series, end, width) : 0);
    Move move = move_of(series, series->scratch, count, 0, size / (enters + leaves));
    move.deviate *= sqrt(enters + leaves);
    return move;
}

/* Only a move the way that the discord points counts. */
static Move own_move(const Digest *digest, Series *series, const Discord *discord,
                     const Discord *host) {
    series_load(series, digest, discord->signal, (TraceKind){OWN, discord->kind.scale});
    int first = series_place(series, host->first), end = series_place(series, host->end);
    if (end == first)
        return (Move){0};
    if (host->contrast == AS_TREND) {
        Discord trend = trend_find(series, (Discord){0});
        return trend.height * discord->height > 0 ? (Move){trend.height / 2, trend.score}
                                                  : (Move){0};
    }
    Move moves[] = {move_from_usual(series, first, end),
                    move_at_edges(series, first, end, EDGE_BINS),
                    move_at_edges(series, first, end, (end - first) / 2)},
         best = {0};
    for (int n = 0; n < (discord->kind.scale == 0 ? COUNT_OF(moves) : 1); n++)
        if (moves[n].size * discord->height > 0 && moves[n].deviate > best.deviate)
            best = moves[n];
    return best;
}

/* Whether it is a sight of the whole event, and of the same sort as the host's. */
static bool is_rival(const Discord *discord, const Discord *host) {
    int overlap = MIN(discord->end, host->end) - MAX(discord->first, host->first);
    return discord->kind.aspect != JOINTLY &&
           (discord->kind.scale == 0) == (host->kind.scale == 0) &&
           (discord->contrast == AS_TREND) == (host->contrast == AS_TREND) &&
           2 * overlap > MAX(host->end - host->first, discord->end - discord->first);
}

/* How far a fault of 1 in signal k would put the discord's trace out. */
static double effect_on(const Digest *digest, const Discord *discord, int k) {
    const Channel *channel = &digest->channels[discord->signal];
    double effect = discord->signal == k;
    for (int n = 0; discord->kind.aspect == GIVEN_PEERS && n < channel->peer_count; n++)
        effect -= channel->peers[n] == k ? channel->weights[n] : 0;
    return effect;
}

/* How much of all the finding's discords a fault in one signal accounts for, by least squares: the
 * likelihood ratio of Willsky and Jones (1976). */
static double support_for(const Digest *digest, const Finding *finding, const Discord *own) {
    double moment = 0, information = 0;
    for (const Discord *one = finding->discords; one < finding->discords + finding->count; one++) {
        if (one != own && (own->kind.scale > 0 || !is_rival(one, finding->discords)))
            continue;
        double deviations = effect_on(digest, one, own->signal) * one->score / one->height;
        moment += deviations * one->score;
        information += deviations * deviations;
    }
    return fabs(moment) / sqrt(information);
}

typedef struct {
    int place; /* among the finding's discords */
    Move move;
} Candidate;

/* A signal with an error that the main suspect does not account for needs less of a move of its
 * own. */
static bool is_accomplice(const Digest *digest, const Discord *discord, Move move,
                          const Discord *main) {
    double explained = effect_on(digest, discord, main->signal) * main->height;
    bool is_unexplained = discord->kind.scale == 0 && explained / discord->height < 0.25;
    return move.deviate > (is_unexplained ? CHANCE_MOVE : OWN_MOVE);
}

/* Its reading is not known yet, so this gives only how far off it is. */
static Suspect suspect_of(const Digest *digest, int j, double size) {
    const Signal *signal = &digest->model->signals.items[j];
    return (Suspect){signal->column, .value = size * signal->spread, .expected = 0};
}

void finding_blame(const Digest *digest, Series *series, Finding *finding) {
    Discord *discords = finding->discords;
    Stretch *stretch = &finding->stretch;
    Candidate candidates[MOST_INVOLVED] = {0};
    Ranking ranking = RANKING(candidates, MOST_INVOLVED);
    for (int n = 0; n < finding->count; n++) {
        int j = discords[n].signal;
        stretch->involved[stretch->involved_count++] = digest->model->signals.items[j].column;
        if (n > 0 && (!is_rival(&discords[n], discords) || j >= digest->model->signals.leaders))
            continue;
        Move move =
            finding->count > 1 ? own_move(digest, series, &discords[n], discords) : (Move){0};
        ranking_offer(&ranking,
                      support_for(digest, finding, &discords[n]) *
                          CLAMP(move.deviate, CHANCE_MOVE, PLAIN_MOVE),
                      &(Candidate){n, move});
    }
    Blame *blame = &stretch->blame;
    for (const Candidate *one = candidates; one < candidates + ranking.count; one++) {
        if (one > candidates &&
            !is_accomplice(digest, &discords[one->place], one->move, &discords[candidates->place]))
            continue;
        blame->widespread = blame->count == MOST_SUSPECTS;
        if (blame->widespread)
            break;
        blame->suspects[blame->count++] =
            suspect_of(digest, discords[one->place].signal, one->move.size);
    }
    Discord host = discords[0];
    discords[0] = discords[candidates[0].place];
    discords[candidates[0].place] = host;
    discords[0].score = fmax(discords[0].score, host.score);
}
