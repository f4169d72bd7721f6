#include "tune/record/library/cuda/functions.h"

#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COPIED_MIB = 512
};

typedef struct Module {
    uint32_t id;
    CUcontext context;
    CUmodule handle; /* NULL until it is known */
    char *copy;      /* NULL past the limit */
    size_t bytes;
    uint64_t hash; /* 0 until it is needed */
    struct Module *older;
} Module;

typedef struct {
    const void *launched;
    CUcontext context;
    Function function;
} KnownFunction;

typedef struct {
    const void *name_hash;
    uint64_t code;
} NamedCode;

static Module *modules;
static size_t copied_bytes;
static void *functions; /* a tree of KnownFunction */
static Table codes_by_name;

/* Since module_load_starts(), in this thread. */
static _Thread_local uint32_t loaded_id;
static _Thread_local size_t loaded_count;

void module_note_loaded(const CuptiResource *resource)
{
    Module *module = recorder_alloc(sizeof *module);
    if (!module)
        return;

    const CuptiModule *loaded = resource->module;
    loaded_id = loaded->id;
    loaded_count++;

    recorder_lock();
    *module = (Module){loaded->id, resource->context, .older = modules};
    modules = module;
    if (loaded->cubin && loaded->bytes <= MAX_KEPT_CODE_BYTES &&
        copied_bytes + loaded->bytes <= (size_t)MAX_COPIED_MIB << 20)
        module->copy = recorder_alloc(loaded->bytes);
    if (module->copy) {
        memcpy(module->copy, loaded->cubin, loaded->bytes);
        module->bytes = loaded->bytes;
        copied_bytes += loaded->bytes;
    }
    recorder_unlock();
}

/* The driver may give the handles of its kernels to others, so all are found anew. */
void module_note_unloading(const CuptiResource *resource)
{
    recorder_lock();
    Module **link = &modules;
    while (*link && (*link)->id != resource->module->id)
        link = &(*link)->older;

    Module *module = *link;
    if (module) {
        *link = module->older;
        copied_bytes -= module->bytes;
        free(module->copy);
        free(module);
    }
    tdestroy(functions, free);
    functions = NULL;
    recorder_unlock();
}

void module_load_starts(void)
{
    loaded_count = 0;
}

void module_load_ends(CUmodule handle)
{
    recorder_lock();
    for (Module *module = modules; loaded_count == 1 && module; module = module->older) {
        if (module->id == loaded_id && !module->handle)
            module->handle = handle;
    }
    recorder_unlock();
}

static Cubin cubin_of(const Module *module)
{
    return (Cubin){module->copy, module->bytes};
}

static uint64_t hash_of(Module *module)
{
    if (!module->hash)
        module->hash = hash_more(HASH_START, module->copy, module->bytes);
    return module->hash;
}

/* Needs the lock. A module whose load was not seen as a whole is known by its kernel's name. */
static void find_cubin(Function *function, CUcontext context)
{
    Module *found = NULL;
    bool is_ambiguous = false;
    for (Module *module = modules; module; module = module->older) {
        if (module->context != context || (module->handle && module->handle != function->module) ||
            !cubin_has_kernel(cubin_of(module), function->name))
            continue;

        is_ambiguous =
            !module->handle && found && (is_ambiguous || hash_of(module) != hash_of(found));
        found = module;
        if (module->handle)
            break;
    }

    function->code = hash_more(HASH_START, function->name, strlen(function->name));
    function->no_cubin = is_ambiguous ? "several modules have a kernel of its name"
                                      : "CUPTI did not give its code, or the program's modules "
                                        "take over 512 MiB";
    if (found && !is_ambiguous) {
        function->cubin = cubin_of(found);
        function->code ^= hash_of(found);
    }
}

static unsigned attribute_of(const Function *function, CUfunction_attribute key)
{
    int value = 0;
    nvidia.cuFuncGetAttribute(&value, key, function->handle);
    return (unsigned)value;
}

/* A CUkernel is loaded only now. CUPTI need not tell of what one of its callbacks does, so this
 * runs in a thread of its own. */
static void *resolve(void *entry)
{
    KnownFunction *known = entry;
    Function *function = &known->function;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    void *launched = function->handle;

    module_load_starts();
    if (nvidia.cuCtxSetCurrent(known->context) != CUDA_SUCCESS ||
        nvidia.cuThreadExchangeStreamCaptureMode(&mode) != CUDA_SUCCESS ||
        nvidia.cuCtxGetDevice(&function->device) != CUDA_SUCCESS)
        return NULL;

    if (nvidia.cuKernelGetName(&function->name, launched) != CUDA_SUCCESS ||
        nvidia.cuKernelGetFunction(&function->handle, launched) != CUDA_SUCCESS)
        function->handle = launched;
    if (nvidia.cuFuncGetName(&function->name, function->handle) != CUDA_SUCCESS ||
        !function->name ||
        nvidia.cuFuncGetModule(&function->module, function->handle) != CUDA_SUCCESS)
        return NULL;

    function->registers = attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    function->shared_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    function->cluster[0] = attribute_of(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
    function->cluster[1] = attribute_of(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
    function->cluster[2] = attribute_of(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
    module_load_ends(function->module);
    return entry;
}

/* The program's signals must not be handled in our thread. */
static bool resolve_in_thread(KnownFunction *known)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = pthread_create(&thread, NULL, resolve, known) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    void *resolved = NULL;
    return is_started && pthread_join(thread, &resolved) == 0 && resolved;
}

static int by_handle_and_context(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(KnownFunction, function));
}

static const void *name_hash_of(const char *name)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a table's key has the size of a pointer
    return (const void *)(uintptr_t)hash_more(HASH_START, name, strlen(name));
}

/* Needs the lock. */
static void note_code(const Function *function)
{
    const void *name_hash = name_hash_of(function->name);
    NamedCode *named = recorder_alloc(sizeof *named);
    if (!named)
        return;

    *named = (NamedCode){name_hash, function->code};
    free(table_take(&codes_by_name, name_hash));
    if (!table_add(&codes_by_name, named))
        free(named);
}

bool function_find(void *launched, CUcontext context, Function *function)
{
    KnownFunction wanted = {launched, context, .function.handle = launched};
    recorder_lock();
    KnownFunction **node = tfind(&wanted, &functions, by_handle_and_context);
    if (node)
        *function = (*node)->function;
    recorder_unlock();
    if (node)
        return true;

    KnownFunction *known = resolve_in_thread(&wanted) ? recorder_alloc(sizeof *known) : NULL;
    if (!known)
        return false;

    recorder_lock();
    find_cubin(&wanted.function, context);
    note_code(&wanted.function);
    *known = wanted;
    node = tsearch(known, &functions, by_handle_and_context);
    if (!node || *node != known)
        free(known);
    recorder_unlock();

    *function = wanted.function;
    return true;
}

uint64_t function_code_by_name(const char *name)
{
    const void *name_hash = name_hash_of(name);
    recorder_lock();
    const NamedCode *named = table_find(&codes_by_name, name_hash);
    uint64_t code = named ? named->code : (uintptr_t)name_hash;
    recorder_unlock();
    return code;
}
