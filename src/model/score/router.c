#include "model/score/router.h"

/* The variance of coordinate j over all the locals together. */
static double overall_variance(const Model *model, int j) {
    double sum = 0, squares = 0, count = model->local_count;
    for (int k = 0; k < model->local_count; k++) {
        const Gaussian *gaussian = &model->locals[k].gaussian;
        double offset = gaussian->mean[j] - model->locals[0].gaussian.mean[j];
        sum += offset;
        squares += offset * offset + gaussian_variance(gaussian, j);
    }
    return (squares - sum * sum / count) / count;
}

/* Each output is the squared distance to a local's mean, less the part that all have in common. */
bool router_build(Model *model) {
    int dims = model->space.dims;
    if (!affine_init(&model->router, dims, model->local_count, &model->arena))
        return false;
    for (int j = 0; model->local_count > 1 && j < dims; j++) {
        double weight = 1 / overall_variance(model, j);
        for (int k = 0; k < model->local_count; k++) {
            double mean = model->locals[k].gaussian.mean[j];
            model->router.weights[(size_t)k * dims + j] = -2 * weight * mean;
            model->router.bias[k] += weight * mean * mean;
        }
    }
    return true;
}
