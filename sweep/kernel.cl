/* Stands in for a user's kernel, which cannot be asked what local size the driver gave it. */
__kernel void tell_local_size(__global uint *sides)
{
    if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0) {
        sides[0] = (uint)get_local_size(0);
        sides[1] = (uint)get_local_size(1);
        sides[2] = (uint)get_local_size(2);
    }
}
