#include "model/gaussian/log_transform.h"

/* Below this the logarithm goes on as a straight line, so that every value has an image. */
static const double KNEE = 0.1;

static double apply(LogTransform transform, double z) {
    double u = 1 + transform.rate * (z - transform.centre);
    return transform.centre + (u >= KNEE ? log(u) : log(KNEE) + u / KNEE - 1) / transform.rate;
}

void log_transform_points(const LogTransform *transforms, Points *points) {
    for (int j = 0; transforms && j < points->dims; j++) {
        double *z = points_column(points, j);
        for (int i = 0; transforms[j].rate != 0 && i < points->count; i++)
            z[i] = is_absent(z[i]) ? z[i] : apply(transforms[j], z[i]);
    }
}

double log_transform_undo(const LogTransform *transforms, int j, double z) {
    if (!transforms || transforms[j].rate == 0)
        return z;
    double t = (z - transforms[j].centre) * transforms[j].rate;
    double u = t >= log(KNEE) ? exp(t) : KNEE * (1 + t - log(KNEE));
    return transforms[j].centre + (u - 1) / transforms[j].rate;
}
