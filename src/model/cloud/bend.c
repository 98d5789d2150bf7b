#include "model/cloud/bend.h"

/* Below this the logarithm goes on as a straight line, so that every value has an image. */
static const double KNEE = 0.1;

Bend bend_through(double low, double median, double high) {
    return (Bend){median, 1 / (median - low) - 1 / (high - median)};
}

static double bend_apply(Bend bend, double z) {
    if (bend.rate == 0 || is_absent(z))
        return z;
    double u = 1 + bend.rate * (z - bend.centre);
    return bend.centre + (u >= KNEE ? log(u) : log(KNEE) + u / KNEE - 1) / bend.rate;
}

double bend_undo(Bend bend, double bent) {
    if (bend.rate == 0)
        return bent;
    double t = (bent - bend.centre) * bend.rate;
    double u = t >= log(KNEE) ? exp(t) : KNEE * (1 + t - log(KNEE));
    return bend.centre + (u - 1) / bend.rate;
}

double bend_log_slope(Bend bend, double z) {
    return -log(fmax(1 + bend.rate * (z - bend.centre), KNEE));
}

void bend_points(const Bend *bends, Points *points) {
    for (int j = 0; bends && j < points->dims; j++) {
        double *z = points_column(points, j);
        for (int i = 0; bends[j].rate != 0 && i < points->count; i++)
            z[i] = bend_apply(bends[j], z[i]);
    }
}
