/* Launches an empty kernel and waits for it, again and again, and prints the median time and the
 * device's name. It is the yardstick for round_trip and groups_per_us, so it shares no code with
 * wgprobe.
 *
 *     bare-opencl INDEX [GROUPS GROUP_SIZE]      INDEX counts over the devices of every platform
 */
#include "opencl_device.h"

#include <time.h>

enum {
    WARM_UP = 2000,
    LAUNCHES = 5001,
    LARGE_DIVISOR = 100 /* a launch of many groups is repeated this much less often */
};

static int earlier(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

int main(int argc, char **argv)
{
    BareKernel bare = open_kernel(argc > 1 ? strtoul(argv[1], NULL, 10) : 0,
                                  "__kernel void nothing(void) {}", "nothing");

    static long times_ns[WARM_UP + LAUNCHES];
    const size_t local = argc > 3 ? strtoul(argv[3], NULL, 10) : 1;
    const size_t global = argc > 3 ? strtoul(argv[2], NULL, 10) * local : 1;
    const size_t warm_up = global > 1 ? WARM_UP / LARGE_DIVISOR : WARM_UP;
    const size_t launches = global > 1 ? LAUNCHES / LARGE_DIVISOR : LAUNCHES;
    for (size_t i = 0; i < warm_up + launches; i++) {
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        must(clEnqueueNDRangeKernel(bare.queue, bare.kernel, 1, NULL, &global, &local, 0, NULL,
                                    NULL),
             "clEnqueueNDRangeKernel");
        must(clFinish(bare.queue), "clFinish");
        clock_gettime(CLOCK_MONOTONIC, &end);
        times_ns[i] = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    }

    qsort(times_ns + warm_up, launches, sizeof *times_ns, earlier);
    long median_ns = times_ns[warm_up + launches / 2];
    printf("%.3f %s\n", (double)median_ns / 1e3, bare.device_name);
    return EXIT_SUCCESS;
}
