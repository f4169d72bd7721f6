/* The steps of a chain: adding b and multiplying by a, in turn. Whole numbers wrap, so the host can
 * check a chain of any length exactly. */

__kernel void chain_empty(void)
{
}

__kernel void chain_add(__global const uint *in, __global const uint *b, __global uint *out)
{
    const uint i = (uint)get_global_id(0);
    out[i] = in[i] + b[i];
}

__kernel void chain_multiply(__global const uint *in, __global const uint *a, __global uint *out)
{
    const uint i = (uint)get_global_id(0);
    out[i] = in[i] * a[i];
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900

/* For programmatic dependent launch: lets the next kernel start, and waits for the output of the
 * one before. */
FUNCTION void await_previous_kernel(void)
{
    __asm__ volatile("griddepcontrol.launch_dependents;");
    __asm__ volatile("griddepcontrol.wait;" : : : "memory");
}

__kernel void chain_add_early(__global const uint *in, __global const uint *b, __global uint *out)
{
    const uint i = (uint)get_global_id(0);
    await_previous_kernel();
    out[i] = in[i] + b[i];
}

__kernel void chain_multiply_early(__global const uint *in, __global const uint *a,
                                   __global uint *out)
{
    const uint i = (uint)get_global_id(0);
    await_previous_kernel();
    out[i] = in[i] * a[i];
}

#endif
