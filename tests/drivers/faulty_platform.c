/* The faulty driver's platform and devices, and what they report. */
#include "tests/drivers/faulty_opencl.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "tests/drivers/mig_node.h"

enum {
    MAX_DEVICES = 256
};

const cl_icd_dispatch *real;

static cl_icd_dispatch functions;
static const cl_icd_dispatch *platform = &functions;
static cl_platform_id real_platform;

static FaultyDevice devices[MAX_DEVICES];
static size_t device_count;

void *adopt(void *object)
{
    if (object)
        *(const cl_icd_dispatch **)object = &functions;
    return object;
}

cl_device_id real_device(cl_device_id device)
{
    return device ? ((const FaultyDevice *)device)->real : NULL;
}

static void wrap_devices(cl_device_id *ids, cl_uint count)
{
    for (cl_uint i = 0; ids && i < count; i++) {
        size_t at = 0;
        while (at < device_count && devices[at].real != ids[i])
            at++;
        if (at == MAX_DEVICES)
            abort();

        device_count += at == device_count;
        devices[at] = (FaultyDevice){&functions, ids[i]};
        ids[i] = (cl_device_id)&devices[at];
    }
}

/* Functions that this driver leaves alone go straight to the real one. */
static void inherit_functions(void)
{
    for (size_t at = 0; at < sizeof functions; at += sizeof(void *)) {
        void *own = NULL;
        memcpy(&own, (char *)&functions + at, sizeof own);
        if (!own)
            memcpy((char *)&functions + at, (const char *)real + at, sizeof own);
    }
}

static void load_real_driver(void)
{
    void *library = dlopen(fault_text("FAULT_DRIVER", "libpocl.so.2"), RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    if (!address)
        abort();

    cl_api_clGetExtensionFunctionAddress find = NULL;
    cl_api_clGetPlatformIDs list = NULL;
    memcpy(&find, &address, sizeof find);
    address = find("clIcdGetPlatformIDsKHR");
    memcpy(&list, &address, sizeof list);

    list(1, &real_platform, NULL);
    real = *(const cl_icd_dispatch **)real_platform;
    inherit_functions();
}

typedef struct {
    size_t room;
    void *value;
    size_t *size;
} Query;

static cl_int answer(Query query, const void *value, size_t size)
{
    if (query.value && query.room < size)
        return CL_INVALID_VALUE;
    if (query.value)
        memcpy(query.value, value, size);
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

static cl_int answer_text(Query query, const char *text)
{
    return answer(query, text, strlen(text) + 1);
}

static cl_int platform_info(cl_platform_id id, cl_platform_info key, size_t room, void *value,
                            size_t *size)
{
    (void)id;
    Query query = {room, value, size};
    switch (key) {
    case CL_PLATFORM_NAME:
        return answer_text(query, fault_text("FAULT_PLATFORM", "Faulty"));
    case CL_PLATFORM_VERSION:
        return answer_text(query, "OpenCL 1.2 faulty");
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(query, "cl_khr_icd");
    default:
        return answer_text(query, "faulty");
    }
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                           cl_uint *count)
{
    (void)id;
    cl_int status = fault_status("clGetDeviceIDs");
    if (status != CL_SUCCESS)
        return status;
    if (!real)
        load_real_driver();
    if (getenv("FAULT_LOCALE") && !setlocale(LC_NUMERIC, getenv("FAULT_LOCALE")))
        abort();

    cl_uint found = 0;
    status = real->clGetDeviceIDs(real_platform, type, room, ids, &found);
    wrap_devices(ids, found < room ? found : room);
    if (count)
        *count = found;
    return status;
}

static cl_ulong setting(const char *name)
{
    return strtoull(fault_text(name, "0"), NULL, 10);
}

enum {
    TOPOLOGY_AMD = 0x4037
};

static cl_int answer_amd_topology(Query query, const char *address)
{
    unsigned char topology[24] = {1};
    char *rest = NULL;
    topology[21] = (unsigned char)strtoul(address, &rest, 16);
    topology[22] = (unsigned char)strtoul(rest + 1, &rest, 16);
    topology[23] = (unsigned char)strtoul(rest + 1, NULL, 16);
    return answer(query, topology, sizeof topology);
}

static bool splits_into_tiles(void)
{
    return strcmp(fault_text("FAULT_PARTITIONS", ""), "tiles") == 0;
}

static cl_int device_info(cl_device_id id, cl_device_info key, size_t room, void *value,
                          size_t *size)
{
    cl_int status = fault_status("clGetDeviceInfo");
    if (status != CL_SUCCESS)
        return status;

    Query query = {room, value, size};
    const char *group = getenv("FAULT_REPORTED_GROUP") ? "FAULT_REPORTED_GROUP" : "FAULT_MAX_GROUP";

    if (key == CL_DEVICE_PLATFORM)
        return answer(query, &(cl_platform_id){(cl_platform_id)&platform}, sizeof(cl_platform_id));
    if (key == CL_DEVICE_NAME)
        return answer_text(query, fault_text("FAULT_NAME", "Faulty device"));
    if (key == CL_DEVICE_VERSION && getenv("FAULT_VERSION"))
        return answer_text(query, fault_text("FAULT_VERSION", ""));
    if (key == CL_DRIVER_VERSION && getenv("FAULT_DRIVER_VERSION"))
        return answer_text(query, fault_text("FAULT_DRIVER_VERSION", ""));
    if (key == CL_DEVICE_EXTENSIONS && getenv("FAULT_EXTENSIONS"))
        return answer_text(query, fault_text("FAULT_EXTENSIONS", ""));
    if (key == CL_DEVICE_UUID_KHR && getenv("FAULT_UUID_BYTE")) {
        unsigned char uuid[CL_UUID_SIZE_KHR];
        NodeDevice visible[NODE_MAX_DEVICES];
        bool follows_node = setting("FAULT_UUID_BYTE") == 0 && node_visible_devices(visible) > 0;
        memset(uuid, follows_node ? node_uuid_byte(visible[0]) : (int)setting("FAULT_UUID_BYTE"),
               sizeof uuid);
        return answer(query, uuid, sizeof uuid);
    }
    if (key == TOPOLOGY_AMD && getenv("FAULT_AMD_ADDRESS"))
        return answer_amd_topology(query, fault_text("FAULT_AMD_ADDRESS", ""));
    if (key == CL_DEVICE_PARTITION_PROPERTIES && getenv("FAULT_PARTITIONS")) {
        cl_device_partition_property how =
            splits_into_tiles() ? CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN : 0;
        return answer(query, &how, sizeof how);
    }
    if (key == CL_DEVICE_TYPE && getenv("FAULT_GPU"))
        return answer(query, &(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type));
    if (key == CL_DEVICE_MAX_COMPUTE_UNITS && getenv("FAULT_UNITS"))
        return answer(query, &(cl_uint){(cl_uint)setting("FAULT_UNITS")}, sizeof(cl_uint));
    if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE && getenv(group))
        return answer(query, &(size_t){setting(group)}, sizeof(size_t));
    if (key == CL_DEVICE_MAX_MEM_ALLOC_SIZE && getenv("FAULT_MAX_BUFFER"))
        return answer(query, &(cl_ulong){setting("FAULT_MAX_BUFFER")}, sizeof(cl_ulong));
    if (key == CL_DEVICE_LOCAL_MEM_SIZE && getenv("FAULT_MAX_LOCAL"))
        return answer(query, &(cl_ulong){setting("FAULT_MAX_LOCAL")}, sizeof(cl_ulong));
    return real->clGetDeviceInfo(real_device(id), key, room, value, size);
}

static cl_int create_sub_devices(cl_device_id id, const cl_device_partition_property *properties,
                                 cl_uint room, cl_device_id *ids, cl_uint *count)
{
    const cl_device_partition_property tiles[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    if (splits_into_tiles() && properties[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
        return CL_INVALID_VALUE;
    if (splits_into_tiles())
        properties = tiles;

    cl_uint made = 0;
    cl_int status = real->clCreateSubDevices(real_device(id), properties, room, ids, &made);
    if (status == CL_SUCCESS)
        wrap_devices(ids, made);
    if (count)
        *count = made;
    return status;
}

static cl_int release_device(cl_device_id id)
{
    return real->clReleaseDevice(real_device(id));
}

static void *find_no_extension(cl_platform_id id, const char *name)
{
    (void)id;
    (void)name;
    return NULL;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    functions.clGetPlatformInfo = platform_info;
    functions.clGetDeviceIDs = list_devices;
    functions.clGetDeviceInfo = device_info;
    functions.clCreateSubDevices = create_sub_devices;
    functions.clReleaseDevice = release_device;
    functions.clGetExtensionFunctionAddressForPlatform = find_no_extension;
    add_work_functions(&functions);

    if (ids && room > 0)
        ids[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return fault_status("clGetPlatformIDs");
}

/* The one name that loaders look up. */
__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
    void *address = NULL;
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        memcpy(&address, &(cl_api_clGetPlatformIDs){list_platforms}, sizeof address);
    if (strcmp(func_name, "clGetPlatformInfo") == 0)
        memcpy(&address, &(cl_api_clGetPlatformInfo){platform_info}, sizeof address);
    return address;
}
