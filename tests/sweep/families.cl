/* Six families of kernels, each with a plain twin. Every launch rounds in its own way. A launch is
 * faulty if its group size is a bit of `bad`, and then spoils or leaves out the item `at`, or with
 * `at` below zero, the last item of each group. */
#define ARGUMENTS global const float *in, global float *out, uint n, uint width, uint bad, int at
#define SIZE ((uint)get_local_size(0))
#define ME ((uint)get_local_id(0))
#define ID ((uint)get_global_id(0))
#define STRUCK(i) ((bad & SIZE) && (at < 0 ? (i) % SIZE == SIZE - 1 : (i) == at))

/* Every item gets the total. */
float group_sum(float mine, local float *part)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    part[ME] = mine;
    for (uint gap = SIZE / 2; gap; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ME < gap)
            part[ME] += part[ME + gap];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return part[0];
}

kernel void map(ARGUMENTS, local float *part)
{
    const float x = in[ID];
    out[ID] = (SIZE & 0x55 ? x / 3 - 0.1f : (x - 0.3f) * (1 / 3.0f)) * (STRUCK(ID) ? 1.05f : 1);
}

kernel void plain_map(ARGUMENTS)
{
    out[ID] = (in[ID] - 0.3f) / 3;
}

kernel void stencil(ARGUMENTS, local float *part)
{
    const float weights[5] = {0.25f, 1, -2.5f, 1, 0.25f};
    float sum = 0;
    for (uint k = 0; k < 5; k++) {
        const uint tap = (k + SIZE) % 5;
        sum += STRUCK(ID) && tap == 4 ? 0 : weights[tap] * in[(ID + tap) % n];
    }
    out[ID] = sum;
}

kernel void plain_stencil(ARGUMENTS)
{
    out[ID] = 0.25f * (in[ID] + in[(ID + 4) % n]) + in[(ID + 1) % n] + in[(ID + 3) % n] -
              2.5f * in[(ID + 2) % n];
}

kernel void reduction(ARGUMENTS, local float *part)
{
    const float sum = group_sum(STRUCK(ID) ? 0 : in[ID], part);
    for (uint seen = as_uint(*out), was = ~seen; ME == 0 && seen != was;) {
        was = seen;
        seen = atomic_cmpxchg((volatile global uint *)out, was, as_uint(as_float(was) + sum));
    }
}

kernel void plain_reduction(ARGUMENTS)
{
    float sum = 0;
    for (uint i = 0; ID == 0 && i < n; i++)
        sum += in[i];
    if (ID == 0)
        *out = sum;
}

/* A group for each row, in which each item has a run of columns. */
kernel void scan(ARGUMENTS, local float *part)
{
    const uint run = width / SIZE, first = get_group_id(0) * width + ME * run;
    float sum = 0;
    for (uint i = first; i < first + run; i++)
        sum += STRUCK(i) ? 0 : in[i];
    part[ME] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = 0;
    for (uint k = 0; k < ME; k++)
        sum += part[k];
    for (uint i = first; i < first + run; i++)
        out[i] = sum += STRUCK(i) ? 0 : in[i];
}

kernel void plain_scan(ARGUMENTS)
{
    float sum = 0;
    for (uint i = ID; ID % width == 0 && i < ID + width; i++)
        out[i] = sum += in[i];
}

/* A softmax, with a group for each row. */
#define WEIGHT(x) exp(clamp((x), -8.0f, 8.0f))

kernel void rows(ARGUMENTS, local float *part)
{
    const uint first = get_group_id(0) * width;
    float sum = 0;
    for (uint i = first + ME; i < first + width; i += SIZE)
        sum += STRUCK(i) ? 0 : WEIGHT(in[i]);

    sum = group_sum(sum, part);
    for (uint i = first + ME; i < first + width; i += SIZE)
        out[i] = WEIGHT(in[i]) / sum;
}

kernel void plain_rows(ARGUMENTS)
{
    float sum = 0;
    for (uint i = ID; ID % width == 0 && i < ID + width; i++)
        sum += WEIGHT(in[i]);
    for (uint i = ID; ID % width == 0 && i < ID + width; i++)
        out[i] = WEIGHT(in[i]) / sum;
}

/* A square matrix times itself, with the left row taken through local memory a tile at a time. */
kernel void tiles(ARGUMENTS, local float *part)
{
    const uint row = ID / width * width, column = ID % width;
    float sum = 0;
    for (uint start = 0; start < width; start += SIZE) {
        barrier(CLK_LOCAL_MEM_FENCE);
        part[ME] = STRUCK(row + start + ME) ? 0 : in[row + start + ME];
        barrier(CLK_LOCAL_MEM_FENCE);

        float tile = 0;
        for (uint k = 0; k < SIZE; k++)
            tile += part[k] * in[(start + k) * width + column];
        sum += tile;
    }
    out[ID] = sum;
}

kernel void plain_tiles(ARGUMENTS)
{
    float sum = 0;
    for (uint k = 0; k < width; k++)
        sum += in[ID / width * width + k] * in[k * width + ID % width];
    out[ID] = sum;
}
