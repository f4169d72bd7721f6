/* The environment that the ICD loader and the drivers read. Only opencl_load_drivers() loads any.
 */
#include "backends/opencl/opencl.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/temp.h"

void opencl_configure(void)
{
    /* PoCL would compile a kernel again for each local size; its splits are the same either way. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);

    /* Unpinned, PoCL's threads may share a core for milliseconds. It pins them without regard to
     * the CPU mask, and aborts if a thread has no CPU of its own. So ask for that only where every
     * CPU is ours, and there are enough. */
    const char *threads = getenv("POCL_MAX_PTHREAD_COUNT");
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF) &&
        (!threads || strtol(threads, NULL, 10) <= CPU_COUNT(&allowed)))
        setenv("POCL_AFFINITY", "1", 0);
}

static void add_driver(TextList *drivers, const char *library)
{
    if (*library)
        text_list_add_once(drivers, temp_copy(library));
}

static void add_icd_files(TextList *drivers, const char *pattern)
{
    const size_t max_icd_bytes = 1 << 20;

    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Error ignored;
        size_t length = 0;
        char *library = file_read(found.gl_pathv[i], max_icd_bytes, &length, &ignored);
        if (library) {
            library[strcspn(library, "\r\n")] = '\0';
            add_driver(drivers, library);
        }
        free(library);
    }
    globfree(&found);
}

TextList opencl_drivers(void)
{
    TextList drivers = {0};

    for (char *rest = temp_copy(getenv("OCL_ICD_FILENAMES")); rest;)
        add_driver(&drivers, strsep(&rest, ":"));

    /* If the variable names a file, that one driver is already alone. */
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (!folder || !*folder)
        folder = getenv("OPENCL_VENDOR_PATH");
    const char *pattern =
        temp_format("%s/*.icd", folder && *folder ? folder : "/etc/OpenCL/vendors");
    add_icd_files(&drivers, pattern);
    return drivers;
}

void opencl_isolate(const char *driver)
{
    /* Khronos's loader takes a library from the first and finds no folder in the second. ocl-icd
     * takes a library from the second. */
    setenv("OCL_ICD_FILENAMES", driver, 1);
    setenv("OCL_ICD_VENDORS", driver, 1);
}

static const char *icd_path(const char *folder, size_t number)
{
    return temp_format("%s/%03zu.icd", folder, number);
}

void opencl_load_drivers(void)
{
    /* A file in OCL_ICD_VENDORS is the one driver to load. */
    const char *names = getenv("OCL_ICD_FILENAMES");
    const char *vendors = getenv("OCL_ICD_VENDORS");
    struct stat status;
    char folder[] = P_tmpdir "/wgprobe-vendors.XXXXXX";
    if (!names || !*names ||
        (vendors && *vendors && (stat(vendors, &status) != 0 || !S_ISDIR(status.st_mode))) ||
        !mkdtemp(folder))
        return;

    TextList drivers = opencl_drivers();
    for (size_t i = 0; i < drivers.count; i++) {
        Error ignored;
        file_write(icd_path(folder, i), drivers.texts[i], strlen(drivers.texts[i]), &ignored);
    }

    /* The loader reads the folder once, at its first call. */
    cl_uint count = 0;
    setenv("OCL_ICD_VENDORS", folder, 1);
    clGetPlatformIDs(0, NULL, &count);

    for (size_t i = 0; i < drivers.count; i++)
        unlink(icd_path(folder, i));
    rmdir(folder);
}
