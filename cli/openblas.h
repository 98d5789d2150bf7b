/* Two habits of OpenBLAS that do not suit a short run with threads of its own.
 * Neither function has any effect with another BLAS. */
#pragma once

#include <astray/astray.h>

/* As it loads, OpenBLAS starts a spinning thread for each core that it sees, so until main calls
 * this the process is held to one core. */
void openblas_release_cores(void);

/* OpenBLAS maps a large buffer for each thread that calls it, and if that fails it tries again for
 * ever. So under a limit on address space this maps them now, and lowers the "threads" option to
 * the number that fit. */
astray_status openblas_reserve_memory(astray_options *options, astray_error *error);
