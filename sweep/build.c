#include "sweep/build.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"
#include "sweep/nvcc.h"
#include "sweep/signature.h"

const char *build_kernel_name(const SweepJob *job, size_t role)
{
    return role == 0 ? job->kernel : job->reference_kernel;
}

Program *build_opencl(const SweepJob *job, Device *device, OpenclBuild build, char **log,
                      Error *error)
{
    int folder = source_open_folder(&job->source);
    char *text = source_text_to_compile(&job->source, folder);
    text_append(&text, "%s", build.extra_text ? build.extra_text : "");
    char *macros = macros_as_options(build.macros);
    char *options = text_format("-cl-kernel-arg-info %s %s", job->build_options, macros);
    if (strstr(text, "include"))
        text_append(&options, " -I /proc/self/fd/%d", folder);

    ProgramParams params = {&(ProgramSource){job->source.path, text, NULL}, options,
                            .opencl_binary = build.binary,
                            .opencl_binary_bytes = build.binary_bytes, .log = log};
    Program *program = program_build(device, &params, error);
    close(folder);
    free(options);
    free(macros);
    free(text);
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

/* Two letters from a to p for each byte. */
static void set_bytes(cJSON *message, const char *key, const void *bytes, size_t count)
{
    char *text = alloc_array(2 * count + 1, 1);
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = (char)('a' + ((const unsigned char *)bytes)[i] / 16);
        text[2 * i + 1] = (char)('a' + ((const unsigned char *)bytes)[i] % 16);
    }
    cJSON_AddStringToObject(message, key, text);
    free(text);
}

char *build_member_bytes(const cJSON *message, const char *key, size_t *bytes)
{
    const char *text = json_text(message, key);
    *bytes = text ? strlen(text) / 2 : 0;

    char *decoded = text ? alloc_array(*bytes + 1, 1) : NULL;
    for (size_t i = 0; i < *bytes; i++)
        decoded[i] = (char)((text[2 * i] - 'a') * 16 + text[2 * i + 1] - 'a');
    return decoded;
}

/* A program that is loaded from a binary need not describe its parameters, so that is done here. */
static bool describe_opencl(const SweepJob *job, Program *program, cJSON *answer, Error *error)
{
    cJSON *signatures = json_set(answer, "signatures", cJSON_CreateArray());
    for (size_t role = 0; role < KERNEL_ROLES && build_kernel_name(job, role); role++) {
        KernelSignature signature;
        Kernel *kernel = build_opencl_kernel(program, build_kernel_name(job, role), error);
        if (!kernel || !kernel_signature(kernel, &signature, error))
            return false;
        cJSON_AddItemToArray(signatures, signature_to_json(&signature));
        free(signature.parameters);
    }

    size_t bytes = 0;
    void *binary = program_binary(program, &bytes, error);
    if (binary)
        set_bytes(answer, "image", binary, bytes);
    free(binary);
    return true;
}

static cJSON *build_one(const SweepJob *job, Device *device, const char *macros,
                        uint64_t architecture)
{
    cJSON *answer = cJSON_CreateObject();
    char *log = NULL;
    Error error;

    bool ok = false;
    if (device) {
        uint64_t mark = device_mark(device);
        Program *program = build_opencl(job, device, (OpenclBuild){.macros = macros}, &log, &error);
        ok = program && describe_opencl(job, program, answer, &error);
        device_release_since(device, mark);
    } else {
        size_t bytes = 0;
        char *image = nvcc_compile(job, macros, architecture, &bytes, &log, &error);
        ok = image != NULL;
        if (image)
            set_bytes(answer, "image", image, bytes);
        free(image);
    }

    if (!ok)
        json_set_text(answer, "error", error.message);
    if (log)
        cJSON_AddStringToObject(answer, "log", log);
    free(log);
    return answer;
}

void build_serve(Channel *channel, const DeviceInfo *info, const SweepJob *job,
                 const cJSON *request)
{
    /* A device may admit only one process, which must then build by itself. */
    Error refusal;
    Device *device = info ? device_open(info, &refusal) : NULL;
    uint64_t architecture = whole_or_zero(json_number(request, "architecture"));

    const cJSON *macros = NULL;
    cJSON_ArrayForEach(macros, json_get(request, "build")) channel_send(
        channel, info && !device ? cJSON_CreateObject()
                                 : build_one(job, device, macros->valuestring, architecture));
    device_close(device);
}
