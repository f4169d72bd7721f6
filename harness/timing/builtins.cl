/* Tells whose built-ins the compiler may have. */

/* As in builtins.c. */
enum { VENDOR_AMD = 1, VENDOR_INTEL = 2, VENDOR_ARM = 4, VENDOR_KHRONOS = 8 };

__kernel void find_vendors(__global uint *vendors)
{
    uint found = 0;
#ifdef __AMDGCN__
    found |= VENDOR_AMD;
#endif
#ifdef cl_intel_required_subgroup_size
    found |= VENDOR_INTEL;
#endif
#ifdef cl_arm_core_id
    found |= VENDOR_ARM;
#endif
#ifdef cl_khr_kernel_clock
    found |= VENDOR_KHRONOS;
#endif
    *vendors = found;
}
