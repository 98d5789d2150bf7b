#include "base/cores.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/common.h"

/* cpu.max holds the microseconds allowed and the period, or "max" for no limit. */
static long quota_cores(void) {
    char line[64] = "", *period_text = NULL;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return 0;
    bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    long allowed = strtol(line, &period_text, 10), period = strtol(period_text, NULL, 10);
    return read && period > 0 ? CEIL_DIV(allowed, period) : 0;
}

int cores_available(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = quota_cores();
    return (int)MAX(quota > 0 ? MIN(cores, quota) : cores, 1);
}
