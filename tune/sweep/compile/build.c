#include "tune/sweep/compile/build.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/sweep/compile/nvcc.h"
#include "tune/sweep/compile/signature.h"

const char *build_kernel_name(const SweepJob *job, size_t role)
{
    return role == 0 ? job->kernel : job->reference_kernel;
}

Program *build_opencl(const SweepJob *job, Device *device, OpenclBuild build, char **log,
                      Error *error)
{
    const KernelSource *source = &job->source;
    int folder = source_open_folder(source);
    const char *text = source->is_binary ? "" : temp_keep(source_text_to_compile(source, folder));
    const char *options = temp_format(
        "-cl-kernel-arg-info %s %s%s", job->build_options, macros_as_options(build.macros),
        strstr(text, "include") ? temp_format(" -I /proc/self/fd/%d", folder) : "");
    if (source->is_binary && !build.binary)
        build = (OpenclBuild){.binary = source->text, .binary_bytes = source->bytes};

    ProgramSource whole = {
        source->path, temp_format("%s%s", text, build.extra_text ? build.extra_text : ""), NULL};
    ProgramParams params = {&whole, options, .opencl_binary = build.binary,
                            .opencl_binary_bytes = build.binary_bytes, .log = log};
    Program *program = program_build(device, &params, error);
    close(folder);
    return program;
}

Kernel *build_opencl_kernel(Program *program, const char *name, Error *error)
{
    Kernel *kernel = kernel_create(program, name, error);
    char *names = kernel || error->out_of_memory ? NULL : program_kernel_names(program);
    char *list = NULL;
    for (char *rest = names; rest;)
        text_append(&list, "%s%s", list ? ", " : "", strsep(&rest, ";"));
    if (list)
        error_set(error, "there is no kernel '%.100s'; the file has %s", name,
                  *list ? list : "none");
    free(list);
    free(names);
    return kernel;
}

void build_send(Channel *channel, const Build *build)
{
    channel_send(channel,
                 build->report ? cJSON_Duplicate(build->report, true) : cJSON_CreateObject());
    channel_send_bytes(channel, build->image, build->image_bytes);
}

Build build_receive(Channel *channel, cJSON *report, double deadline_us)
{
    Build build = {json_temp(report), .image = NULL};
    build.image =
        report ? temp_own(channel_receive_bytes(channel, &build.image_bytes, deadline_us), free)
               : NULL;
    build.image_bytes = build.image ? build.image_bytes : 0;
    return build;
}

/* A program that is loaded from a binary need not describe its parameters, so that is done here. */
static bool describe_opencl(const SweepJob *job, Program *program, Build *build, Error *error)
{
    cJSON *signatures = json_set(build->report, "signatures", cJSON_CreateArray());
    for (size_t role = 0; role < KERNEL_ROLES && build_kernel_name(job, role); role++) {
        KernelSignature signature;
        Kernel *kernel = build_opencl_kernel(program, build_kernel_name(job, role), error);
        if (!kernel || !kernel_signature(kernel, &signature, error))
            return false;
        cJSON_AddItemToArray(signatures, signature_to_json(&signature));
        free(signature.parameters);
    }

    build->image = temp_own(program_binary(program, &build->image_bytes, error), free);
    build->image_bytes = build->image ? build->image_bytes : 0;
    return true;
}

static void build_one(const SweepJob *job, Device *device, const char *macros,
                      uint64_t architecture, Build *build)
{
    char *log = NULL;
    Error error;

    bool ok = false;
    if (device) {
        uint64_t mark = device_mark(device);
        Program *program = build_opencl(job, device, (OpenclBuild){.macros = macros}, &log, &error);
        ok = program && describe_opencl(job, program, build, &error);
        device_release_since(device, mark);
    } else {
        build->image = temp_own(
            nvcc_compile(job, macros, architecture, &build->image_bytes, &log, &error), free);
        ok = build->image != NULL;
    }

    if (!ok)
        json_set_text(build->report, "error", error.message);
    if (log)
        cJSON_AddStringToObject(build->report, "log", log);
    free(log);
}

void build_serve(Channel *channel, const DeviceInfo *info, const cJSON *request)
{
    /* A device may admit only one process, which must then build by itself. */
    Error refusal;
    SweepJob job;
    bool has_job = sweep_job_receive(channel, request, &job, &refusal);
    Device *device = info ? device_open(info, &refusal) : NULL;
    uint64_t architecture = whole_or_zero(json_number(request, "architecture"));

    const cJSON *macros = NULL;
    cJSON_ArrayForEach(macros, json_get(request, "build"))
    {
        Build build = {json_temp(cJSON_CreateObject()), .image = NULL};
        if (has_job && (device || !info))
            build_one(&job, device, macros->valuestring, architecture, &build);
        build_send(channel, &build);
    }
    device_close(device);
}
