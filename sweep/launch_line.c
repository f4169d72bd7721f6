#include "sweep/launch_line.h"

#include <inttypes.h>
#include <string.h>

#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"
#include "sweep/expression.h"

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

    SweptLaunch best = size->shapes[0].launch;
    text_append(&code,
                "clEnqueueNDRangeKernel(queue, kernel, %" PRIu32 ", NULL, %s, %s, 0, NULL, NULL);",
                best.local.dims,
                list_of("(size_t[]){", size->driver_is_best ? best.grid : best.padded, "}"),
                size->driver_is_best ? "NULL" : list_of("(size_t[]){", best.local, "}"));
    return temp_keep(code);
}

/* "smooth<8>" for the name smooth<TAPS> and the macros TAPS=8. */
static const char *kernel_instance(const char *name, const char *macros)
{
    const char *padded = temp_format(" %s", macros);
    char *text = NULL;
    for (const char *at = temp_keep(demangle_name(name)); *at;) {
        int length = (int)strspn(at, NAME_LETTERS);
        const char *macro = length ? strstr(padded, temp_format(" %.*s=", length, at)) : NULL;
        const char *value = macro ? strchr(macro, '=') + 1 : NULL;
        length += length == 0;
        text_append(&text, "%.*s", value ? (int)strcspn(value, " ") : length, value ? value : at);
        at += length;
    }
    return temp_keep(text);
}

static const char *runtime_code(const char *kernel, const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape local = best->launch.local;
    Shape groups = shape_grid(best->launch.padded, local);
    const uint64_t *cluster = size->cluster.size;
    const char *both =
        temp_format("%s, %s", list_of("dim3(", groups, ")"), list_of("dim3(", local, ")"));

    char *code = NULL;
    if (best->local_bytes && best->local_bytes + size->own_local_bytes > DEFAULT_SHARED_BYTES)
        text_append(&code,
                    "cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %" PRIu64
                    ");\n",
                    kernel, best->local_bytes);
    if (size->cluster.dims && shape_items(size->cluster) > PORTABLE_CLUSTER_BLOCKS)
        text_append(
            &code, "cudaFuncSetAttribute(%s, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);\n",
            kernel);

    if (size->is_cooperative)
        text_append(&code,
                    "void *arguments[] = {...}; /* the address of each */\n"
                    "cudaLaunchCooperativeKernel((void *)%s, %s, arguments, %" PRIu64 ");",
                    kernel, both, best->local_bytes);
    else if (size->cluster.dims && !size->is_cluster_declared)
        text_append(&code,
                    "cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};\n"
                    "cluster.val.clusterDim = {%" PRIu64 ", %" PRIu64 ", %" PRIu64 "};\n"
                    "cudaLaunchConfig_t config = {%s, %" PRIu64 ", 0, &cluster, 1};\n"
                    "cudaLaunchKernelEx(&config, %s, ...);",
                    cluster[0], cluster[1], cluster[2], both, best->local_bytes, kernel);
    else
        text_append(&code, "%s<<<%s%s>>>(...);", kernel,
                    local.dims > 1
                        ? both
                        : temp_format("%" PRIu64 ", %" PRIu64, groups.size[0], local.size[0]),
                    best->local_bytes ? temp_format(", %" PRIu64, best->local_bytes) : "");
    return temp_keep(code);
}

/* PTX has no name that the host's compiler knows, so it is launched through the driver's API. */
static const char *driver_api_code(const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape local = best->launch.local;
    Shape groups = shape_grid(best->launch.padded, local);
    const uint64_t *cluster = size->cluster.size;
    local.dims = groups.dims = MAX_DIMS;
    const char *sizes = temp_format("%s, %s, %" PRIu64, list_of("", groups, ""),
                                    list_of("", local, ""), best->local_bytes);

    char *code = NULL;
    if (best->local_bytes && best->local_bytes + size->own_local_bytes > DEFAULT_SHARED_BYTES)
        text_append(
            &code,
            "cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, %" PRIu64
            ");\n",
            best->local_bytes);
    if (size->cluster.dims && shape_items(size->cluster) > PORTABLE_CLUSTER_BLOCKS)
        text_append(&code, "cuFuncSetAttribute(kernel, "
                           "CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);\n");

    if (size->is_cooperative)
        text_append(&code, "cuLaunchCooperativeKernel(kernel, %s, stream, arguments);", sizes);
    else if (size->cluster.dims && !size->is_cluster_declared)
        text_append(&code,
                    "CUlaunchAttribute cluster = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};\n"
                    "cluster.value.clusterDim = {%" PRIu64 ", %" PRIu64 ", %" PRIu64 "};\n"
                    "CUlaunchConfig config = {%s, stream, &cluster, 1};\n"
                    "cuLaunchKernelEx(&config, kernel, arguments, NULL);",
                    cluster[0], cluster[1], cluster[2], sizes);
    else
        text_append(&code, "cuLaunchKernel(kernel, %s, stream, arguments, NULL);", sizes);
    return temp_keep(code);
}

const char *sweep_launch_code(const ProbeResult *probe, const SweptSize *size)
{
    const char *language = json_text(probe->parameters, "language");
    if (text_equal(language, "cuda"))
        return runtime_code(
            kernel_instance(json_text(probe->parameters, "kernel"), size->shapes[0].launch.macros),
            size);
    return text_equal(language, "ptx") ? driver_api_code(size) : opencl_code(probe, size);
}
