#include "explain/docket.h"

#include <float.h>
#include <math.h>

#include "math/ranking.h"

/* A column is common to a set of rows if it is a suspect in this share of them. */
static const double COMMON_SHARE = 0.5;
/* Where none is, those with this share are still worth naming. */
static const double NOTABLE_SHARE = 0.15;
/* Readings stray one way if this share of them does. */
static const double ONE_WAY_SHARE = 0.8;

/* When the docket is full the lightest charge gives way, and its successor inherits its weight, so
 * that no frequent column is lost: the Space-Saving method of Metwally, Agrawal and El Abbadi. */
static Charge *charge_of(Docket *docket, int column) {
    Charge *lightest = docket->charges;
    for (Charge *charge = docket->charges; charge < docket->charges + docket->count; charge++) {
        if (charge->column == column)
            return charge;
        if (charge->weight < lightest->weight)
            lightest = charge;
    }
    Charge *place = docket->count < MOST_CHARGES ? &docket->charges[docket->count++] : lightest;
    *place = (Charge){.column = column, .weight = place->weight};
    return place;
}

static void add_charge(Docket *docket, Charge more) {
    Charge *charge = charge_of(docket, more.column);
    charge->rows += more.rows;
    charge->high += more.high;
    charge->weight += more.weight;
    charge->log_sizes += more.log_sizes;
    charge->readings += more.readings;
}

void docket_add(Docket *docket, const Blame *blame) {
    docket->rows++;
    docket->widespread_rows += blame->widespread;
    for (int k = 0; k < blame->count; k++) {
        const Suspect *suspect = &blame->suspects[k];
        double size = suspect->value - suspect->expected;
        add_charge(docket, (Charge){.column = suspect->column,
                                    .rows = 1,
                                    .high = size > 0,
                                    .weight = 1.0 / (k + 1),
                                    .log_sizes = log(fmin(fmax(fabs(size), DBL_MIN), DBL_MAX)),
                                    .readings = suspect->value});
    }
}

void docket_merge(Docket *docket, const Docket *other) {
    docket->rows += other->rows;
    docket->widespread_rows += other->widespread_rows;
    for (int k = 0; k < other->count; k++)
        add_charge(docket, other->charges[k]);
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

Lineup docket_lineup(const Docket *docket) {
    Charge ranked[MOST_CHARGES];
    Ranking ranking = RANKING(ranked, MOST_CHARGES);
    double rows = (double)docket->rows, most = 0;
    for (int k = 0; k < docket->count; k++) {
        const Charge *charge = &docket->charges[k];
        /* An inherited weight is not the column's own, which cannot pass its rows. */
        ranking_offer(&ranking, fmin(charge->weight, (double)charge->rows), charge);
        most = fmax(most, (double)charge->rows);
    }
    Lineup lineup = {.columns = {NONE},
                     .reading = NAN,
                     .widespread = most < COMMON_SHARE * rows ||
                                   (double)docket->widespread_rows > COMMON_SHARE * rows};
    double least = (lineup.widespread ? NOTABLE_SHARE : COMMON_SHARE) * rows;
    for (int k = 0; k < ranking.count && lineup.count < MOST_SUSPECTS; k++)
        if (k == 0 || (double)ranked[k].rows > least)
            line_up(&lineup, &ranked[k]);
    return lineup;
}
