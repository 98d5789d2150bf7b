#include "explain/suspects.h"

#include <float.h>
#include <math.h>

#include "math/ranking.h"

/* A column is common to a set of rows if it is a suspect in this share of them. */
static const double COMMON_SHARE = 0.5;
/* Where none is, those with this share are still worth naming. */
static const double NOTABLE_SHARE = 0.15;
/* Readings stray one way if this share of them does. */
static const double ONE_WAY_SHARE = 0.8;

/* The Space-Saving method (Metwally, Agrawal and El Abbadi 2005). When the tally is full the
 * lightest entry gives way, and its successor inherits its weight, so that no frequent column is
 * lost. It costs one scan of the entries. */
static TallyEntry *entry_of(SuspectTally *tally, int column) {
    TallyEntry *lightest = tally->entries;
    for (TallyEntry *entry = tally->entries; entry < tally->entries + tally->count; entry++) {
        if (entry->column == column)
            return entry;
        if (entry->weight < lightest->weight)
            lightest = entry;
    }
    TallyEntry *place = tally->count < MOST_ENTRIES ? &tally->entries[tally->count++] : lightest;
    *place = (TallyEntry){.column = column, .weight = place->weight};
    return place;
}

static void add_entry(SuspectTally *tally, TallyEntry more) {
    TallyEntry *entry = entry_of(tally, more.column);
    entry->rows += more.rows;
    entry->high += more.high;
    entry->low += more.low;
    entry->weight += more.weight;
    entry->log_sizes += more.log_sizes;
    entry->readings += more.readings;
}

void tally_add_blame(SuspectTally *tally, const Blame *blame, int64_t rows) {
    tally->rows += rows;
    tally->widespread_rows += blame->widespread ? rows : 0;
    for (int k = 0; k < blame->count; k++) {
        const Suspect *suspect = &blame->suspects[k];
        double size = suspect->value - suspect->expected, weight = (double)rows;
        if (isnan(suspect->value)) { /* a blank within an excursion says nothing of its size */
            tally->rows -= blame->count == 1 ? rows : 0;
            continue;
        }
        double log_size = fabs(size) > 0 ? log(fmin(fabs(size), DBL_MAX)) : 0;
        add_entry(tally, (TallyEntry){.column = suspect->column,
                                      .rows = rows,
                                      .high = (size > 0) * rows,
                                      .low = (size < 0) * rows,
                                      .weight = weight / (k + 1),
                                      .log_sizes = weight * log_size,
                                      .readings = weight * suspect->value});
    }
}

void tally_merge(SuspectTally *tally, const SuspectTally *other) {
    tally->rows += other->rows;
    tally->widespread_rows += other->widespread_rows;
    for (int k = 0; k < other->count; k++)
        add_entry(tally, other->entries[k]);
}

static void add_common(CommonSuspects *common, const TallyEntry *entry) {
    double offsets = (double)(entry->high + entry->low);
    double high = offsets > 0 ? (double)entry->high / offsets : NAN;
    Direction direction = high >= ONE_WAY_SHARE       ? DIRECTION_HIGH
                          : 1 - high >= ONE_WAY_SHARE ? DIRECTION_LOW
                                                      : DIRECTION_MIXED;
    /* The geometric mean, which one wild reading hardly moves. */
    double size = offsets > 0 ? exp(entry->log_sizes / offsets) : NAN;
    if (common->count == 0)
        common->reading = entry->readings / (double)entry->rows;
    common->columns[common->count] = entry->column;
    common->directions[common->count] = direction;
    common->sizes[common->count++] = direction == DIRECTION_LOW ? -size : size;
}

CommonSuspects tally_common(const SuspectTally *tally) {
    TallyEntry ranked[MOST_ENTRIES];
    Ranking ranking = RANKING(ranked, MOST_ENTRIES);
    double rows = (double)tally->rows, most = 0;
    for (int k = 0; k < tally->count; k++) {
        const TallyEntry *entry = &tally->entries[k];
        /* An inherited weight is not the column's own, which cannot pass its rows. */
        ranking_offer(&ranking, fmin(entry->weight, (double)entry->rows), entry);
        most = fmax(most, (double)entry->rows);
    }
    CommonSuspects common = {.columns = {NONE},
                             .reading = NAN,
                             .widespread = most < COMMON_SHARE * rows ||
                                           (double)tally->widespread_rows > COMMON_SHARE * rows};
    double least = (common.widespread ? NOTABLE_SHARE : COMMON_SHARE) * rows;
    for (int k = 0; k < ranking.count && common.count < MOST_SUSPECTS; k++)
        if (k == 0 || (double)ranked[k].rows > least)
            add_common(&common, &ranked[k]);
    return common;
}
