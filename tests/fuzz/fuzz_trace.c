/* The readers of traces, and the audit of what they read. */
#include <stdio.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "tests/fuzz/sandbox.h"
#include "tune/audit/read/trace.h"

enum {
    MAX_RESULT_BYTES = 4 << 20
};

static Bytes trace;

/* Without the large probes that the audit does not use, it loads many times faster. */
static Bytes real_result(void)
{
    static const char *const UNUSED_PROBES[] = {"split", "topology", "concurrency", "barrier"};
    static char bytes[MAX_RESULT_BYTES];

    FILE *file = *bytes ? NULL : fopen(RESULTS_FOLDER "/h100-cuda.json", "rb");
    if (file) {
        cJSON *json = cJSON_ParseWithLength(bytes, fread(bytes, 1, sizeof bytes, file));
        for (size_t i = 0; i < COUNT_OF(UNUSED_PROBES); i++)
            cJSON_DeleteItemFromObject(json_get(json, "probes"), UNUSED_PROBES[i]);
        cJSON_PrintPreallocated(json, bytes, sizeof bytes, false);
        cJSON_Delete(json);
        fclose(file);
    }
    return (Bytes){bytes, strlen(bytes)};
}

Bytes sandbox_file(const char *path)
{
    return text_equal(path, "result") ? real_result() : trace;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trace = (Bytes){(const char *)data, size};

    /* Loading the result takes longer than all else, so only traces that can be read get that far.
     */
    TempMark mark = temp_mark();
    LaunchList list = {0};
    Error error;
    bool readable = trace_read("trace", &list, &error);
    temp_release(mark);

    sandbox_run((const char *[]){"audit", "1_kernel_trace.csv", NULL});
    if (readable) {
        sandbox_run((const char *[]){"audit", "trace", "-r", "result", "-o", "out.html", NULL});
        sandbox_run((const char *[]){"audit", "trace", "trace", "-r", "result", "--json", NULL});
    }
    return 0;
}
