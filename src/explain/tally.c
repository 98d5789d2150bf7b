#include "explain/tally.h"

#include <float.h>
#include <math.h>

/* A column is common to a set of rows if it is a suspect in this share of them. */
static const double COMMON_SHARE = 0.5;
/* Where none is, those with this share are still worth naming. */
static const double NOTABLE_SHARE = 0.15;
/* Readings stray one way if this share of them does. */
static const double ONE_WAY_SHARE = 0.8;

/* When the tally is full the lightest charge gives way, and its successor inherits its weight, so
 * that no frequent column is lost: the Space-Saving method of Metwally, Agrawal and El Abbadi. */
static Charge *charge_of(Tally *tally, int column) {
    Charge *lightest = tally->charges;
    for (Charge *charge = tally->charges; charge < tally->charges + tally->count; charge++) {
        if (charge->column == column)
            return charge;
        if (charge->weight < lightest->weight)
            lightest = charge;
    }
    Charge *place = tally->count < TALLIED ? &tally->charges[tally->count++] : lightest;
    *place = (Charge){.column = column, .weight = place->weight};
    return place;
}

static void add_charge(Tally *tally, Charge more) {
    Charge *charge = charge_of(tally, more.column);
    charge->rows += more.rows;
    charge->high += more.high;
    charge->weight += more.weight;
    charge->log_sizes += more.log_sizes;
    charge->readings += more.readings;
}

void tally_add(Tally *tally, const Blame *blame) {
    tally->rows++;
    tally->widespread_rows += blame->widespread;
    for (int k = 0; k < blame->count; k++) {
        const Suspect *suspect = &blame->suspects[k];
        double size = suspect->value - suspect->expected;
        add_charge(tally, (Charge){.column = suspect->column,
                                   .rows = 1,
                                   .high = size > 0,
                                   .weight = 1.0 / (k + 1),
                                   .log_sizes = log(fmin(fmax(fabs(size), DBL_MIN), DBL_MAX)),
                                   .readings = suspect->value});
    }
}

void tally_merge(Tally *tally, const Tally *other) {
    tally->rows += other->rows;
    tally->widespread_rows += other->widespread_rows;
    for (int k = 0; k < other->count; k++)
        add_charge(tally, other->charges[k]);
}

static void line_up(Lineup *lineup, const Charge *charge) {
    double rows = (double)charge->rows, high = (double)charge->high / rows;
    Direction direction = high >= ONE_WAY_SHARE       ? DIRECTION_HIGH
                          : 1 - high >= ONE_WAY_SHARE ? DIRECTION_LOW
                                                      : DIRECTION_MIXED;
    /* The geometric mean, which one wild reading hardly moves. */
    double size = exp(charge->log_sizes / rows);
    if (lineup->count == 0)
        lineup->reading = charge->readings / rows;
    lineup->columns[lineup->count] = charge->column;
    lineup->directions[lineup->count] = direction;
    lineup->sizes[lineup->count++] = direction == DIRECTION_LOW ? -size : size;
}

Lineup tally_lineup(const Tally *tally) {
    const Charge *ranked[TALLIED];
    double rows = (double)tally->rows, most = 0;
    for (int k = 0; k < tally->count; k++) {
        const Charge *charge = &tally->charges[k];
        /* An inherited weight is not the column's own, which cannot pass its rows. */
        double weight = fmin(charge->weight, (double)charge->rows);
        int place = k;
        for (;
             place > 0 && weight > fmin(ranked[place - 1]->weight, (double)ranked[place - 1]->rows);
             place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = charge;
        most = fmax(most, (double)charge->rows);
    }
    Lineup lineup = {.columns = {NONE},
                     .reading = NAN,
                     .widespread = most < COMMON_SHARE * rows ||
                                   (double)tally->widespread_rows > COMMON_SHARE * rows};
    double least = (lineup.widespread ? NOTABLE_SHARE : COMMON_SHARE) * rows;
    for (int k = 0; k < tally->count && lineup.count < MOST_SUSPECTS; k++)
        if (k == 0 || (double)ranked[k]->rows > least)
            line_up(&lineup, ranked[k]);
    return lineup;
}
