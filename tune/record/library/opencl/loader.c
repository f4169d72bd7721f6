#include "tune/record/library/opencl/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

/* The oldest version of dlsym(), which every later glibc has too. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif

/* A library that has this function is taken for the loader. */
#define LANDMARK "clEnqueueNDRangeKernel"

typedef void (*Function)(void);
typedef void *(*Lookup)(void *handle, const char *name);

typedef struct {
    const char *name;
    size_t offset; /* in a Loader */
    Function ours; /* NULL if it is not watched */
} Symbol;

#define AS_WATCHED(name) {#name, offsetof(Loader, name), (Function)(name)},
#define AS_CALLED(name) {#name, offsetof(Loader, name), NULL},
static const Symbol SYMBOLS[] = {WATCHED_FUNCTIONS(AS_WATCHED) CALLED_FUNCTIONS(AS_CALLED){0}};

static Loader loader;
static atomic_bool has_loader;

/* It is kept out of dlsym(), whose last call must be a jump. */
__attribute__((noinline)) static Lookup real_dlsym(void)
{
    static _Atomic(Lookup) found;
    if (!found) {
        void *address = dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
        Lookup lookup = NULL;
        memcpy(&lookup, &address, sizeof lookup);
        found = lookup;
    }
    return found;
}

static void *address_of(Function function)
{
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}

/* Takes the functions from the library in which `scope` finds the landmark, if there is one. */
static bool adopt_loader(void *scope)
{
    void *landmark = real_dlsym()(scope, LANDMARK);
    Dl_info place;
    if (!landmark || landmark == address_of((Function)clEnqueueNDRangeKernel) ||
        !dladdr(landmark, &place))
        return false;

    /* This handle is never closed, so the functions stay valid if the program closes its own. */
    void *library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;

    Loader found;
    bool is_complete = true;
    for (const Symbol *symbol = SYMBOLS; symbol->name; symbol++) {
        void *address = real_dlsym()(scope == RTLD_NEXT ? scope : library, symbol->name);
        memcpy((char *)&found + symbol->offset, &address, sizeof address);
        is_complete = is_complete && (address || symbol->ours);
    }
    if (!is_complete && recorder_on())
        recorder_stop("the program's OpenCL loader is older than version 1.2", 0);

    recorder_lock();
    if (!has_loader)
        loader = found;
    has_loader = true;
    recorder_unlock();
    return true;
}

typedef struct {
    size_t skipped;
    Path path;
} LibrarySearch;

static int copy_library_path(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    LibrarySearch *search = context;
    if (search->skipped-- > 0)
        return 0;

    snprintf(search->path.text, sizeof search->path.text, "%s", info->dlpi_name);
    return 1;
}

/* A plug-in's libraries, such as those of a Python module, are hidden from RTLD_NEXT. */
static void adopt_loader_of_plugin(void)
{
    for (size_t index = 1; !has_loader; index++) {
        LibrarySearch search = {.skipped = index};
        if (!dl_iterate_phdr(copy_library_path, &search))
            return;

        void *library = dlopen(search.path.text, RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            adopt_loader(library);
            dlclose(library);
        }
    }
}

const Loader *real(void)
{
    if (!has_loader) {
        if (!adopt_loader(RTLD_NEXT))
            adopt_loader_of_plugin();
        dlerror();
    }
    return &loader;
}

static const Symbol *find_watched(const char *name)
{
    /* A sanitizer calls dlsym() to set itself up, when its strcmp() does not work yet. */
    if (name[0] != 'c' || name[1] != 'l' || name[2] < 'A' || name[2] > 'Z')
        return NULL;

    for (const Symbol *symbol = SYMBOLS; symbol->ours; symbol++) {
        if (strcmp(symbol->name, name) == 0)
            return symbol;
    }
    return NULL;
}

/* Each way out ends with the look-up whose outcome dlerror() should tell. */
__attribute__((noinline)) static void *look_up_watched(void *handle, const Symbol *symbol)
{
    void *ours = address_of(symbol->ours);
    if (real_dlsym()(handle, symbol->name) == ours)
        real();
    else if (!has_loader && !adopt_loader(RTLD_NEXT))
        adopt_loader(handle);

    void *loaders = NULL;
    if (has_loader)
        memcpy(&loaders, (const char *)&loader + symbol->offset, sizeof loaders);

    /* Without us, the program would not find a function that no loader has. */
    void *found = real_dlsym()(handle, symbol->name);
    if (found == ours && !loaders)
        found = real_dlsym()(RTLD_NEXT, symbol->name);
    return found && found == loaders ? ours : found;
}

/* The real dlsym() starts a search from the library that its return address lies in. So the last
 * call must be a jump, which meson.build ensures by optimising this library in every build. */
__attribute__((visibility("default"))) void *dlsym(void *restrict handle, const char *restrict name)
{
    const Symbol *symbol = handle == RTLD_NEXT ? NULL : find_watched(name);
    if (symbol)
        return look_up_watched(handle, symbol);
    return real_dlsym()(handle, name);
}
