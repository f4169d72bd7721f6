/* What recordings hold, as read from their folders. They are untrusted input: every number is
 * checked, and a file's name is made from numbers alone. */
#pragma once

#include "tune/record/kept.h"

/* Devices that agree in all of this. */
typedef struct {
    const char *backend;
    const char *name;
    const char *platform;
    uint64_t units;
    double time_us; /* of all launches on such devices */
} RecordedModel;

/* The launches of one kernel in one shape on one model, in any process. */
typedef struct {
    const char *key;    /* what tells it from the others */
    const char *symbol; /* its name, as the driver spells it */
    const char *name;   /* demangled */
    bool is_cuda;
    size_t model;
    Shape global;
    Shape local;          /* with no dimensions if the driver chose */
    Shape chosen_local;   /* the driver's choice; with no dimensions if it did not tell */
    Shape cluster;        /* in work-groups; with no dimensions for no clusters */
    uint64_t local_bytes; /* of a work-group */
    uint64_t registers;   /* 0 if unknown */

    uint64_t launches;
    uint64_t timed_launches;
    double time_us;

    KeptLaunch *kept;     /* NULL if none is */
    const char *not_kept; /* why; NULL if none was asked for */
    size_t index;         /* in the recording */
} RecordedKernel;

#define RECORDED_COPY UINT32_MAX

typedef struct {
    uint32_t kernel; /* RECORDED_COPY for a copy, a fill or a map */
    uint32_t device; /* in its process */
    double start_us; /* on that device's clock */
    double time_us;
} RecordedCommand;

typedef struct {
    size_t *models; /* of its devices */
    size_t device_count;
    RecordedCommand *commands; /* those with a time */
    size_t command_count;
} RecordedProcess;

/* Starts as {0}, and needs recording_free() even after a failure. Its texts and kernels are
 * temporary (see temp.h). */
typedef struct Recording {
    RecordedModel *models;
    size_t model_count;
    RecordedKernel **kernels;
    size_t kernel_count;
    RecordedProcess *processes;
    size_t process_count;
    const char *stopped; /* why a process's recording ended early; NULL if none did */

    /* The rest is the reader's own. */
    void *kernel_index;
    size_t command_count;
    size_t text_bytes;
} Recording;

/* Adds the recording in this folder. A log's last line may be cut short, as by a crash or a full
 * disk. An error names the file. */
bool recording_read(const char *folder, Recording *recording, Error *error);
void recording_free(Recording *recording);

/* Whether a name that a user gave stands for the kernel. */
bool recorded_is_called(const RecordedKernel *kernel, const char *name);

/* "4096 in work-groups of 64", or for CUDA "64 blocks of 64", as temporary strings. The second is
 * for the kernel in another shape. */
const char *recorded_shape_text(const RecordedKernel *kernel);
const char *recorded_other_shape_text(const RecordedKernel *kernel, Shape global, Shape local);
