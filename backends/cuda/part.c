/* Parts of a card, as green contexts. */
#include "backends/cuda/cuda_backend.h"

#include "core/alloc.h"

#if HAVE_GREEN_CONTEXTS

/* By default the driver rounds up to whole sets of units that can run clusters (8 on Hopper).
 * Other sizes need the flag, which CUDA 12.4's header lacks. */
static const unsigned SPLIT_FLAGS[] = {0, 1 /* CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING */};

static bool find_part(CUdevice device, uint64_t units, CUdevResource *part, Error *error)
{
    if (!cuda.device_resource || !cuda.resource_split || !cuda.resource_describe ||
        !cuda.green_create || !cuda.green_context)
        return error_unsupported(error, "a part of a card needs a driver for CUDA 12.4 or later");

    CUdevResource whole = {0};
    if (!cuda_check(cuda.device_resource(device, &whole, CU_DEV_RESOURCE_TYPE_SM),
                    "cuDeviceGetDevResource", error))
        return false;

    CUresult status = CUDA_SUCCESS;
    unsigned nearest = 0;
    for (size_t i = 0; i < COUNT_OF(SPLIT_FLAGS); i++) {
        unsigned count = 1;
        *part = (CUdevResource){0};
        status = cuda.resource_split(part, &count, &whole, NULL, SPLIT_FLAGS[i], (unsigned)units);
        if (status == CUDA_SUCCESS && count == 1)
            nearest = part->sm.smCount;
        if (nearest == units)
            return true;
    }

    if (nearest)
        return error_unsupported(error, "the driver makes no part of that size; the next is %u",
                                 nearest);
    return cuda_check(status, "cuDevSmResourceSplitByCount", error) &&
           error_unsupported(error, "the driver makes no part of that size");
}

bool cuda_restrict_units(DeviceInfo *info, uint64_t units, Error *error)
{
    /* Loading CUDA's device runtime gives a green context two more units, for good. */
    info->features.launch_from_device = false;

    CUdevice device = 0;
    CUdevResource part;
    return cuda_check(cuda.device_get(&device, (int)info->index), "cuDeviceGet", error) &&
           find_part(device, units, &part, error);
}

bool cuda_part_context(CUdevice device, uint64_t units, CUcontext *context, Error *error)
{
    CUdevResource part;
    CUdevResourceDesc description = NULL;
    CUgreenCtx green = NULL;
    return find_part(device, units, &part, error) &&
           cuda_check(cuda.resource_describe(&description, &part, 1), "cuDevResourceGenerateDesc",
                      error) &&
           cuda_check(cuda.green_create(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM),
                      "cuGreenCtxCreate", error) &&
           cuda_check(cuda.green_context(context, green), "cuCtxFromGreenCtx", error);
}

#else

bool cuda_restrict_units(DeviceInfo *info, uint64_t units, Error *error)
{
    return cuda_part_context((CUdevice)info->index, units, NULL, error);
}

bool cuda_part_context(CUdevice device, uint64_t units, CUcontext *context, Error *error)
{
    (void)device;
    (void)units;
    (void)context;
    return error_unsupported(error, "a part of a card needs a build with CUDA 12.4 or later");
}

#endif
