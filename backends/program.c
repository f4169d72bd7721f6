/* Programs and their kernels. Programs can be built side by side, before they are needed. */
#include "backends/backend_ops.h"

#include <pthread.h>
#include <string.h>

#include "core/text.h"

typedef struct {
    Program *program;
    pthread_t thread;
    bool started;
    bool built;
} Build;

static void *run_build(void *context)
{
    Build *build = context;
    Error refusal;
    const Backend *backend = build->program->base.device->info->backend;
    build->built = backend->program_build(build->program, &build->program->ahead, &refusal);
    return NULL;
}

void programs_build_ahead(Device *device, const ProgramParams *params, size_t count)
{
    if (!device->info->backend->compiles)
        return;

    Build *builds = temp_array(count, sizeof *builds);
    for (size_t i = 0; i < count; i++) {
        builds[i].program = resource_new(device, RESOURCE_PROGRAM, sizeof(Program));
        builds[i].program->ahead =
            (ProgramParams){.source = params[i].source, .opencl_options = params[i].opencl_options};
        builds[i].started = pthread_create(&builds[i].thread, NULL, run_build, &builds[i]) == 0;
    }

    for (size_t i = 0; i < count; i++) {
        if (builds[i].started)
            pthread_join(builds[i].thread, NULL);
    }
    for (size_t i = 0; i < count; i++)
        resource_keep_if(builds[i].built, &builds[i].program->base);
}

static const char *options_of(const ProgramParams *params)
{
    const char *options = params->opencl_options ? params->opencl_options : "";
    return options + strspn(options, " ");
}

static Program *program_built_ahead(const Device *device, const ProgramParams *params)
{
    if (params->non_uniform_groups || params->opencl_binary)
        return NULL;

    for (Resource *at = device->newest; at; at = at->older) {
        Program *program = (Program *)at;
        if (at->kind == RESOURCE_PROGRAM && program->ahead.source == params->source &&
            text_equal(options_of(&program->ahead), options_of(params)))
            return program;
    }
    return NULL;
}

Program *program_build(Device *device, const ProgramParams *params, Error *error)
{
    if (params->non_uniform_groups && !device->info->features.non_uniform_groups) {
        error_unsupported(error, "the device has no non-uniform groups");
        return NULL;
    }

    Program *program = program_built_ahead(device, params);
    if (program)
        return program;

    program = resource_new(device, RESOURCE_PROGRAM, sizeof *program);
    bool built = device->info->backend->program_build(program, params, error) ||
                 error_wrap(error, "building the %s kernels", params->source->name);
    return resource_keep_if(built, &program->base);
}

Kernel *kernel_create_bare(Program *program, const char *name, Error *error)
{
    Device *device = program->base.device;
    Kernel *kernel = resource_new(device, RESOURCE_KERNEL, sizeof *kernel);
    bool created = device->info->backend->kernel_create(kernel, program, name, error) ||
                   error_wrap(error, "kernel %s", name);
    return resource_keep_if(created, &kernel->base);
}

Kernel *kernel_create(Program *program, const char *name, Error *error)
{
    const Backend *backend = program->base.device->info->backend;
    Kernel *kernel = kernel_create_bare(program, name, error);
    if (kernel && backend->kernel_limits)
        kernel->limits = backend->kernel_limits(kernel);
    return kernel;
}

bool kernel_signature(const Kernel *kernel, KernelSignature *signature, Error *error)
{
    const Backend *backend = kernel->base.device->info->backend;
    if (!backend->kernel_signature)
        return error_unsupported(error, "the driver does not describe a kernel's parameters");

    *signature = (KernelSignature){0};
    return backend->kernel_signature(kernel, signature, error);
}

char *program_kernel_names(const Program *program)
{
    const Backend *backend = program->base.device->info->backend;
    return backend->kernel_names ? backend->kernel_names(program) : NULL;
}

void *program_binary(const Program *program, size_t *bytes, Error *error)
{
    const Backend *backend = program->base.device->info->backend;
    if (backend->program_binary)
        return backend->program_binary(program, bytes, error);

    error_unsupported(error, "the driver gives no program binaries");
    return NULL;
}
