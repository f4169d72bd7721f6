/* Each item does `rounds` of 256 dependent FMAs; `one` is 1.0, so x counts them exactly. A device's
 * first launch starts its output from `stamp`, and its second goes on from there. */
__kernel void multi_work(__global uint *out, uint first_item, uint rounds, uint is_first,
                         uint stamp, float one)
{
    const uint id = first_item + (uint)get_global_id(0);
    const float start = (float)(id & 7);

    float x = start;
    for (uint round = 0; round < rounds; round++) {
        TIMES_256(x = x * one + one;)
    }
    out[id] = 3 * (is_first ? stamp + id : out[id]) + (uint)((x - start) * (1.0f / 256));
}
