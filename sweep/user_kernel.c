#include "sweep/user_kernel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"
#include "sweep/nvcc.h"
#include "sweep/ptx.h"
#include "sweep/shapes.h"

/* A driver compiles a copy of the text. This makes its log name the user's file. */
static char *opencl_text(const KernelSource *source)
{
    char *name = text_clean(basename(source->path));
    for (char *at = name; (at = strpbrk(at, "\"\\"));)
        *at = '_';

    char *text = text_format("#line 1 \"%s\"\n%s", name, source->text);
    free(name);
    return text;
}

/* And the open folder lets it find the headers beside that file. It goes by its descriptor, since
 * drivers split their options at spaces and disagree about quotes. */
static int open_folder(const KernelSource *source)
{
    char *folder = text_format("%.*s.", (int)(basename(source->path) - source->path), source->path);
    int descriptor = open(folder, O_PATH);
    free(folder);
    return descriptor;
}

static bool build_opencl(UserKernel *user, KernelSignature *signature, char **log, Error *error)
{
    const SweepJob *job = user->job;
    char *text = opencl_text(&job->source);
    int folder = open_folder(&job->source);
    char *options = text_format("-cl-kernel-arg-info %s", job->build_options);
    if (strstr(text, "include"))
        text_append(&options, " -I /proc/self/fd/%d", folder);

    ProgramParams params = {&(ProgramSource){job->source.path, text, NULL}, options, .log = log};
    Program *program = program_build(user->lab->device, &params, error);
    close(folder);
    free(options);
    free(text);
    if (!program)
        return false;

    user->kernel = kernel_create(program, job->kernel, error);
    if (user->kernel)
        return kernel_signature(user->kernel, signature, error);

    char *names = program_kernel_names(program);
    if (names)
        error_set(error, "there is no kernel '%.100s'; the file has %s", job->kernel,
                  *names ? names : "none");
    free(names);
    return false;
}

static bool build_cuda(UserKernel *user, KernelSignature *signature, char **log, Error *error)
{
    const SweepJob *job = user->job;
    char *ptx = job->source.language == LANGUAGE_PTX
                    ? text_copy(job->source.text)
                    : nvcc_compile(job, user->lab->info->limits.cuda_architecture, log, error);

    ProgramParams params = {&(ProgramSource){job->source.path, NULL, ptx}, .log = log};
    Program *program = ptx ? program_build(user->lab->device, &params, error) : NULL;
    char *entry = program ? ptx_find_kernel(ptx, job->kernel, signature, error) : NULL;
    user->kernel = entry ? kernel_create(program, entry, error) : NULL;

    free(entry);
    free(ptx);
    return user->kernel != NULL;
}

/* The signature gives all three sides, of which the launch has only as many as the global size. */
static bool take_required_local(UserKernel *user, Shape required, Error *error)
{
    const SweepJob *job = user->job;
    for (size_t i = 0; required.dims && i < job->globals.count; i++) {
        Shape global = job->globals.shapes[i];
        for (size_t d = 0; d < MAX_DIMS; d++) {
            if (d >= global.dims && required.size[d] > 1)
                return error_set(error, "it requires groups of %s, so --global needs %zu sides",
                                 shape_text(required).text, d + 1);
            if (!job->pad && global.size[d] % required.size[d] != 0)
                return error_set(error,
                                 "it requires groups of %s, which do not divide %s; if it guards "
                                 "its accesses, add --pad",
                                 shape_text(required).text, shape_text(global).text);
        }
        user->required_local = required;
        user->required_local.dims = global.dims;
    }
    return true;
}

bool user_kernel_build(UserKernel *user, const SweepJob *job, Lab *lab, char **log, Error *error)
{
    *user = (UserKernel){.job = job, .lab = lab};

    KernelSignature signature = {0};
    bool opencl = job->source.language == LANGUAGE_OPENCL;
    if (!(opencl ? build_opencl : build_cuda)(user, &signature, log, error))
        return false;

    return (argument_list_check(&job->arguments, &signature, opencl, error) &&
            take_required_local(user, signature.required_local, error)) ||
           error_wrap(error, "kernel %s", job->kernel);
}

bool user_kernel_resize(UserKernel *user, Shape global, Error *error)
{
    const ArgumentList *list = &user->job->arguments;
    size_t bytes[MAX_ARGS] = {0};
    uint64_t total = 0;
    uint64_t largest = 0;

    for (size_t i = 0; i < list->count; i++) {
        if (user->buffers[i])
            resource_release(&user->buffers[i]->base);
        user->buffers[i] = NULL;

        Arg arg = {0};
        if (list->arguments[i].kind == ARG_BUFFER &&
            !argument_resolve(&list->arguments[i], global, (Shape){0}, &arg, error))
            return false;
        bytes[i] = arg.bytes;
        total += arg.bytes;
        largest = max_u64(largest, arg.bytes);
    }

    uint64_t memory = user->lab->info->limits.global_memory_bytes;
    if (memory && total > memory)
        return error_unsupported(error, "the buffers take %zu bytes, and the device has %zu",
                                 (size_t)total, (size_t)memory);

    user->global = global;
    for (size_t i = 0; i < list->count; i++) {
        user->buffers[i] = bytes[i] ? buffer_create(user->lab->device, bytes[i], error) : NULL;
        if (bytes[i] && !user->buffers[i])
            return error_unsupported(error, "--arg '%.100s': %s", list->arguments[i].spec,
                                     error->message);
    }

    free(user->staging);
    user->staging = alloc_array(divide_up(largest, sizeof(uint64_t)), sizeof(uint64_t));
    return true;
}

bool user_kernel_fill(const UserKernel *user, Error *error)
{
    Random seeds = {user->job->seed};

    bool ok = true;
    for (size_t i = 0; ok && i < MAX_ARGS; i++) {
        Buffer *buffer = user->buffers[i];
        if (!buffer)
            continue;
        argument_fill(&user->job->arguments.arguments[i], user->global, random_next(&seeds),
                      user->staging, buffer->bytes);
        ok = buffer_write(user->lab->queue, buffer, user->staging, buffer->bytes, error);
    }
    return ok;
}

bool user_kernel_checksum(const UserKernel *user, uint64_t *checksum, Error *error)
{
    const uint64_t odd_factor = 0x9E3779B97F4A7C15;

    uint64_t sum = 0;
    for (size_t i = 0; i < MAX_ARGS; i++) {
        const Buffer *buffer = user->buffers[i];
        if (!buffer)
            continue;

        size_t words = divide_up(buffer->bytes, sizeof sum);
        user->staging[words - 1] = 0;
        if (!buffer_read(user->lab->queue, buffer, user->staging, buffer->bytes, error))
            return false;
        for (size_t w = 0; w < words; w++)
            sum = (sum ^ (sum >> 32) ^ user->staging[w]) * odd_factor;
    }
    *checksum = sum;
    return true;
}

uint64_t launch_local_bytes(const Launch *launch)
{
    uint64_t bytes = launch->kernel->limits.local_memory_bytes;
    for (size_t i = 0; i < MAX_ARGS; i++)
        bytes += launch->args[i].kind == ARG_LOCAL ? launch->args[i].bytes : 0;
    return bytes;
}

bool user_kernel_launch(const UserKernel *user, Shape local, Launch *launch)
{
    *launch = (Launch){user->kernel, shape_padded(user->global, local), .local = local};

    Error unfit;
    const ArgumentList *list = &user->job->arguments;
    for (size_t i = 0; i < list->count; i++) {
        if (user->buffers[i])
            launch->args[i] = arg_buffer(user->buffers[i]);
        else if (!argument_resolve(&list->arguments[i], user->global, local, &launch->args[i],
                                   &unfit))
            return false;
    }

    /* PoCL does not refuse too much local memory: it crashes. */
    const DeviceLimits *limits = &user->lab->info->limits;
    return shape_within_limits(local, limits) &&
           (user->job->pad || shape_equal(launch->global, user->global)) &&
           (!limits->local_memory_bytes ||
            launch_local_bytes(launch) <= limits->local_memory_bytes);
}
