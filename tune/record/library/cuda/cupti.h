/* The little of CUPTI's binary interface that recording uses. CUPTI's headers do not come with
 * every nvcc, so it is declared here; the tests' stand-in for CUPTI is built with them. */
#pragma once

#include <cuda.h>

typedef int CuptiStatus; /* 0 for success */

enum {
    CUPTI_TAKEN = 39, /* the status if another tool has subscribed */

    CUPTI_DRIVER_CALLS = 1,
    CUPTI_RESOURCES = 3,

    CUPTI_CONTEXT_CREATED = 1,
    CUPTI_MODULE_LOADED = 6,
    CUPTI_MODULE_UNLOADING = 7,

    CUPTI_COPY_RECORD = 1,
    CUPTI_FILL_RECORD = 2,
    CUPTI_KERNEL_RECORD = 10,
    CUPTI_PEER_COPY_RECORD = 22,

    CUPTI_FLUSH_UNFINISHED = 1
};

/* ---- What callbacks get ---- */

typedef struct {
    int is_exit;
    const char *name;
    const void *parameters; /* a struct of the call's, in their order */
    const CUresult *result; /* only at the exit */
    const char *symbol;
    CUcontext context;
    uint32_t context_id;
    uint64_t *scratch;
    uint32_t correlation; /* the records of what the call queued have it too */
} CuptiCall;

/* cuLaunchCooperativeKernel() has no `extra`. */
typedef struct {
    CUfunction function;
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_bytes;
    CUstream stream;
    void **values;
    void **extra;
} CuptiLaunch;

typedef struct {
    const CUlaunchConfig *config;
    CUfunction function;
    void **values;
    void **extra;
} CuptiExtendedLaunch;

typedef struct {
    uint32_t id;
    size_t bytes;
    const char *cubin;
} CuptiModule;

typedef struct {
    CUcontext context;
    CUstream stream;
    const CuptiModule *module;
} CuptiResource;

/* ---- The first members of activity records, which later versions only add to ---- */

typedef struct {
    uint32_t kind;
    uint8_t unused_1[2];
    uint16_t registers;
    uint32_t unused_2[2];
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t unused_3;
    uint32_t device;
    uint32_t context;
    uint32_t stream;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t static_shared_bytes;
    uint32_t dynamic_shared_bytes;
    uint32_t unused_4[2];
    uint32_t correlation;
    uint64_t unused_5;
    const char *name;
    uint64_t unused_6[4];
    uint64_t graph_node; /* 0 outside a graph */
    uint64_t unused_7[3];
    uint32_t cluster[3];
} CuptiKernelRecord;

/* Of a copy or a fill. */
typedef struct {
    uint32_t kind;
    uint64_t bytes;
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t device;
    uint32_t context;
    uint32_t stream;
} CuptiCopyRecord;

/* ---- Functions ---- */

typedef void (*CuptiCallback)(void *user, int domain, uint32_t id, const void *data);
typedef void (*CuptiGiveBuffer)(uint8_t **buffer, size_t *bytes, size_t *max_records);
typedef void (*CuptiTakeBuffer)(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                                size_t used_bytes);

// clang-format off
#define CUPTI_FUNCTIONS(X) \
    X(cuptiSubscribe, void **subscriber, CuptiCallback callback, void *user) \
    X(cuptiEnableCallback, uint32_t enable, void *subscriber, int domain, uint32_t id) \
    X(cuptiGetCallbackName, int domain, uint32_t id, const char **name) \
    X(cuptiGetResultString, CuptiStatus status, const char **text) \
    X(cuptiGetStreamIdEx, CUcontext context, CUstream stream, uint8_t per_thread, uint32_t *id) \
    X(cuptiActivityRegisterCallbacks, CuptiGiveBuffer give, CuptiTakeBuffer take) \
    X(cuptiActivityEnable, int kind) \
    X(cuptiActivityFlushAll, uint32_t flags) \
    X(cuptiActivityGetNextRecord, uint8_t *buffer, size_t used_bytes, void **record) \
    X(cuptiActivityGetNumDroppedRecords, CUcontext context, uint32_t stream, size_t *count)
// clang-format on
