#include "harness/timing/builtins.h"

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

extern const ProgramSource builtins_program;

/* The bits that builtins.cl sets. NVIDIA's is taken from the device's features instead. */
enum {
    VENDOR_AMD = 1,
    VENDOR_INTEL = 2,
    VENDOR_ARM = 4,
    VENDOR_KHRONOS = 8,
    VENDOR_NVIDIA = 16
};

/* Within a kind, the best comes first. scripts/vendors compiles each of these options. */
static const Builtin BUILTINS[] = {
    {BUILTIN_UNIT_ID, VENDOR_NVIDIA, "%smid", "-DNVIDIA_PTX", 0},
    {BUILTIN_CYCLES, VENDOR_NVIDIA, "%clock64", "-DNVIDIA_PTX", 0},
    {BUILTIN_CLOCK, VENDOR_NVIDIA, "%globaltimer", "-DNVIDIA_PTX", 1e-3},

    {BUILTIN_UNIT_ID, VENDOR_AMD, "AMD hardware-id register", "-DUNIT_ID_AMD", 0},
    {BUILTIN_CYCLES, VENDOR_AMD, "s_memtime or SHADER_CYCLES", "-DCYCLES_AMD", 0},
    {BUILTIN_CLOCK, VENDOR_AMD, "__builtin_readsteadycounter", "-DCLOCK_AMD", 0},
    {BUILTIN_CLOCK, VENDOR_AMD, "s_memrealtime", "-DCLOCK_AMD_REALTIME", 0},

    {BUILTIN_UNIT_ID_CANDIDATE, VENDOR_INTEL, "intel_get_subslice_id", "-DUNIT_ID_INTEL_SUBSLICE",
     0},
    {BUILTIN_UNIT_ID_CANDIDATE, VENDOR_INTEL, "intel_get_dual_subslice_id", "-DUNIT_ID_INTEL_DUAL",
     0},
    {BUILTIN_UNIT_ID_CANDIDATE, VENDOR_INTEL,
     "intel_get_dual_subslice_id and intel_get_subslice_id", "-DUNIT_ID_INTEL_BOTH", 0},
    {BUILTIN_CYCLES, VENDOR_INTEL, "intel_get_cycle_counter", "-DCYCLES_INTEL", 0},

    {BUILTIN_UNIT_ID, VENDOR_ARM, "cl_arm_core_id", "-DUNIT_ID_ARM", 0},

    /* Only OpenCL C 3.0 has the feature that declares the device-wide clock. */
    {BUILTIN_CLOCK, VENDOR_KHRONOS, "cl_khr_kernel_clock", "-cl-std=CL3.0 -DCLOCK_KHRONOS", 0},
};

/* The vendors whose built-ins the compiler knows; 0 if the kernel that finds out does not run. */
static uint32_t find_vendors(const Lab *lab)
{
    Error ignored;
    uint64_t mark = device_mark(lab->device);
    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &builtins_program}, &ignored);
    Kernel *kernel = program ? kernel_create(program, "find_vendors", &ignored) : NULL;
    Buffer *buffer = kernel ? buffer_create(lab->device, sizeof(uint32_t), &ignored) : NULL;

    uint32_t vendors = 0;
    bool ran =
        buffer &&
        queue_launch(lab->queue,
                     &(Launch){kernel, shape_1d(1), shape_1d(1), .args = {arg_buffer(buffer)}},
                     &ignored) &&
        buffer_read(lab->queue, buffer, &vendors, sizeof vendors, &ignored);
    device_release_since(lab->device, mark);
    return ran ? vendors : 0;
}

static const Builtin **slot_of(Builtins *builtins, BuiltinKind kind)
{
    return kind == BUILTIN_UNIT_ID  ? &builtins->unit_id
           : kind == BUILTIN_CYCLES ? &builtins->cycles
                                    : &builtins->clock;
}

/* Adds one built-in after another to the options, and keeps those that the driver takes. */
static Program *build_for(const Lab *lab, const ProgramSource *source, const char *opencl_options,
                          unsigned wanted, uint32_t vendors, Builtins *found, Error *error)
{
    *found = (Builtins){0};
    Program *program = NULL;
    const char *accepted = opencl_options ? opencl_options : "";
    const char *last_added = NULL;

    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + COUNT_OF(BUILTINS); builtin++) {
        const Builtin **slot = slot_of(found, builtin->kind);
        if (!(builtin->vendor & vendors) || !(builtin->kind & wanted) || *slot)
            continue;
        if (text_equal(builtin->opencl_options, last_added)) {
            *slot = builtin;
            continue;
        }

        Error refusal;
        const char *options = temp_format("%s %s", accepted, builtin->opencl_options);
        Program *built = program_build(
            lab->device, &(ProgramParams){.source = source, .opencl_options = options}, &refusal);
        if (built) {
            accepted = options;
            last_added = builtin->opencl_options;
            *slot = builtin;
            program = built;
        }
    }

    ProgramParams plain = {.source = source, .opencl_options = opencl_options};
    return program ? program : program_build(lab->device, &plain, error);
}

Program *builtins_build(const Lab *lab, const ProgramSource *source, const char *opencl_options,
                        unsigned wanted, Builtins *found, Error *error)
{
    uint32_t vendors = lab->info->features.ptx ? VENDOR_NVIDIA : find_vendors(lab);
    return build_for(lab, source, opencl_options, wanted & ~(unsigned)BUILTIN_UNIT_ID_CANDIDATE,
                     vendors, found, error);
}

Program *builtins_build_ptx(const Lab *lab, const ProgramSource *source, bool *has_ptx,
                            Error *error)
{
    Builtins found;
    uint32_t vendors = lab->info->features.ptx ? VENDOR_NVIDIA : 0;
    Program *program = build_for(lab, source, NULL, BUILTIN_CLOCK, vendors, &found, error);
    *has_ptx = found.clock != NULL;
    return program;
}

Program *builtins_build_ptx_or_cpu(const Lab *lab, const ProgramSource *source, bool *has_ptx,
                                   Error *error)
{
    if (lab->info->type != DEVICE_CPU)
        return builtins_build_ptx(lab, source, has_ptx, error);

    *has_ptx = false;
    return program_build(lab->device, &(ProgramParams){source, .opencl_options = "-DON_CPU"},
                         error);
}

size_t builtins_unit_id_candidates(const Lab *lab, const Builtin *found[MAX_UNIT_ID_CANDIDATES])
{
    uint32_t vendors = find_vendors(lab);
    size_t count = 0;
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + COUNT_OF(BUILTINS); builtin++) {
        if (builtin->kind == BUILTIN_UNIT_ID_CANDIDATE && (builtin->vendor & vendors) &&
            count < MAX_UNIT_ID_CANDIDATES)
            found[count++] = builtin;
    }
    return count;
}
