#include "backends/cuda/cuda_backend.h"

#include <stdlib.h>
#include <string.h>

#include "backends/mig.h"
#include "core/integers.h"
#include "core/text.h"

/* 0 if the driver does not know the attribute. */
static unsigned attribute(CUdevice device, CUdevice_attribute key)
{
    int value = 0;
    bool known = cuda.device_attribute(&value, key, device) == CUDA_SUCCESS;
    return known && value > 0 ? (unsigned)value : 0;
}

/* The driver API reports only its CUDA version; the release is the kernel module's. */
static char *driver_text(void)
{
    int version = 0;
    cuda.driver_version(&version);

    Error ignored;
    size_t length = 0;
    char *release = file_read("/sys/module/nvidia/version", 1 << 20, &length, &ignored);
    char *text = release ? text_format("%.*s, ", (int)strcspn(release, "\n"), release) : NULL;
    free(release);

    text_append(&text, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    return text;
}

static DeviceLimits device_limits(CUdevice device)
{
    size_t memory_bytes = 0;
    cuda.device_memory(&memory_bytes, device);

    return (DeviceLimits){
        .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_local_size = {attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                           attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                           attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        .local_memory_bytes =
            max_u64(attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                    attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
        .global_memory_bytes = memory_bytes,
        .max_buffer_bytes = memory_bytes,
        .cache_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        .clock_mhz = attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
        .subgroup_size = attribute(device, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .cuda_architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                             attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
    };
}

static DeviceFeatures device_features(CUdevice device)
{
    return (DeviceFeatures){
        .cooperative_launch =
            cuda.launch_cooperative && attribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH),
        .clusters = cuda.launch_extended && attribute(device, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH),
        .graphs = cuda.capture_begin && cuda.capture_end && cuda.graph_instantiate &&
                  cuda.graph_destroy && cuda.graph_launch && cuda.graph_exec_destroy,
        .dependent_launch = cuda.launch_extended &&
                            attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 9,
        .integrated = attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
        .launch_from_device = true,
        .ptx = true,
    };
}

/* Not 0000:00:00.0 for an unknown address, or all cards would pass for one. */
static char *device_pci(CUdevice device)
{
    int bus = 0;
    if (cuda.device_attribute(&bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device) != CUDA_SUCCESS)
        return NULL;
    return format_pci(attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID), (unsigned)bus,
                      attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID), 0);
}

static MpsState mps_state(CUdevice device)
{
    /* CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which older headers lack and older drivers refuse. */
    const CUdevice_attribute mps_enabled = 133;

    int enabled = 0;
    if (cuda.device_attribute(&enabled, mps_enabled, device) != CUDA_SUCCESS)
        return MPS_UNKNOWN;
    return enabled ? MPS_ON : MPS_OFF;
}

static DeviceInfo describe(CUdevice device)
{
    char name[256] = "";
    cuda.device_name(name, sizeof name - 1, device);

    CUuuid uuid = {{0}};
    if (cuda.device_uuid)
        cuda.device_uuid(&uuid, device);

    return (DeviceInfo){
        .name = text_copy(name),
        .platform = text_copy("NVIDIA CUDA"),
        .driver = driver_text(),
        .uuid = format_uuid((const unsigned char *)uuid.bytes),
        .pci = device_pci(device),
        .type = DEVICE_GPU,
        .limits = device_limits(device),
        .features = device_features(device),
        .mps = mps_state(device),
    };
}

static bool list_devices(DeviceList *list, Error *error)
{
    int count = 0;
    if (!cuda_load(error) || !cuda_check(cuda.device_count(&count), "cuDeviceGetCount", error))
        return false;

    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        if (!cuda_check(cuda.device_get(&device, i), "cuDeviceGet", error))
            return false;
        DeviceInfo info = describe(device);
        info.index_in_platform = (size_t)i;

        Error mismatch;
        info.needs_other_build = !cuda_check_card(info.limits.cuda_architecture, &mismatch);
        info.unusable = info.needs_other_build ? text_copy(mismatch.message) : NULL;
        device_list_add(list, info);
    }
    return count > 0 || error_set(error, "the driver shows no device; check CUDA_VISIBLE_DEVICES");
}

void cuda_list(DeviceList *list)
{
    Error error;
    if (!list_devices(list, &error))
        device_list_note(list, "%s", error.message);

    /* NVML is slow to start, so it is asked only if MIG is on, or may be why no device shows. */
    if (list->count == 0 || mig_is_listed(list))
        mig_complete(list);
}

bool cuda_peer_access(const DeviceInfo *from, const DeviceInfo *to, bool *possible, Error *error)
{
    CUdevice device = 0;
    CUdevice peer = 0;
    int answer = 0;
    bool ok = cuda_check(cuda.device_get(&device, (int)from->index), "cuDeviceGet", error) &&
              cuda_check(cuda.device_get(&peer, (int)to->index), "cuDeviceGet", error) &&
              cuda_check(cuda.peer_access(&answer, device, peer), "cuDeviceCanAccessPeer", error);
    *possible = answer != 0;
    return ok;
}
