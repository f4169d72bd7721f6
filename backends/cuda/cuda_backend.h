/* Shared by the files of the CUDA backend. Device.handle is the device's primary context, or for
 * a part of a card a green context. */
#pragma once

#include "backends/backend_ops.h"
#include "backends/cuda/driver.h"

/* Queue.base.handle */
typedef struct {
    CUstream stream;
    CUevent start; /* on a timed queue only, like the next */
    CUevent end;
} CudaQueue;

/* Kernel.base.handle */
typedef struct {
    CUfunction function;
    size_t allowed_local_bytes; /* the most dynamic shared memory asked for so far */
} CudaKernel;

/* Buffer.base.handle */
typedef struct {
    CUdeviceptr address;
    bool is_part; /* of another buffer or of a program, which owns the memory */
} CudaBuffer;

/* backend.c: makes the resource's context current, as every operation does first. */
bool cuda_enter(const Resource *resource, Error *error);
CUstream cuda_stream(const Queue *queue);

/* compatibility.c. `architecture` is 90 for sm_90, or 0 if the driver does not tell. The first
 * passes unless the build is sure not to load; the last is false, and names the build needed. */
bool cuda_check_card(uint64_t architecture, Error *error);
bool cuda_check_version(bool needs_ptx, Error *error);
bool cuda_refuse_card(uint64_t architecture, Error *error);

/* list.c */
void cuda_list(DeviceList *list);
bool cuda_peer_access(const DeviceInfo *from, const DeviceInfo *to, bool *possible, Error *error);

/* part.c. A green context lasts as long as the process. */
bool cuda_restrict_units(DeviceInfo *info, uint64_t units, Error *error);
bool cuda_part_context(CUdevice device, uint64_t units, CUcontext *context, Error *error);

/* program.c */
bool cuda_program_build(Program *program, const ProgramParams *params, Error *error);
bool cuda_kernel_create(Kernel *kernel, Program *program, const char *name, Error *error);
KernelLimits cuda_kernel_limits(const Kernel *kernel);
bool cuda_program_variable(Buffer *buffer, const Program *program, const char *name, Error *error);

/* launch.c */
bool cuda_launch(Queue *queue, const Launch *launch, Error *error);
bool cuda_flush(Queue *queue, Error *error);
bool cuda_finish(Queue *queue, Error *error);
bool cuda_run_timed(Queue *queue, const Launch *launch, double *device_us, Error *error);
bool cuda_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error);
bool cuda_occupancy(const Launch *launch, uint32_t *groups_per_unit, Error *error);
bool cuda_resident_clusters(const Launch *launch, uint32_t *clusters, Error *error);
bool cuda_graph_record(Graph *graph, Queue *queue, const Launch *launches, size_t count,
                       Error *error);
bool cuda_graph_launch(Queue *queue, const Graph *graph, Error *error);
