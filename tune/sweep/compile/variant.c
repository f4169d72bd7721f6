#include "tune/sweep/compile/variant.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/clock.h"
#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/sweep/compile/nvcc.h"
#include "tune/sweep/compile/ptx.h"
#include "tune/sweep/job/recorded.h"

size_t variants_find(Variants *variants, const char *macros)
{
    for (size_t i = variants->count; i-- > 0;) {
        if (text_equal(variants->all[i]->macros, macros))
            return i;
    }

    Variant *variant = alloc_array(1, sizeof *variant);
    variant->macros = text_copy(macros);
    APPEND(variants->all, variants->count) = variant;
    return variants->count - 1;
}

static bool load_opencl(const Variants *variants, Variant *variant, const Build *build,
                        Kernel **kernels, KernelTraits *traits, Error *error)
{
    const SweepJob *job = variants->job;
    OpenclBuild built = {variant->macros, .binary = build->image_bytes ? build->image : NULL,
                         .binary_bytes = build->image_bytes};
    variant->program = build_opencl(job, variants->lab->device, built, &variant->log, error);

    bool ok = variant->program != NULL;
    for (size_t role = 0; ok && role < KERNEL_ROLES && build_kernel_name(job, role); role++) {
        kernels[role] = build_opencl_kernel(variant->program, build_kernel_name(job, role), error);
        const cJSON *described =
            cJSON_GetArrayItem(json_get(build->report, "signatures"), (int)role);
        if (described)
            traits[role].signature = signature_from_json(described);
        ok = kernels[role] &&
             (described || kernel_signature(kernels[role], &traits[role].signature, error));
    }
    return ok;
}

static bool load_cuda(const Variants *variants, Variant *variant, const Build *build,
                      Kernel **kernels, KernelTraits *traits, Error *error)
{
    const SweepJob *job = variants->job;
    const char *image = build->image_bytes ? build->image : job->source.text;
    size_t bytes = build->image_bytes ? build->image_bytes : job->source.bytes;
    ProgramSource source = {job->source.path, NULL, image};
    variant->program = program_build(variants->lab->device,
                                     &(ProgramParams){&source, .log = &variant->log}, error);
    variant->ptx = text_copy(job->is_recorded ? "" : nvcc_ptx_of(image, bytes));
    if (job->is_recorded) {
        traits->signature = recorded_cuda_signature(&job->arguments, job->kernel);
        if (strncmp(job->kernel, "_Z", 2) == 0)
            variant->full_name = demangle_name(job->kernel);
        *kernels = variant->program ? kernel_create(variant->program, job->kernel, error) : NULL;
        return *kernels != NULL;
    }

    bool ok = variant->program != NULL;
    for (size_t role = 0; ok && role < KERNEL_ROLES && build_kernel_name(job, role); role++) {
        const char *instance = ptx_pointer_target(variant->ptx, NVCC_INSTANCE_POINTERS[role]);
        const char *entry = ptx_find_kernel(
            variant->ptx, instance ? instance : build_kernel_name(job, role), &traits[role], error);
        if (entry && role == 0)
            variant->full_name = demangle_name(entry);
        kernels[role] = entry ? kernel_create(variant->program, entry, error) : NULL;
        ok = kernels[role] != NULL;
        if (!entry && job->source.is_binary && !strstr(variant->ptx, ".version"))
            error_set(error, "it has no PTX to read the parameters from; build it with -Xfatbin "
                             "-compress=false");
        else if (!entry && !strstr(variant->ptx, ".entry"))
            error_set(error, "%s; name a template with its arguments, as in 'smooth<8>'",
                      error->message);
    }
    return ok;
}

/* OpenCL names a parameter's type but not its size, and not every driver checks that. So a kernel
 * is added that tells the size of each type of the user's own. If that fails, they stay unknown. */
static void find_value_sizes(const Variants *variants, const Variant *variant,
                             KernelSignature *signature)
{
    char *body = NULL;
    for (size_t i = 0; i < signature->count; i++) {
        const KernelParameter *parameter = &signature->parameters[i];
        size_t lanes = 0;
        if (parameter->kind == ARG_VALUE && *parameter->type &&
            !element_find(parameter->type, &lanes))
            text_append(&body, "wgprobe_out[%zu] = sizeof(%s);\n", i, parameter->type);
    }
    if (!body)
        return;

    const Lab *lab = variants->lab;
    uint64_t mark = device_mark(lab->device);
    const char *text = temp_format("__kernel void wgprobe_sizes(__global uint *wgprobe_out) {\n%s}",
                                   temp_keep(body));
    char *log = NULL;
    Error error;
    size_t bytes = signature->count * sizeof(uint32_t);
    uint32_t *sizes = temp_array(bytes, 1);

    Program *program =
        build_opencl(variants->job, lab->device, (OpenclBuild){variant->macros, .extra_text = text},
                     &log, &error);
    Kernel *kernel = program ? kernel_create(program, "wgprobe_sizes", &error) : NULL;
    Buffer *out = kernel ? buffer_create(lab->device, bytes, &error) : NULL;
    Launch launch = {kernel, shape_1d(1), shape_1d(1), .args = {arg_buffer(out)}};
    if (out && buffer_clear(lab->queue, out, &error) && queue_launch(lab->queue, &launch, &error) &&
        buffer_read(lab->queue, out, sizes, bytes, &error)) {
        for (size_t i = 0; i < signature->count; i++)
            signature->parameters[i].bytes = sizes[i];
    }

    device_release_since(lab->device, mark);
    free(log);
}

/* A kernel declares all three sides, of which a launch has only as many as its grid. */
static bool fit_to_grid(const char *what, Shape declared, uint32_t dims, Shape *shape, Error *error)
{
    for (size_t d = dims; declared.dims && d < MAX_DIMS; d++) {
        if (declared.size[d] > 1)
            return error_set(error, "it requires %s of %s, so --global needs %zu sides", what,
                             shape_text(declared).text, d + 1);
    }
    *shape = declared;
    shape->dims = declared.dims ? dims : 0;
    return true;
}

/* --cluster and --cooperative are for the swept kernel, and not for the reference kernel. */
static bool find_needs(const SweepJob *job, size_t role, const KernelTraits *traits,
                       LaunchNeeds *needs, Error *error)
{
    uint32_t dims = role ? job->globals.shapes[0].dims : sweep_job_dims(job);
    Shape asked = role ? (Shape){0} : job->cluster;
    needs->is_cluster_declared = traits->cluster.dims > 0;
    needs->cooperative = traits->is_cooperative || (!role && job->cooperative);

    if (asked.dims && traits->cluster.dims &&
        memcmp(asked.size, traits->cluster.size, sizeof asked.size) != 0)
        return error_set(error, "it declares clusters of %s, so leave out --cluster",
                         shape_text(traits->cluster).text);
    if (needs->cooperative && (asked.dims || traits->cluster.dims))
        return error_set(error, "a cooperative launch in clusters cannot be swept");
    return fit_to_grid("groups", traits->signature.required_local, dims, &needs->local, error) &&
           fit_to_grid("clusters", asked.dims ? asked : traits->cluster, dims, &needs->cluster,
                       error);
}

static bool check_traits(const SweepJob *job, Variant *variant, const KernelTraits *traits,
                         Error *error)
{
    bool opencl = job->source.language == LANGUAGE_OPENCL;
    variant->reference_takes_local = opencl && traits[1].signature.count == job->arguments.count;

    for (size_t role = 0; role < KERNEL_ROLES && build_kernel_name(job, role); role++) {
        LaunchNeeds *needs = &variant->needs[role];
        bool fits = job->is_recorded
                        ? recorded_check_signature(&job->arguments, &traits[role].signature, error)
                        : signature_check(&traits[role], &job->arguments,
                                          role ? variant->reference_takes_local : opencl,
                                          &needs->null_pointers, error);
        if (!fits || !find_needs(job, role, &traits[role], needs, error))
            return error_wrap(error, "kernel %s", build_kernel_name(job, role));
    }
    return true;
}

static void load(Variants *variants, Variant *variant, const Build *build)
{
    Error *error = &variant->failure;
    if (json_text(build->report, "error")) {
        error_set(error, "%s", json_text(build->report, "error"));
        variant->log = text_copy(json_text(build->report, "log"));
        return;
    }

    Kernel *kernels[KERNEL_ROLES] = {0};
    KernelTraits traits[KERNEL_ROLES] = {0};
    bool opencl = variants->job->source.language == LANGUAGE_OPENCL;
    bool ok = (opencl ? load_opencl : load_cuda)(variants, variant, build, kernels, traits, error);
    if (ok && opencl && !variants->has_signature && !variants->job->is_recorded)
        find_value_sizes(variants, variant, &traits[0].signature);

    if (ok && check_traits(variants->job, variant, traits, error)) {
        variant->kernel = kernels[0];
        variant->reference = kernels[1];
    }
    if (variant->kernel && !variants->has_signature) {
        variants->signature = traits[0].signature;
        variants->has_signature = true;
    } else {
        free(traits[0].signature.parameters);
    }
    free(traits[1].signature.parameters);
}

static bool is_due(const Variant *variant)
{
    return variant->wanted && !variant->tried;
}

bool variants_load(Variants *variants, Error *error)
{
    Channel *channel = variants->progress->channel;
    cJSON *request = cJSON_CreateObject();
    cJSON *list = json_set(request, "build", cJSON_CreateArray());
    for (size_t i = 0; i < variants->count; i++) {
        if (is_due(variants->all[i]))
            cJSON_AddItemToArray(list, cJSON_CreateString(variants->all[i]->macros));
    }
    channel_send(channel, request);

    for (size_t i = 0; i < variants->count; i++) {
        Variant *variant = variants->all[i];
        if (!is_due(variant))
            continue;

        progress_tell(variants->progress, PHASE_BUILD, false,
                      temp_format("building the kernel%s%s", *variant->macros ? " with " : "",
                                  variant->macros));
        request = cJSON_CreateObject();
        json_set_text(request, "image_for", variant->macros);
        channel_send(channel, request);

        TempMark mark = temp_mark();
        Build build = build_receive(channel, channel_receive(channel), HUGE_VAL);
        load(variants, variant, &build);
        temp_release(mark);
        variant->tried = true;

        *error = variant->failure;
        if (!variant->kernel && error->out_of_memory)
            return false;
    }
    return true;
}

/* The driver logs them only when it assembles a program, and not when it finds that in its cache.
 * Its binaries are PTX, so one more variable makes a program that it has not seen. */
void variant_find_registers(const Variants *variants, const Variant *variant)
{
    const Lab *lab = variants->lab;
    if (variant->ptx || variant->kernel->limits.registers || !lab->info->features.ptx)
        return;

    Error error;
    size_t bytes = 0;
    const char *binary = temp_keep(program_binary(variant->program, &bytes, &error));
    if (!binary)
        return;

    const char *ptx =
        temp_format("%.*s\n.global .u32 wgprobe_%.0f;\n", (int)bytes, binary, clock_now_us());
    char *log = NULL;
    uint64_t mark = device_mark(lab->device);
    OpenclBuild build = {variant->macros, .binary = ptx, .binary_bytes = strlen(ptx) + 1};
    Program *program = build_opencl(variants->job, lab->device, build, &log, &error);
    Kernel *kernel = program ? kernel_create(program, variants->job->kernel, &error) : NULL;
    if (kernel)
        variant->kernel->limits.registers = kernel->limits.registers;

    device_release_since(lab->device, mark);
    free(log);
}

void variants_free(Variants *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        free(variants->all[i]->macros);
        free(variants->all[i]->log);
        free(variants->all[i]->ptx);
        free(variants->all[i]->full_name);
        free(variants->all[i]);
    }
    free(variants->all);
    free(variants->signature.parameters);
}
