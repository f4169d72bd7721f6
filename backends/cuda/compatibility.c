/* Whether a card and its driver can load the kernels that nvcc compiled into this build. */
#include "backends/cuda/cuda_backend.h"

#include <inttypes.h>

#include "core/alloc.h"

/* In rising order, with 900 for sm_90. */
static const uint64_t BUILT[] = {CUDA_ARCHITECTURES};

bool cuda_check_version(bool needs_ptx, Error *error)
{
    /* Machine code loads under any driver of its major version, but PTX under no older one. */
    int version = 0;
    if (cuda.driver_version(&version) != CUDA_SUCCESS ||
        version >= (needs_ptx ? CUDA_VERSION : CUDA_VERSION / 1000 * 1000))
        return true;

    return error_set(error,
                     "the driver supports CUDA %d.%d, and wgprobe was built with %d.%d; update "
                     "the driver or build with an older nvcc",
                     version / 1000, version % 1000 / 10, CUDA_VERSION / 1000,
                     CUDA_VERSION % 1000 / 10);
}

bool cuda_refuse_card(uint64_t architecture, Error *error)
{
    return error_set(error,
                     "this build has no code for the card; build with -Dnvcc_arch=sm_%" PRIu64
                     " and an nvcc that supports it",
                     architecture);
}

bool cuda_check_card(uint64_t architecture, Error *error)
{
    if (architecture == 0)
        return cuda_check_version(false, error);
    if (10 * architecture < BUILT[0])
        return cuda_refuse_card(architecture, error);

    /* Machine code also runs on the later chips of its major version. Other chips need PTX. */
    bool has_machine_code = false;
    for (size_t i = 0; i < COUNT_OF(BUILT) && BUILT[i] <= 10 * architecture; i++)
        has_machine_code = BUILT[i] / 100 == architecture / 10;
    return cuda_check_version(!has_machine_code, error);
}
