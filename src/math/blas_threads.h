/* Keeps OpenBLAS on the caller's thread between a hold and its release. On its own threads it sums
 * in an order that depends on their number, and they go on spinning while ours need the cores.
 *
 * Its thread count belongs to the whole process, which may be Python or R, so the last release puts
 * it back. Neither function has any effect with another BLAS. */
#pragma once

void blas_threads_hold(void);
void blas_threads_release(void);
