#include "backends/opencl/opencl.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "backends/mig.h"
#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

/* A query that fails gives NULL or 0: a driver that withholds one fact still has its devices. */

static char *device_text(cl_device_id id, cl_device_info key)
{
    size_t size = 0;
    if (clGetDeviceInfo(id, key, 0, NULL, &size) != CL_SUCCESS)
        return NULL;

    char *text = alloc_array(size + 1, 1);
    clGetDeviceInfo(id, key, size, text, NULL);
    return text;
}

static char *platform_name(cl_platform_id platform)
{
    size_t size = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size);

    char *text = alloc_array(size + 1, 1);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, text, NULL);
    return text;
}

static bool query(cl_device_id id, cl_device_info key, size_t size, void *value)
{
    return clGetDeviceInfo(id, key, size, value, NULL) == CL_SUCCESS;
}

static cl_uint device_uint(cl_device_id id, cl_device_info key)
{
    cl_uint value = 0;
    return query(id, key, sizeof value, &value) ? value : 0;
}

static cl_ulong device_ulong(cl_device_id id, cl_device_info key)
{
    cl_ulong value = 0;
    return query(id, key, sizeof value, &value) ? value : 0;
}

bool opencl_has_extension(cl_device_id id, const char *name)
{
    char *extensions = device_text(id, CL_DEVICE_EXTENSIONS);
    bool found = false;
    for (char *rest = extensions; rest && !found;)
        found = strcmp(strsep(&rest, " "), name) == 0;

    free(extensions);
    return found;
}

typedef struct {
    long major; /* 0 if not reported */
    long minor;
} Version;

/* From a string such as "OpenCL 3.0 CUDA". */
static Version version_of(cl_device_id id, cl_device_info key)
{
    Version version = {0};
    char *text = device_text(id, key);
    if (text) {
        char *rest = NULL;
        version.major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
        version.minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    }
    free(text);
    return version;
}

/* Older drivers lack functions that the backend calls, and cannot build the kernels. */
static char *why_too_old(cl_device_id id)
{
    Version version = version_of(id, CL_DEVICE_VERSION);
    if (version.major != 1 || version.minor >= 2)
        return NULL;
    return text_format("the driver offers OpenCL 1.%ld, and wgprobe needs 1.2", version.minor);
}

bool opencl_has_priorities(cl_device_id id)
{
    return opencl_has_extension(id, "cl_khr_priority_hints") &&
           version_of(id, CL_DEVICE_VERSION).major >= 2;
}

bool opencl_can_partition(cl_device_id id, cl_device_partition_property how)
{
    cl_device_partition_property offered[16] = {0};
    query(id, CL_DEVICE_PARTITION_PROPERTIES, sizeof offered, offered);
    for (size_t i = 0; i < COUNT_OF(offered); i++) {
        if (offered[i] == how)
            return true;
    }
    return false;
}

const char *opencl_non_uniform_option(cl_device_id id)
{
    /* Required in OpenCL C 2.0, and optional again from 3.0. */
    if (version_of(id, CL_DEVICE_VERSION).major >= 3)
        return device_uint(id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) ? "-cl-std=CL3.0" : NULL;
    return version_of(id, CL_DEVICE_OPENCL_C_VERSION).major == 2 ? "-cl-std=CL2.0" : NULL;
}

static char *device_uuid(cl_device_id id)
{
    unsigned char bytes[CL_UUID_SIZE_KHR];
    bool known = opencl_has_extension(id, "cl_khr_device_uuid") &&
                 query(id, CL_DEVICE_UUID_KHR, sizeof bytes, bytes);
    return known ? format_uuid(bytes) : NULL;
}

/* The full address of the one PCI device that the system has at this place in any domain, or NULL.
 * The cards of an MI300A node differ in the domain alone. */
static char *find_pci(unsigned bus, unsigned device, unsigned function)
{
    const char *pattern = temp_format("/sys/bus/pci/devices/*:%02x:%02x.%x", bus, device, function);
    glob_t found = {0};
    bool unique = glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1;
    char *address = unique ? text_copy(strrchr(found.gl_pathv[0], '/') + 1) : NULL;
    globfree(&found);
    return address;
}

static char *device_pci(cl_device_id id)
{
    cl_device_pci_bus_info_khr bus;
    if (opencl_has_extension(id, "cl_khr_pci_bus_info") &&
        query(id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof bus, &bus))
        return format_pci(bus.pci_domain, bus.pci_bus, bus.pci_device, bus.pci_function);

    /* AMD's cl_device_topology_amd, which Khronos's headers lack. It holds no PCI domain. */
    enum {
        TOPOLOGY_AMD = 0x4037,
        TOPOLOGY_TYPE_PCIE = 1
    };
    struct {
        cl_uint type;
        cl_uchar unused[17];
        cl_uchar bus;
        cl_uchar device;
        cl_uchar function;
    } topology;
    if (opencl_has_extension(id, "cl_amd_device_attribute_query") &&
        query(id, TOPOLOGY_AMD, sizeof topology, &topology) && topology.type == TOPOLOGY_TYPE_PCIE)
        return find_pci(topology.bus, topology.device, topology.function);
    return NULL;
}

static DeviceLimits device_limits(cl_device_id id)
{
    DeviceLimits limits = {
        .compute_units = device_uint(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .local_memory_bytes = device_ulong(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .global_memory_bytes = device_ulong(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = device_ulong(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .cache_bytes = device_ulong(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .clock_mhz = device_uint(id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .vendor_id = device_uint(id, CL_DEVICE_VENDOR_ID),
        .max_sub_devices = device_uint(id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES),
    };

    size_t group_size = 0;
    if (query(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_size, &group_size))
        limits.max_group_size = group_size;

    /* A device may have more than three dimensions. */
    size_t sizes[16] = {0};
    if (query(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes)) {
        for (size_t d = 0; d < MAX_DIMS; d++)
            limits.max_local_size[d] = sizes[d];
    }

    if (opencl_has_extension(id, "cl_nv_device_attribute_query")) {
        limits.subgroup_size = device_uint(id, CL_DEVICE_WARP_SIZE_NV);
        limits.cuda_architecture = 10 * device_uint(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                   device_uint(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    } else if (opencl_has_extension(id, "cl_amd_device_attribute_query")) {
        limits.subgroup_size = device_uint(id, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    }
    return limits;
}

DeviceInfo opencl_describe(cl_device_id id, const char *platform)
{
    cl_device_type type = device_ulong(id, CL_DEVICE_TYPE);
    cl_command_queue_properties queues = device_ulong(id, CL_DEVICE_QUEUE_PROPERTIES);

    DeviceInfo info = {
        .name = device_text(id, CL_DEVICE_NAME),
        .platform = text_copy(platform),
        .driver = device_text(id, CL_DRIVER_VERSION),
        .uuid = device_uuid(id),
        .pci = device_pci(id),
        .unusable = why_too_old(id),
        .type = DEVICE_OTHER,
        .limits = device_limits(id),
        .features.chooses_local_size = true,
        .features.non_uniform_groups = opencl_non_uniform_option(id) != NULL,
        .features.out_of_order_queue = (queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
        .features.integrated =
            (type & CL_DEVICE_TYPE_CPU) == 0 && device_uint(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
        .features.ptx = opencl_has_extension(id, "cl_nv_device_attribute_query"),
        .handle = id,
    };

    /* ROCm reports a sub-device for each compute unit, but no way to make one. */
    info.features.sub_devices = info.limits.max_sub_devices >= 2 &&
                                (opencl_can_partition(id, CL_DEVICE_PARTITION_EQUALLY) ||
                                 opencl_can_partition(id, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN));

    /* Simulators claim every type, and are no GPU. */
    if (type & CL_DEVICE_TYPE_CPU)
        info.type = DEVICE_CPU;
    else if (type & CL_DEVICE_TYPE_GPU)
        info.type = DEVICE_GPU;
    return info;
}

static void list_platform(cl_platform_id platform, DeviceList *list)
{
    const char *name = temp_keep(platform_name(platform));
    cl_uint count = 0;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);

    cl_device_id *ids = temp_array(count, sizeof(cl_device_id));
    if (status == CL_SUCCESS && count > 0)
        status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL);

    Error error;
    if (status == CL_DEVICE_NOT_FOUND || (status == CL_SUCCESS && count == 0))
        device_list_note(list, "the platform %s has no device%s", name,
                         strcmp(name, "rusticl") == 0
                             ? "; RUSTICL_ENABLE turns on those that Mesa leaves off"
                             : "");
    else if (!opencl_check(status, "clGetDeviceIDs", &error))
        device_list_note(list, "the platform %s: %s", name, error.message);

    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        DeviceInfo info = opencl_describe(ids[i], name);
        info.index_in_platform = i;
        device_list_add(list, info);
    }
}

void opencl_list(DeviceList *list)
{
    opencl_load_drivers();

    cl_uint count = 0;
    cl_int status = clGetPlatformIDs(0, NULL, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) {
        device_list_note(list,
                         "the loader found no driver; install your GPU's, or PoCL for the CPU");
        return;
    }

    cl_platform_id *platforms = temp_array(count, sizeof(cl_platform_id));
    if (status == CL_SUCCESS)
        status = clGetPlatformIDs(count, platforms, NULL);

    Error error;
    if (!opencl_check(status, "clGetPlatformIDs", &error))
        device_list_note(list, "%s", error.message);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        /* A driver that is named twice, by its path and by its name, gives its platform twice. */
        cl_uint first = 0;
        while (platforms[first] != platforms[i])
            first++;
        if (first == i)
            list_platform(platforms[i], list);
    }

    if (mig_is_listed(list))
        mig_complete(list);
}
