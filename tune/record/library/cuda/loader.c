#include "tune/record/library/cuda/loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    OLDEST_CUPTI = 12
};

Nvidia nvidia;

static bool find(void *library, const char *name, void *member)
{
    void *address = dlsym(library, name);
    memcpy(member, &address, sizeof address);
    return address != NULL;
}

#define FIND(name, ...) is_whole = find(library, #name, &nvidia.name) && is_whole;

static bool load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;

    bool is_whole = true;
    KEEPING_FUNCTIONS(FIND)
    is_whole = true;
    LISTING_FUNCTIONS(FIND)
    return is_whole;
}

/* With no root, the dynamic linker searches for it. */
static void *open_cupti(const char *root, const char *folder, int newest, int flags)
{
    void *library = NULL;
    for (int version = newest; !library && version >= OLDEST_CUPTI; version--) {
        Path path;
        snprintf(path.text, sizeof path.text, "%s%slibcupti.so.%d", root, folder, version);
        library = dlopen(path.text, RTLD_LAZY | flags);
    }
    return library;
}

/* A copy that the program has loaded, as PyTorch does, comes first: two would clash. None may be
 * newer than the driver. */
static void *find_cupti(void)
{
    static const char *const FOLDERS[] = {"/lib64/", "/extras/CUPTI/lib64/", "/lib/", NULL};
    const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                           "/usr/local/cuda"};

    int version = 0;
    nvidia.cuDriverGetVersion(&version);
    int newest = version / 1000;

    void *library = open_cupti("", "", newest, RTLD_NOLOAD);
    if (!library)
        library = open_cupti("", "", newest, 0);
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        for (size_t f = 0; !library && roots[i] && *roots[i] && FOLDERS[f]; f++)
            library = open_cupti(roots[i], FOLDERS[f], newest, 0);
    }
    return library;
}

static bool load_cupti(void)
{
    void *library = find_cupti();
    if (!library)
        return false;

    bool is_whole = true;
    CUPTI_FUNCTIONS(FIND)
    return is_whole;
}

bool nvidia_load(void)
{
    if (!load_driver())
        recorder_stop("CUDA's driver is older than version 12", 0);
    else if (!load_cupti())
        recorder_stop("no CUPTI for this driver was found. It comes with the CUDA toolkit, with "
                      "PyTorch, and as conda-forge's cuda-cupti; add the folder of libcupti.so to "
                      "LD_LIBRARY_PATH",
                      0);
    dlerror();
    return recorder_on();
}

bool cupti_check(CuptiStatus status)
{
    if (status == 0)
        return true;

    const char *name = "an unknown error";
    nvidia.cuptiGetResultString(status, &name);
    char reason[STOPPED_FILE_BYTES];
    snprintf(reason, sizeof reason, "CUPTI gave %s", name);
    recorder_stop(status == CUPTI_TAKEN
                      ? "a profiler or debugger is using CUPTI, which serves only "
                        "one tool at a time"
                      : reason,
                  0);
    return false;
}
