/* What a backend implements. The wrappers check arguments and features first and own the structs;
 * an operation fills in the handle. Operations marked optional may be NULL. */
#pragma once

#include "backends/image.h"

struct Device {
    const DeviceInfo *info;
    void *handle;
    Resource *newest;
    uint64_t next_serial;
};

struct Backend {
    const char *name;
    const char *built_out; /* why this build lacks the backend, which then has no operations */

    bool compiles; /* program_build() may take seconds, and may be called from several threads */

    /* Optional. */
    void (*configure)(void);
    TextList (*drivers)(void);
    void (*isolate)(const char *driver);

    void (*list)(DeviceList *list);
    bool (*open)(Device *device, Error *error);
    void (*close)(Device *device);
    void (*release)(Resource *resource);
    double (*host_clock_us)(const Device *device); /* optional */

    bool (*program_build)(Program *program, const ProgramParams *params, Error *error);
    bool (*kernel_create)(Kernel *kernel, Program *program, const char *name, Error *error);
    bool (*queue_create)(Queue *queue, Error *error);
    bool (*event_create)(Event *event, Error *error); /* optional */
    bool (*buffer_create)(Buffer *buffer, Error *error);

    /* Queued; the caller finishes the queue. */
    bool (*buffer_write)(Queue *queue, Buffer *buffer, const void *from, size_t bytes,
                         Error *error);
    bool (*buffer_read)(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);
    bool (*buffer_clear)(Queue *queue, Buffer *buffer, Error *error);
    bool (*buffer_copy)(Queue *queue, const Buffer *from, Buffer *to, size_t bytes, Error *error);

    bool (*launch)(Queue *queue, const Launch *launch, Error *error);
    bool (*flush)(Queue *queue, Error *error); /* optional */
    bool (*finish)(Queue *queue, Error *error);

    /* On a timed queue: launches, waits, and sets *device_us if the driver gives a time. */
    bool (*run_timed)(Queue *queue, const Launch *launch, double *device_us, Error *error);

    /* Optional. `restrict_units` is given fewer units than the device has. */
    bool (*restrict_units)(DeviceInfo *info, uint64_t units, Error *error);
    uint32_t (*priority_count)(Device *device);
    bool (*kernel_signature)(const Kernel *kernel, KernelSignature *signature, Error *error);
    char *(*kernel_names)(const Program *program);
    void *(*program_binary)(const Program *program, size_t *bytes, Error *error);
    bool (*program_variable)(Buffer *buffer, const Program *program, const char *name,
                             Error *error);
    uint64_t (*buffer_address)(const Buffer *buffer);
    bool (*suggested_local)(Queue *queue, const Launch *launch, Shape *local, Error *error);
    bool (*occupancy)(const Launch *launch, uint32_t *groups_per_unit, Error *error);
    bool (*resident_clusters)(const Launch *launch, uint32_t *clusters, Error *error);
    bool (*graph_record)(Graph *graph, Queue *queue, const Launch *launches, size_t count,
                         Error *error);
    bool (*graph_launch)(Queue *queue, const Graph *graph, Error *error);
    KernelLimits (*kernel_limits)(const Kernel *kernel);

    /* Optional: all three or none. The last two do not wait, where buffer_write and buffer_read
     * may. */
    bool (*pinned_create)(Pinned *pinned, Error *error);
    bool (*upload)(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error);
    bool (*download)(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);

    /* Optional, for device_set.h. `open_shared` opens all of the devices or none. */
    bool (*partition)(const DeviceInfo *whole, uint64_t count, uint64_t units, DeviceList *parts,
                      Error *error);
    bool (*open_shared)(Device *const *devices, size_t count, Error *error);
    bool (*sub_buffer_create)(Buffer *part, const Buffer *whole, size_t offset, Error *error);
    bool (*peer_access)(const DeviceInfo *from, const DeviceInfo *to, bool *possible, Error *error);

    /* Optional, for image.h: all three or none. */
    bool (*image_create)(Buffer *image, const ImageFormat *format, Error *error);
    bool (*image_sampler_create)(Buffer *sampler, ImageSampling sampling, Error *error);
    bool (*image_copy)(Queue *queue, Buffer *image, const ImageFormat *format, Buffer *buffer,
                       size_t offset, ImageCopy direction, Error *error);
};

/* A zeroed struct of `size` bytes that starts with a Resource, owned by the device; and that
 * struct if the backend `created` its handle, or else NULL, with the struct released. */
void *resource_new(Device *device, ResourceKind kind, size_t size);
void *resource_keep_if(bool created, Resource *resource);

/* Where the bytes of an ARG_VALUE are. */
const void *arg_value_bytes(const Arg *arg);

/* For `list`. A device's strings are raw bytes from malloc(), and the list takes them over. */
void device_list_add(DeviceList *list, DeviceInfo info);
void device_list_note(DeviceList *list, const char *format, ...) PRINTF_LIKE(2, 3);

/* Spelled alike by every backend, so that one card can be known through both. To free(). An
 * all-zero UUID is none. */
char *format_uuid(const unsigned char bytes[16]);
char *format_pci(unsigned domain, unsigned bus, unsigned device, unsigned function);
