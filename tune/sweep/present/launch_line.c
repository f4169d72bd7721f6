#include "tune/sweep/present/launch_line.h"

#include <inttypes.h>

#include "core/temp.h"
#include "core/text.h"

/* Without asking for more, a block may have this much shared memory, and a cluster this many
 * blocks.
 */
enum {
    DEFAULT_SHARED_BYTES = 48 << 10,
    PORTABLE_CLUSTER_BLOCKS = 8
};

static const char *list_of(const char *open, Shape shape, const char *close)
{
    char *text = NULL;
    shape_append_list(&text, open, shape, close);
    return temp_keep(text);
}

static const char *opencl_code(const ProbeResult *probe, const SweptSize *size)
{
    const Series *locals = probe_result_series(probe, "local_arguments");
    char *code = NULL;
    for (size_t row = 0; row < series_rows(locals); row++) {
        if (series_value(locals, row, "size") == (double)size->row)
            text_append(&code, "clSetKernelArg(kernel, %.0f, %.0f, NULL);\n",
                        series_value(locals, row, "argument") - 1,
                        series_value(locals, row, "bytes"));
    }

    Error unreadable;
    Shape offset = {0};
    const char *given = json_text(probe->parameters, "offset");
    bool has_offset = given && shape_parse_offset(given, &offset, &unreadable);

    SweptLaunch best = size->shapes[0].launch;
    text_append(&code,
                "clEnqueueNDRangeKernel(queue, kernel, %" PRIu32 ", %s, %s, %s, 0, NULL, NULL);",
                best.local.dims, has_offset ? list_of("(size_t[]){", offset, "}") : "NULL",
                list_of("(size_t[]){", size->driver_is_best ? best.grid : best.padded, "}"),
                size->driver_is_best ? "NULL" : list_of("(size_t[]){", best.local, "}"));
    return temp_keep(code);
}

/* The calls that must come first. `set` is the function that sets an attribute of `kernel`. */
static char *opt_in_code(const SweptSize *size, const char *set, const char *kernel,
                         const char *more_shared, const char *larger_clusters)
{
    uint64_t bytes = size->shapes[0].local_bytes;
    char *code = NULL;
    if (bytes && bytes + size->own_local_bytes > DEFAULT_SHARED_BYTES)
        text_append(&code, "%s(%s, %s, %" PRIu64 ");\n", set, kernel, more_shared, bytes);
    if (size->cluster.dims && shape_items(size->cluster) > PORTABLE_CLUSTER_BLOCKS)
        text_append(&code, "%s(%s, %s, 1);\n", set, kernel, larger_clusters);
    return code;
}

static const char *all_sides(Shape shape)
{
    shape.dims = MAX_DIMS;
    return list_of("", shape, "");
}

/* Without its stream, a pasted launch could race with the program's other work. */
static const char *runtime_code(const char *kernel, const SweptSize *size, bool names_stream)
{
    const char *stream = names_stream ? ", stream" : "";
    const SweptShape *best = &size->shapes[0];
    Shape local = best->launch.local;
    Shape groups = shape_grid(best->launch.padded, local);
    const char *both =
        temp_format("%s, %s", list_of("dim3(", groups, ")"), list_of("dim3(", local, ")"));

    char *code = opt_in_code(size, "cudaFuncSetAttribute", kernel,
                             "cudaFuncAttributeMaxDynamicSharedMemorySize",
                             "cudaFuncAttributeNonPortableClusterSizeAllowed");
    if (size->is_cooperative)
        text_append(&code,
                    "void *arguments[] = {...}; /* the address of each */\n"
                    "cudaLaunchCooperativeKernel((void *)%s, %s, arguments, %" PRIu64 "%s);",
                    kernel, both, best->local_bytes, stream);
    else if (size->cluster.dims && !size->is_cluster_declared)
        text_append(&code,
                    "cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};\n"
                    "cluster.val.clusterDim = {%s};\n"
                    "cudaLaunchConfig_t config = {%s, %" PRIu64 ", %s, &cluster, 1};\n"
                    "cudaLaunchKernelEx(&config, %s, ...);",
                    all_sides(size->cluster), both, best->local_bytes,
                    names_stream ? "stream" : "0", kernel);
    else
        text_append(&code, "%s<<<%s%s>>>(...);", kernel,
                    local.dims > 1
                        ? both
                        : temp_format("%" PRIu64 ", %" PRIu64, groups.size[0], local.size[0]),
                    best->local_bytes || names_stream
                        ? temp_format(", %" PRIu64 "%s", best->local_bytes, stream)
                        : "");
    return temp_keep(code);
}

/* PTX has no name that the host's compiler knows, so it is launched through the driver's API. */
static const char *driver_api_code(const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape local = best->launch.local;
    const char *sizes =
        temp_format("%s, %s, %" PRIu64, all_sides(shape_grid(best->launch.padded, local)),
                    all_sides(local), best->local_bytes);

    char *code = opt_in_code(size, "cuFuncSetAttribute", "kernel",
                             "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
                             "CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED");
    if (size->is_cooperative)
        text_append(&code, "cuLaunchCooperativeKernel(kernel, %s, stream, arguments);", sizes);
    else if (size->cluster.dims && !size->is_cluster_declared)
        text_append(&code,
                    "CUlaunchAttribute cluster = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};\n"
                    "cluster.value.clusterDim = {%s};\n"
                    "CUlaunchConfig config = {%s, stream, &cluster, 1};\n"
                    "cuLaunchKernelEx(&config, kernel, arguments, NULL);",
                    all_sides(size->cluster), sizes);
    else
        text_append(&code, "cuLaunchKernel(kernel, %s, stream, arguments, NULL);", sizes);
    return temp_keep(code);
}

const char *sweep_launch_code(const ProbeResult *probe, const SweptSize *size)
{
    const char *language = json_text(probe->parameters, "language");
    const char *instance =
        json_text(json_get(probe->parameters, "best_instances"), shape_text(size->global).text);

    /* A recorded kernel that has a C++ name is most likely launched by that name. */
    if (text_equal(language, "cuda") || (instance && json_get(probe->parameters, "recorded")))
        return runtime_code(instance, size,
                            cJSON_IsTrue(json_get(probe->parameters, "names_stream")));
    return text_equal(language, "ptx") ? driver_api_code(size) : opencl_code(probe, size);
}
