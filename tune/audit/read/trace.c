#include "tune/audit/read/trace.h"

#include <string.h>

#include "tune/audit/read/formats.h"

static const CsvFormat *const CSV_FORMATS[] = {&nsys_format, &ncu_format, &rocprof_format, NULL};

static bool starts_with(Chunk chunk, const char *prefix)
{
    return chunk.length >= strlen(prefix) && memcmp(chunk.bytes, prefix, strlen(prefix)) == 0;
}

/* What a profiled program prints stands above Nsight Compute's table, and may itself be JSON. */
static bool is_json(Chunk start)
{
    const char *at = start.bytes + strspn(start.bytes, " \t\r\n");
    if (*at == '[')
        at += 1 + strspn(at + 1, " \t\r\n");
    return *at == '{' && !strstr(start.bytes, "\n==PROF==");
}

static bool read_source(Source *source, const char *path, LaunchList *list, Error *error)
{
    Chunk start;
    if (!source_peek(source, &start, error))
        return false;

    if (start.length == 0)
        return error_set(error, "it is empty");
    if (starts_with(start, "\xFF\xFE") || starts_with(start, "\xFE\xFF"))
        return error_set(error, "it is UTF-16 text; save it as UTF-8");
    if (memchr(start.bytes, '\0', start.length))
        return error_set(error, "it is not text. Export a profiler's own report with `" NSYS_EXPORT
                                "` or `ncu --import REPORT --csv`, and save a spreadsheet as CSV");

    if (is_json(start))
        return pytorch_read(source, list, error);
    return csv_table_read(source, CSV_FORMATS, &(CsvTarget){list, path}, error);
}

static double count_launches(const LaunchList *list)
{
    double launches = 0;
    for (size_t i = 0; i < list->kernel_count; i++)
        launches += list->kernels[i]->launches;
    return launches;
}

bool trace_read(const char *path, LaunchList *list, Error *error)
{
    double before = count_launches(list);
    size_t left_out_before = list->left_out;

    Source *source = source_open(path, error);
    bool ok = source && read_source(source, path, list, error);
    source_close(source);
    launch_list_end_source(list);

    if (ok && count_launches(list) == before)
        ok = error_set(error, "it holds no kernel%s",
                       list->left_out > left_out_before
                           ? " with a valid time"
                           : "; the program launched none while it was traced");
    return ok || error_wrap(error, "%s", path);
}
