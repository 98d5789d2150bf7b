#include "system/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/common.h"

enum { LINE_SIZE = 64 };

/* The line is empty if there is no such file. */
static void read_setting(const char *folder, const char *name, char line[LINE_SIZE]) {
    char path[PATH_MAX + LINE_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, LINE_SIZE, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}

/* A quota is the microseconds allowed in each period; "max" or -1 is none. */
static long group_quota(const char *folder, bool unified) {
    char quota[LINE_SIZE], period_line[LINE_SIZE], *rest = NULL;
    read_setting(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    long allowed = strtol(quota, &rest, 10);
    if (!unified)
        read_setting(folder, "cpu.cfs_period_us", period_line);
    long period = strtol(unified ? rest : period_line, NULL, 10);
    return allowed > 0 && period > 0 ? CEIL_DIV(allowed, period) : LONG_MAX;
}

static long group_memory(const char *folder, bool unified) {
    char limit[LINE_SIZE];
    read_setting(folder, unified ? "memory.max" : "memory.limit_in_bytes", limit);
    long bytes = strtol(limit, NULL, 10);
    return bytes > 0 ? bytes : LONG_MAX;
}

typedef struct {
    const char *name;
    long (*quota)(const char *folder, bool unified);
} Controller;

/* Every group above this one limits it too. In a container the lower folders may not exist. */
static long nested_quota(Controller controller, const char *mount, const char *group,
                         bool unified) {
    char folder[PATH_MAX];
    int root = snprintf(folder, sizeof folder, "%s%s%s", mount, unified ? "" : "/",
                        unified ? "" : controller.name);
    snprintf(folder + root, sizeof folder - (size_t)root, "%s", group);
    long least = controller.quota(folder, unified);
    for (char *slash; (slash = strrchr(folder + root, '/'));) {
        *slash = '\0';
        long quota = controller.quota(folder, unified);
        least = MIN(least, quota);
    }
    return least;
}

static bool lists(char *controllers, const char *name) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), name) == 0)
            return true;
    return false;
}

/* Each line is "id:controllers:path". Version 2 has one line, with no controllers. */
static long least_quota(Controller controller, const char *membership, const char *mount) {
    long least = LONG_MAX;
    FILE *file = fopen(membership, "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group || (*controllers && !lists(controllers, controller.name)))
            continue;
        long quota = nested_quota(controller, mount, group, !*controllers);
        least = MIN(least, quota);
    }
    if (file)
        fclose(file);
    return least;
}

long cores_in_quota(const char *membership, const char *mount) {
    return least_quota((Controller){"cpu", group_quota}, membership, mount);
}

long memory_in_quota(const char *membership, const char *mount) {
    return least_quota((Controller){"memory", group_memory}, membership, mount);
}

long memory_available(void) {
    return memory_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

int cores_available(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = cores_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return (int)MAX(MIN(cores, quota), 1);
}
