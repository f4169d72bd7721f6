#include "harness/timing/cpu_load.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/clock.h"

/* The columns of a "cpuN" line of /proc/stat. */
enum {
    TICKS_IDLE = 3,
    TICKS_WAITING = 4,
    TICKS_COUNT = 8
};

static cpu_set_t allowed_cpus(void)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    sched_getaffinity(0, sizeof cpus, &cpus);
    return cpus;
}

static double busy_seconds(void)
{
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return NAN;

    cpu_set_t allowed = allowed_cpus();
    double ticks = 0;
    char line[256];
    while (fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0) {
        char *at = line + 3;
        if (!isdigit((unsigned char)*at))
            continue;

        size_t cpu = strtoul(at, &at, 10);
        for (int column = 0; CPU_ISSET(cpu, &allowed) && column < TICKS_COUNT; column++) {
            double value = strtod(at, &at);
            ticks += column == TICKS_IDLE || column == TICKS_WAITING ? 0 : value;
        }
    }

    fclose(file);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

CpuLoadStart cpu_load_start(void)
{
    return (CpuLoadStart){clock_now_us() / US_PER_SECOND, busy_seconds(),
                          (double)clock() / CLOCKS_PER_SEC};
}

CpuLoad cpu_load_since(CpuLoadStart start)
{
    const double shortest_span_s = 0.1;

    CpuLoadStart now = cpu_load_start();
    double span_s = now.clock_s - start.clock_s;
    double others_s = (now.busy_s - start.busy_s) - (now.own_s - start.own_s);

    cpu_set_t allowed = allowed_cpus();
    return (CpuLoad){CPU_COUNT(&allowed) ? (double)CPU_COUNT(&allowed) : (double)NAN,
                     (others_s < 0 ? 0 : others_s) / span_s, span_s < shortest_span_s};
}

void cpu_load_record(CpuLoad load, ProbeResult *result)
{
    probe_result_set_parameter(result, "allowed_cpus", load.allowed_cpus);
    probe_result_set_parameter(result, "other_load", stored_number(load.others));
}

bool cpu_load_was_idle(const ProbeResult *result, Error *why_not)
{
    const double busy_cpus = 0.25;

    double others = probe_result_parameter(result, "other_load");
    if (others >= busy_cpus)
        return error_set(why_not,
                         "other processes kept %.1f of the %.0f CPUs busy; run it again "
                         "on an idle machine",
                         others, probe_result_parameter(result, "allowed_cpus"));
    return true;
}
