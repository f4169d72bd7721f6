/* The vendors' ways to a unit id and a clock. Each is tried in a build of its own, so that a
 * refusal costs only that feature. */
#include "probes/placement/recorder.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/text.h"

extern const ProgramSource placement_program;

/* As in kernel.cl. */
enum {
    EXTENSION_AMD = 1,
    EXTENSION_INTEL = 2,
    EXTENSION_ARM = 4,
    EXTENSION_KHRONOS = 8
};

static const struct {
    uint32_t extension;
    const char *name;
    const char *options;
} UNIT_IDS[] = {
    {EXTENSION_AMD, "AMD hardware-id register", "-DUNIT_ID_AMD"},
    {EXTENSION_INTEL, "intel_get_dual_subslice_id", "-DUNIT_ID_INTEL_DUAL"},
    {EXTENSION_INTEL, "intel_get_subslice_id", "-DUNIT_ID_INTEL"},
    {EXTENSION_ARM, "cl_arm_core_id", "-DUNIT_ID_ARM"},
};

/* Leaves build->kernel as it is on failure. */
static bool compile(Device *device, const char *options, KernelBuild *build, Error *error)
{
    ProgramParams params = {.source = &placement_program, .opencl_options = options};
    Program *program = program_build(device, &params, error);
    Kernel *kernel = program ? kernel_create(program, "record_placement", error) : NULL;
    if (kernel)
        build->kernel = kernel;
    return kernel != NULL;
}

bool build_portable(Device *device, KernelBuild *build, Error *error)
{
    return compile(device, NULL, build, error);
}

void build_try_nvidia(const Lab *lab, KernelBuild *build)
{
    const double us_per_ns = 1e-3;

    Error refusal;
    Program *program = lab_build_ptx(lab, &placement_program);
    Kernel *kernel = program ? kernel_create(program, "record_placement", &refusal) : NULL;
    if (kernel)
        *build = (KernelBuild){kernel, "%smid", "%globaltimer", us_per_ns};
}

void build_try_extensions(Device *device, uint32_t extensions, KernelBuild *build)
{
    Error refusal;
    const char *unit_options = "";
    for (size_t i = 0; i < COUNT_OF(UNIT_IDS) && !build->unit_id; i++) {
        if ((extensions & UNIT_IDS[i].extension) && compile(device, UNIT_IDS[i].options, build, &refusal)) {
            build->unit_id = UNIT_IDS[i].name;
            unit_options = UNIT_IDS[i].options;
        }
    }

    /* Only OpenCL C 3.0 has the feature that declares the device-wide clock. */
    char *options = text_format("%s -cl-std=CL3.0 -DCLOCK_KHRONOS", unit_options);
    if ((extensions & EXTENSION_KHRONOS) && compile(device, options, build, &refusal)) {
        build->clock = "cl_khr_kernel_clock";
        build->tick_us = NAN;
    }
    free(options);
}
