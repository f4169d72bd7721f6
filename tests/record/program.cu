/* A CUDA program for test_record_nvidia.py. Its argument picks what it does. Most kernels are
 * launched in blocks of 32, which are far too small. It prints a checksum of all its memory. */
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/barrier>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <thread>
#include <vector>

const unsigned N = 1 << 22, BLOCKS = N / 32;
#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct Span {
    int tag;
    const float *begin, *end;
    float *out;
};

__constant__ float taps[4];
__device__ unsigned total;
__device__ float *target;

namespace app {
template <int FACTOR> __global__ void scale(const float *in, float *out) { out[I] = FACTOR * in[I]; }
}

__global__ void in_struct(Span span)
{
    if (I < span.end - span.begin)
        span.out[I] = span.begin[I] + span.tag;
}

__global__ void in_table(float *const *table) { table[1][I] = table[0][I] + 1; }
__global__ void in_variable(const float *in) { target[I] = in[I] * taps[I % 4]; }
__global__ void to_variable(const float *in) { if (I % 4096 == 0) atomicAdd(&total, in[I] * 100); }

__global__ void add_up(const float *in, float *sum)
{
    float own = 0;
    for (unsigned i = I; i < N; i += gridDim.x * blockDim.x)
        own += in[i];
    for (int step = 16; step > 0; step /= 2)
        own += __shfl_down_sync(~0u, own, step);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, own);
}

/* Right only in blocks of 32. In smaller grids it does less work, and is faster. */
__global__ void by_warp(const float *in, float *out)
{
    out[blockIdx.x * 32 + threadIdx.x % 32] = in[blockIdx.x * 32 + threadIdx.x % 32] + 2;
}

/* In smaller blocks of the same threads, it reads far outside its memory. */
__global__ void by_block(const float *in, float *out)
{
    out[I] = in[I + (size_t)(blockIdx.x >= N / 1024) * (1ull << 36)] + 3;
}

__global__ void counted(const float *in, float *out)
{
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> all;
    if (threadIdx.x == 0)
        init(&all, 64);
    __syncthreads();
    all.arrive_and_wait();
    out[I] = in[I] + 4;
}

__global__ void ticket(unsigned *next, unsigned *out) { out[atomicAdd(next, 1)] = I; }

__global__ void together(const float *in, float *out)
{
    for (unsigned i = I; i < N; i += gridDim.x * blockDim.x)
        out[i] = in[i] + 5;
    cooperative_groups::this_grid().sync();
    if (I == 0)
        out[0] = out[N - 1];
}

__global__ void in_clusters(const float *in, float *out)
{
    extern __shared__ float own[];
    own[threadIdx.x] = in[I];
    out[I] = own[threadIdx.x] + 6;
}

static std::vector<float *> arrays;

static float *filled(float *array, size_t count = N)
{
    std::vector<float> values(count);
    for (unsigned i = 0; i < count; i++)
        values[i] = (float)((i + arrays.size()) * 2654435761U % 1000) / 1000;
    cudaMemcpy(array, values.data(), count * sizeof(float), cudaMemcpyDefault);
    arrays.push_back(array);
    return array;
}

static float *array(size_t count = N)
{
    float *made;
    cudaMalloc(&made, count * sizeof(float));
    return filled(made, count);
}

static void pointers()
{
    float *pool = array(3 * N);
    app::scale<2><<<BLOCKS, 32>>>(pool + 128, pool + 2 * N - 64);

    float *in = array(N + 1000);
    in_struct<<<BLOCKS, 32>>>({7, in + 4, in + N - 5, array()});

    float *rows[] = {array(), array()}, **table;
    cudaMalloc(&table, sizeof rows);
    cudaMemcpy(table, rows, sizeof rows, cudaMemcpyDefault);
    in_table<<<BLOCKS, 32>>>(table);

    float values[] = {1, 2, 3, 4}, *out = array();
    cudaMemcpyToSymbol(taps, values, sizeof values);
    cudaMemcpyToSymbol(target, &out, sizeof out);
    in_variable<<<BLOCKS, 32>>>(in);
    to_variable<<<BLOCKS, 32>>>(in);

    float *pooled, *managed, *pinned;
    cudaMallocAsync(&pooled, N * sizeof(float), 0);
    app::scale<3><<<BLOCKS, 32>>>(in, filled(pooled));
    cudaMallocManaged(&managed, N * sizeof(float));
    app::scale<4><<<BLOCKS, 32>>>(in, filled(managed));
    cudaMallocHost(&pinned, N * sizeof(float));
    app::scale<5><<<BLOCKS, 32>>>(in, filled(pinned));
}

static void verdicts()
{
    float *in = array(), *scratch;
    cudaMalloc(&scratch, (N + 1024) * sizeof(float));
    cudaMemset(scratch, 0, (N + 1024) * sizeof(float));
    add_up<<<4, 256>>>(in, scratch);
    by_warp<<<BLOCKS, 32>>>(in, array());
    by_block<<<N / 1024, 1024>>>(in, array());
    counted<<<N / 64, 64>>>(in, array());
    ticket<<<BLOCKS, 32>>>((unsigned *)scratch + 8, (unsigned *)scratch + 1024);

    float *out = array();
    void *arguments[] = {&in, &out};
    cudaLaunchCooperativeKernel((void *)together, 4, 256, arguments);

    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {N / 256, 256, 64 << 10, 0, &cluster, card.major >= 9};
    cudaFuncSetAttribute(in_clusters, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
    cudaLaunchKernelEx(&config, in_clusters, (const float *)in, array());
}

/* Its data would fit the cache, but other work empties that between the launches. */
static void cold()
{
    float *in = array(), *sum = array(), *other;
    cudaMalloc(&other, 1 << 29);
    for (int i = 0; i < 10; i++) {
        cudaMemset(other, i, 1 << 29);
        add_up<<<16, 256>>>(in, sum);
    }
    arrays.pop_back();
}

static void graphs()
{
    float *in = array(), *out = array();
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    app::scale<2><<<BLOCKS, 32, 0, stream>>>(in, out);

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    app::scale<2><<<BLOCKS, 32, 0, stream>>>(in, out);
    app::scale<3><<<BLOCKS, 32, 0, stream>>>(out, in);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    for (int i = 0; i < 3; i++)
        cudaGraphLaunch(ready, stream);
}

/* Through the driver's API, from PTX, with all values in one block. */
static void driver()
{
    const char *ptx = ".version 7.0\n.target sm_75\n.address_size 64\n"
                      ".visible .entry number(.param .u32 first, .param .u64 out) {\n"
                      ".reg .u32 b, n, t; .reg .u64 p;\n"
                      "mov.u32 b, %ctaid.x; mov.u32 n, %ntid.x; mov.u32 t, %tid.x;\n"
                      "mad.lo.u32 t, b, n, t; ld.param.u64 p, [out]; mad.wide.u32 p, t, 4, p;\n"
                      "ld.param.u32 n, [first]; add.u32 t, t, n; st.global.u32 [p], t; ret; }";
    struct { unsigned first; float *out; } values = {5, array()};
    size_t bytes = sizeof values;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &values, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    CUmodule module;
    CUfunction number;
    cuModuleLoadData(&module, ptx);
    cuModuleGetFunction(&number, module, "number");
    cuLaunchKernel(number, BLOCKS, 1, 1, 32, 1, 1, 0, 0, NULL, extra);
}

static void threads()
{
    std::vector<std::thread> all;
    for (int i = 0; i < 4; i++)
        all.emplace_back([i, in = array(), out = array()] {
            for (int launch = 0; launch < 50; launch++)
                app::scale<2><<<BLOCKS >> i, 32 << i, 0, cudaStreamPerThread>>>(in, out);
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    for (std::thread &one : all)
        one.join();

    if (fork() == 0)
        _exit(0);
    wait(NULL);
}

__global__ void speak(float *out)
{
    out[I] = 1;
    printf("device\n");
}

/* Alone, the kernel's line comes second, when the program synchronises. */
static void prints()
{
    speak<<<1, 1>>>(array());
    puts("host");
}

int main(int, char **argv)
{
    std::string mode = argv[1];
    (mode == "pointers" ? pointers : mode == "verdicts" ? verdicts : mode == "graphs" ? graphs
     : mode == "threads" ? threads : mode == "cold" ? cold : mode == "prints" ? prints : driver)();
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    if (mode == "crash")
        abort();

    unsigned sum = 0;
    std::vector<unsigned> words(N);
    for (float *one : arrays) {
        cudaMemcpy(words.data(), one, N * sizeof(float), cudaMemcpyDefault);
        for (unsigned word : words)
            sum = sum * 31 + word;
    }
    printf("%08x\n", sum);
}
