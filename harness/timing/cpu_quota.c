#include "harness/timing/cpu_quota.h"

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "core/files.h"
#include "core/temp.h"

enum {
    MAX_FILE_BYTES = 1 << 16
};

/* NULL if it cannot be read. */
static char *read_in(const char *folder, const char *name)
{
    Error ignored;
    size_t length = 0;
    return temp_own(
        file_read(temp_format("%s/%s", folder, name), MAX_FILE_BYTES, &length, &ignored), free);
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. */
static double quota_in(const char *folder)
{
    const char *both = read_in(folder, "cpu.max");
    const char *quota = read_in(folder, "cpu.cfs_quota_us");
    const char *period = read_in(folder, "cpu.cfs_period_us");
    if (quota && period)
        temp_append(&both, "%s %s", quota, period);

    char *rest = NULL;
    double cpus = both ? strtod(both, &rest) : 0;
    if (rest && cpus > 0)
        cpus /= strtod(rest, NULL);

    return cpus > 0 ? cpus : HUGE_VAL;
}

/* A group is bound by all above it. In a container, only the top of the path may be mounted. */
static double quota_along(const char *root, const char *controllers, char *group)
{
    double cpus = HUGE_VAL;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        const char *folder = temp_format("%s/sys/fs/cgroup/%s%s", root, controllers, group);
        cpus = fmin(cpus, quota_in(folder));
    }
    return cpus;
}

double cpu_quota(const char *root)
{
    char *groups = read_in(root, "proc/self/cgroup");
    double cpus = HUGE_VAL;

    /* Each line is "ID:CONTROLLERS:PATH". */
    for (char *lines = groups; lines;) {
        char *line = strsep(&lines, "\n");
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line)
            cpus = fmin(cpus, quota_along(root, controllers, line));
    }
    return cpus;
}

static void confine_threads(const cpu_set_t *cpus)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;

    for (const struct dirent *thread = readdir(threads); thread; thread = readdir(threads))
        sched_setaffinity((pid_t)strtol(thread->d_name, NULL, 10), sizeof *cpus, cpus);
    closedir(threads);
}

void cpu_quota_respect(void)
{
    cpu_set_t allowed;
    double paid = fmax(floor(cpu_quota("")), 1);
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || paid >= CPU_COUNT(&allowed))
        return;

    /* From the current CPU on, so that containers side by side do not all take the first. */
    cpu_set_t kept;
    CPU_ZERO(&kept);
    for (size_t cpu = (size_t)sched_getcpu(); CPU_COUNT(&kept) < paid; cpu++) {
        if (CPU_ISSET(cpu % CPU_SETSIZE, &allowed))
            CPU_SET(cpu % CPU_SETSIZE, &kept);
    }
    confine_threads(&kept);
}
