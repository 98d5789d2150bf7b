/* A column that an outcome goes with, and the shape of that in terms that can be put into words. */
#pragma once

#include "explain/curve.h"

enum { MOST_DRIVERS = 6, MOST_COPIES = 8, DRIVER_POINTS = 16, DELAY_POINTS = 48 };

typedef enum {
    SHAPE_SLOPE,     /* `size` for each unit of the column */
    SHAPE_THRESHOLD, /* `size` more above `low` than up to it */
    SHAPE_RANGE,     /* `size` more between `low` and `high` than outside them */
    SHAPE_CATEGORY   /* `size` more at the value `high` than at `low` */
} DriverShape;

/* The mean outcome around one value of the column. */
typedef struct {
    double value, outcome;
    double net, spread; /* the outcome as the shape is stated: less the others' part. Its mean and
                           standard deviation */
    double cases;       /* that were looked at */
} DriverPoint;

/* How well the column fits at one delay, as a share of how well it does at the best. */
typedef struct {
    int lag;
    float fit;
} DelayPoint;

typedef struct {
    int column;
    int lag;            /* the rows by which it runs ahead */
    double share;       /* of the outcome's variation, in stretches that it was not learned from */
    double share_alone; /* likewise without the other drivers, if it overlaps with them; or NaN */
    DriverShape shape;
    double size, low, high;
    int copies[MOST_COPIES]; /* columns that move so much like it that any may be the cause */
    int copy_count;
    DriverPoint points[DRIVER_POINTS + 2]; /* none straddles a threshold */
    int point_count;
    bool is_net;                     /* of other drivers and slow drift */
    DelayPoint delays[DELAY_POINTS]; /* none unless it has a lag */
    int delay_count;
} Driver;

typedef struct {
    Driver items[MOST_DRIVERS];
    int count;
} DriverList;

/* Sets the shape, from the sums that the curve was fitted to. */
void driver_describe(const Bins *bins, const BinSums *sums, const Curve *curve, Driver *driver);

/* The cases by bin: sums of the outcome, of the net one, and of that one's square; and their
 * counts. */
typedef struct {
    BinSums plain, net, squares;
    int counts[BIN_SLOTS];
} PlotSums;

/* Then sets the points. */
void driver_plot(const Bins *bins, const PlotSums *sums, Driver *driver);

/* Sets the delays, from the gain at each of the lags. */
void driver_plot_delays(const int *lags, const double *gains, int count, Driver *driver);
