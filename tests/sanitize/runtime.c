/* Linked into each program of a build with ASan, so that it can run beside real drivers. The
 * sanitizers and the linker fix these functions' names. */
#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__ubsan_default_options(void);
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);

const char *__asan_default_options(void)
{
    return
        /* Tests crash workers on purpose, and expect the signal. */
        "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
        /* Oclgrind is preloaded, ahead of the runtime. */
        "verify_asan_link_order=0:"
        /* A driver is to see an allocation fail, and say so. */
        "allocator_may_return_null=1:"
        /* llvmpipe frees a few page-aligned bytes for each group. The quarantine counts the bytes
         * and holds the pages: at its default size, over 20 GiB. */
        "quarantine_size_mb=2:"
        /* Up to LLVM 16, this hook misreads a driver's thread-local block that lies at a certain
         * offset in its page, and the leak check then crashes. */
        "intercept_tls_get_addr=0:"
        "print_suppressions=0";
}

const char *__ubsan_default_options(void)
{
    return "halt_on_error=1:print_stacktrace=1";
}

/* What is allocated inside these libraries is not ours to free. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libOpenCL.so\n"
           "leak:libpocl\n"
           "leak:libRusticlOpenCL\n"
           "leak:libMesaOpenCL\n"
           "leak:/gallium-pipe/\n"
           "leak:liboclgrind\n"
           "leak:libcuda.so\n"
           "leak:libnvidia-\n"
           "leak:libLLVM\n"
           "leak:libclang-cpp\n"
           "leak:hwloc\n"
           "leak:libpciaccess\n"
           "leak:libstdc++\n"
           /* glibc's newlocale() never frees its copy of LOCPATH. */
           "leak:argz_add_sep\n";
}

/* A worker process ends with _exit(), which would skip the leak check. */
_Noreturn void __wrap__exit(int status)
{
    __lsan_do_leak_check();
    __real__exit(status);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Once a library is unloaded, what it held looks leaked, by a module with no name to suppress. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
