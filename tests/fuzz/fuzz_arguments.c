/* Every command's options: sizes, ranges, conditions, and a sweep's kernel arguments. An input is a
 * command line, with one word on each line. */
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "tests/fuzz/sandbox.h"

/* Enough for each command to get as far as using its options. */
static const char RESULT[] =
    "{\"format\":\"wgprobe-result\",\"format_version\":1,\"tool\":{},\"host\":{},"
    "\"device\":{\"backend\":\"opencl\",\"name\":\"card\",\"reported\":{\"max_group_size\":256}},"
    "\"probes\":{\"saturation\":{\"status\":\"ok\",\"method_version\":1,"
    "\"parameters\":{\"group_size\":64},\"findings\":{"
    "\"compute_units\":{\"value\":2,\"kind\":\"count\",\"better\":\"higher\"},"
    "\"items_per_step\":{\"value\":32,\"kind\":\"count\",\"better\":\"none\"},"
    "\"wave_time\":{\"value\":9,\"low\":8,\"high\":10,\"kind\":\"time\",\"better\":\"lower\"}},"
    "\"series\":{\"staircase\":{\"columns\":[\"groups\",\"time_us\"],"
    "\"rows\":[[1,9],[2,9],[3,18],[4,18]]}}}}}";

Bytes sandbox_file(const char *path)
{
    const char *text = strstr(path, ".json") ? RESULT : "kernel void k(void) {}";
    return (Bytes){text, strlen(text)};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = memcpy(alloc_array(size + 1, 1), data, size);
    const char **words = NULL;
    size_t count = 0;
    for (char *rest = text; rest && *rest;)
        APPEND(words, count) = strsep(&rest, "\n");
    APPEND(words, count) = NULL;

    sandbox_run(words);
    free(words);
    free(text);
    return 0;
}
