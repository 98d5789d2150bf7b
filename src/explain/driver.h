/* A column that an outcome goes with, and the shape of that in terms that can be put into words. */
#pragma once

#include "explain/curve.h"

enum { MOST_DRIVERS = 6, MOST_COPIES = 8, DRIVER_POINTS = 16 };

typedef enum {
    SHAPE_SLOPE,     /* `size` for each unit of the column */
    SHAPE_THRESHOLD, /* `size` more above `low` than up to it */
    SHAPE_RANGE,     /* `size` more between `low` and `high` than outside them */
    SHAPE_CATEGORY   /* `size` more at the value `high` than at `low` */
} DriverShape;

/* The mean outcome around one value of the column. */
typedef struct {
    double value, outcome;
} DriverPoint;

typedef struct {
    int column;
    int lag;            /* the rows by which it runs ahead */
    double share;       /* of the outcome's variation, in stretches that it was not learned from */
    double share_alone; /* likewise without the other drivers, if it overlaps with them; or NaN */
    DriverShape shape;
    double size, low, high;
    int copies[MOST_COPIES]; /* columns that move so much like it that any may be the cause */
    int copy_count;
    DriverPoint points[DRIVER_POINTS];
    int point_count;
} Driver;

typedef struct {
    Driver items[MOST_DRIVERS];
    int count;
} DriverList;

/* Sets the shape, from the sums that the curve was fitted to. */
void driver_describe(const Bins *bins, const BinSums *sums, const Curve *curve, Driver *driver);

/* Sets the points, from sums of the outcome itself. */
void driver_plot(const Bins *bins, const BinSums *sums, Driver *driver);
