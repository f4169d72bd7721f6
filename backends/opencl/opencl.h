/* Shared by the files of the OpenCL backend. */
#pragma once

/* Only 1.2 functions are called, but for queues with a priority on drivers that have them. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "backends/backend_ops.h"

typedef cl_int(CL_API_CALL *SuggestLocalSize)(cl_command_queue queue, cl_kernel kernel,
                                              cl_uint dims, const size_t *offset,
                                              const size_t *global, size_t *local);

/* Device.handle */
typedef struct {
    cl_device_id id;
    cl_context context;
    SuggestLocalSize suggest_local_size; /* NULL where the driver has none */
} OpenclDevice;

/* status.c: true for CL_SUCCESS; else says what `call` returned. */
bool opencl_check(cl_int status, const char *call, Error *error);

/* The same for a call that a driver may decline: all but a lack of memory is `unsupported`. */
bool opencl_check_optional(cl_int status, const char *call, Error *error);

/* backend.c: replaces the queue's handle, which a failed command may have left unusable. */
bool opencl_queue_renew(Queue *queue, Error *error);

/* loader.c */
void opencl_configure(void);
TextList opencl_drivers(void);
void opencl_isolate(const char *driver);

/* Containers name their drivers in OCL_ICD_FILENAMES, which only Khronos's loader reads. This hands
 * them to any loader, as a folder of .icd files. Call it before any OpenCL function. */
void opencl_load_drivers(void);

/* list.c */
void opencl_list(DeviceList *list);
DeviceInfo opencl_describe(cl_device_id id, const char *platform);
bool opencl_has_extension(cl_device_id id, const char *name);

bool opencl_has_priorities(cl_device_id id);
bool opencl_can_partition(cl_device_id id, cl_device_partition_property how);

/* The build option under which the device has non-uniform groups, or NULL. */
const char *opencl_non_uniform_option(cl_device_id id);

/* program.c */
bool opencl_program_build(Program *program, const ProgramParams *params, Error *error);
bool opencl_kernel_create(Kernel *kernel, Program *program, const char *name, Error *error);
KernelLimits opencl_kernel_limits(const Kernel *kernel);
bool opencl_kernel_signature(const Kernel *kernel, KernelSignature *signature, Error *error);
char *opencl_kernel_names(const Program *program);
void *opencl_program_binary(const Program *program, size_t *bytes, Error *error);

/* device_set.c */
bool opencl_partition(const DeviceInfo *whole, uint64_t count, uint64_t units, DeviceList *parts,
                      Error *error);
bool opencl_restrict_units(DeviceInfo *info, uint64_t units, Error *error);
bool opencl_sub_buffer_create(Buffer *part, const Buffer *whole, size_t offset, Error *error);

/* image.c */
bool opencl_image_create(Buffer *image, const ImageFormat *format, Error *error);
bool opencl_image_sampler_create(Buffer *sampler, ImageSampling sampling, Error *error);
bool opencl_image_copy(Queue *queue, Buffer *image, const ImageFormat *format, Buffer *buffer,
                       size_t offset, ImageCopy direction, Error *error);

/* transfer.c */
bool opencl_pinned_create(Pinned *pinned, Error *error);
void opencl_pinned_release(Pinned *pinned);
bool opencl_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error);
bool opencl_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);

/* launch.c */
bool opencl_launch(Queue *queue, const Launch *launch, Error *error);
bool opencl_finish(Queue *queue, Error *error);
bool opencl_run_timed(Queue *queue, const Launch *launch, double *device_us, Error *error);
bool opencl_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error);
