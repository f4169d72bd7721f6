/* A group for each row. The halving tree drops items unless the group is a power of two, and with
 * `whole` set, the loop drops the columns past the last whole round. */
#define ARGUMENTS(in_type, out_type) \
    global const in_type *in, global out_type *out, uint width, uint whole, local float *part
#define ROW (get_group_id(0) * width)
#define SIZE ((uint)get_local_size(0))
#define FOR_OWN(i, end) for (uint i = ROW + get_local_id(0); i < ROW + (end); i += SIZE)
#define ADD(a, b) ((a) + (b))

#define REDUCE(result, start, combine, term)                                       \
    float result = start;                                                          \
    FOR_OWN(i, whole ? width / SIZE * SIZE : width)                                \
        result = combine(result, term);                                            \
    part[get_local_id(0)] = result;                                                \
    for (uint gap = SIZE / 2; gap; gap /= 2) {                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                              \
        if (get_local_id(0) < gap)                                                 \
            part[get_local_id(0)] = combine(part[get_local_id(0)], part[get_local_id(0) + gap]); \
    }                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                  \
    result = part[0];

#define WIDE(bits) as_float((uint)(bits) << 16)
#define NARROW(value) ((as_uint(value) + 0x8000) >> 16)

kernel void log_softmax_bfloat16(ARGUMENTS(ushort, ushort))
{
    REDUCE(sum, 0, ADD, exp(WIDE(in[i])))
    FOR_OWN(i, width)
        out[i] = NARROW(WIDE(in[i]) - log(sum));
}

kernel void norm_bfloat16(ARGUMENTS(ushort, ushort))
{
    REDUCE(sum, 0, ADD, WIDE(in[i]) * WIDE(in[i]))
    FOR_OWN(i, width)
        out[i] = NARROW(WIDE(in[i]) * rsqrt(sum / width + 1e-5f));
}

kernel void norm(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, in[i] * in[i])
    FOR_OWN(i, width)
        out[i] = in[i] * rsqrt(sum / width + 1e-5f);
}

kernel void norm_quantised(ARGUMENTS(float, char))
{
    REDUCE(sum, 0, ADD, in[i] * in[i])
    FOR_OWN(i, width)
        out[i] = convert_char_sat_rte(70 * in[i] * rsqrt(sum / width + 1e-5f));
}

kernel void log_sum_half(ARGUMENTS(half, half))
{
    REDUCE(sum, 0, ADD, exp(vload_half(i, in)))
    vstore_half(log(sum), get_group_id(0), out);
}

kernel void log_sum(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, exp(in[i]))
    out[get_group_id(0)] = log(sum);
}

kernel void loss(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, (in[i] - 0.3f) * (in[i] - 0.3f))
    out[get_group_id(0)] = sum;
}

kernel void entropy(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, -in[i] * log(in[i]))
    out[get_group_id(0)] = sum;
}

kernel void ratio(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, in[i])
    barrier(CLK_LOCAL_MEM_FENCE);
    REDUCE(squares, 0, ADD, in[i] * in[i])
    out[get_group_id(0)] = sum * sum / squares / width;
}

kernel void place_of_largest(ARGUMENTS(float, uint))
{
    REDUCE(most, -INFINITY, fmax, in[i])
    FOR_OWN(i, width)
        if (in[i] == most)
            out[get_group_id(0)] = i;
}

kernel void place_of_smallest(ARGUMENTS(float, uint))
{
    REDUCE(least, INFINITY, fmin, in[i])
    FOR_OWN(i, width)
        if (in[i] == least)
            out[get_group_id(0)] = i;
}

kernel void largest_half(ARGUMENTS(half, half))
{
    REDUCE(most, -INFINITY, fmax, vload_half(i, in))
    vstore_half(most, get_group_id(0), out);
}

kernel void largest(ARGUMENTS(float, float))
{
    REDUCE(most, -INFINITY, fmax, in[i])
    out[get_group_id(0)] = most;
}

kernel void smallest(ARGUMENTS(float, float))
{
    REDUCE(least, INFINITY, fmin, in[i])
    out[get_group_id(0)] = least;
}

/* The first stage of a reduction of all `width` items, in a fixed number of groups. */
#undef FOR_OWN
#define FOR_OWN(i, end) for (uint i = get_global_id(0); i < (end); i += get_global_size(0))

kernel void partial_sums(ARGUMENTS(float, float))
{
    REDUCE(sum, 0, ADD, in[i])
    out[get_group_id(0)] = sum;
}

kernel void partial_maxima(ARGUMENTS(float, float))
{
    REDUCE(most, -INFINITY, fmax, in[i])
    out[get_group_id(0)] = most;
}
