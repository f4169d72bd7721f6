/* Builds programs side by side, before they are needed. */
#include "backends/backend_ops.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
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

    Build *builds = alloc_array(count, sizeof *builds);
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
    free(builds);
}

static const char *options_of(const ProgramParams *params)
{
    const char *options = params->opencl_options ? params->opencl_options : "";
    return options + strspn(options, " ");
}

Program *program_built_ahead(const Device *device, const ProgramParams *params)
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
