/* Sub-devices and sub-buffers. */
#include "backends/opencl/opencl.h"

#include <inttypes.h>

/* Most drivers make equal parts of any size. Intel's GPUs split only into their tiles, by affinity
 * domain. Parts beyond `count` are given back. */
bool opencl_partition(const DeviceInfo *whole, uint64_t count, uint64_t units, DeviceList *parts,
                      Error *error)
{
    cl_device_partition_property how[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                          CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0};
    if (opencl_can_partition(whole->handle, CL_DEVICE_PARTITION_EQUALLY)) {
        how[0] = CL_DEVICE_PARTITION_EQUALLY;
        how[1] =
            (cl_device_partition_property)(units ? units : whole->limits.compute_units / count);
    }

    cl_uint made = 0;
    cl_int status = clCreateSubDevices(whole->handle, how, 0, NULL, &made);

    cl_device_id *ids = temp_array(made, sizeof(cl_device_id));
    if (status == CL_SUCCESS)
        status = clCreateSubDevices(whole->handle, how, made, ids, NULL);

    for (cl_uint i = 0; status == CL_SUCCESS && i < made; i++) {
        if (i < count)
            device_list_add(parts, opencl_describe(ids[i], whole->platform));
        else
            clReleaseDevice(ids[i]);
    }

    if (!opencl_check_optional(status, "clCreateSubDevices", error))
        return error_wrap(error, "the driver refuses these sub-devices");
    if (made < count)
        return error_unsupported(error, "the driver made only %u sub-devices", made);

    uint64_t given = parts->count ? parts->devices[0].limits.compute_units : 0;
    return !units || how[0] == CL_DEVICE_PARTITION_EQUALLY || given == units ||
           error_unsupported(
               error, "the device splits only into parts of %" PRIu64 " compute units", given);
}

bool opencl_restrict_units(DeviceInfo *info, uint64_t units, Error *error)
{
    if (!info->features.sub_devices)
        return error_unsupported(error, "its driver makes no sub-devices");

    DeviceList parts = {0};
    bool made = opencl_partition(info, 1, units, &parts, error) && parts.count > 0;
    if (made)
        info->handle = parts.devices[0].handle;
    return made;
}

bool opencl_sub_buffer_create(Buffer *part, const Buffer *whole, size_t offset, Error *error)
{
    cl_buffer_region region = {offset, part->bytes};
    cl_int status = CL_SUCCESS;
    part->base.handle = clCreateSubBuffer(whole->base.handle, CL_MEM_READ_WRITE,
                                          CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    return opencl_check_optional(status, "clCreateSubBuffer", error);
}
