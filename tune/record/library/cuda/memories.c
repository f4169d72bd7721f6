#include "tune/record/library/cuda/memories.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tune/record/library/cuda/activity.h"

enum {
    /* Each costs a call to the driver, and arrays of indices can be full of them. */
    MAX_MISSES = 50000,
    SMALL_BYTES = 64 << 10
};

static CUdeviceptr pointer_at(const void *bytes)
{
    CUdeviceptr address = 0;
    memcpy(&address, bytes, sizeof address);
    return address;
}

static bool may_be_address(CUdeviceptr address)
{
    return address >> 32 != 0 && address >> 49 == 0;
}

/* The count if none holds it. */
static size_t index_of(const Memories *memories, CUdeviceptr address)
{
    size_t index = 0;
    while (index < memories->count &&
           address - memories->all[index].address >= memories->all[index].bytes)
        index++;
    return index;
}

static bool add(Memories *memories, Memory memory)
{
    if (memories->count == MAX_KEPT_ARGUMENTS)
        return keeping_give_up(memories->keeping, "it reaches over %d allocations and variables",
                               MAX_KEPT_ARGUMENTS);

    memories->all[memories->count++] = memory;
    memories->bytes += memory.bytes;
    return 2 * memories->bytes <= recorder_limit() ||
           keeping_put_off(memories->keeping,
                           "the allocations that it reaches are larger than half of --limit");
}

typedef enum {
    POINTS_NOWHERE,
    POINTS_TO_DEVICE,
    POINTS_ELSEWHERE /* to the host's memory, or another device's */
} Target;

/* An array may span several mappings of one reserved range, as in PyTorch's expandable segments. */
static void add_neighbours(Memory *memory, CUdeviceptr range_start, size_t range_bytes)
{
    CUdeviceptr start = 0;
    size_t bytes = 0;
    while (memory->address > range_start && range_bytes > 0 &&
           nvidia.cuMemGetAddressRange_v2(&start, &bytes, memory->address - 1) == CUDA_SUCCESS &&
           start + bytes == memory->address) {
        memory->address = start;
        memory->bytes += bytes;
    }

    CUdeviceptr end = memory->address + memory->bytes;
    while (end < range_start + range_bytes &&
           nvidia.cuMemGetAddressRange_v2(&start, &bytes, end) == CUDA_SUCCESS && start == end &&
           bytes > 0)
        end += bytes;
    memory->bytes = end - memory->address;
}

static Target look_up(const Memories *memories, CUdeviceptr address, Memory *memory)
{
    unsigned type = 0;
    unsigned is_managed = 0;
    int device = 0;
    CUdeviceptr range_start = 0;
    size_t range_bytes = 0;
    CUpointer_attribute keys[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                  CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *values[] = {&type, &is_managed, &device, &range_start, &range_bytes};
    if (nvidia.cuPointerGetAttributes(sizeof keys / sizeof *keys, keys, values, address) !=
            CUDA_SUCCESS ||
        type == 0)
        return POINTS_NOWHERE;
    if (!is_managed && (type != CU_MEMORYTYPE_DEVICE || device != memories->device))
        return POINTS_ELSEWHERE;

    *memory = (Memory){0};
    if (nvidia.cuMemGetAddressRange_v2(&memory->address, &memory->bytes, address) != CUDA_SUCCESS ||
        memory->bytes == 0)
        return POINTS_NOWHERE;
    add_neighbours(memory, range_start, range_bytes);
    return POINTS_TO_DEVICE;
}

static bool follow(Memories *memories, CUdeviceptr address, bool is_argument, Target *target)
{
    Memory found;
    size_t index = index_of(memories, address);
    *target = index < memories->count   ? POINTS_TO_DEVICE
              : may_be_address(address) ? look_up(memories, address, &found)
                                        : POINTS_NOWHERE;
    if (*target != POINTS_TO_DEVICE)
        return true;
    if (index == memories->count && !add(memories, found))
        return false;

    memories->all[index].is_linked |= !is_argument;
    return true;
}

bool memories_start(Memories *memories, Keeping *keeping, const Function *function,
                    CUcontext context)
{
    memories->keeping = keeping;
    memories->device = function->device;
    memories->chunk = recorder_alloc(2 * CHUNK_BYTES);
    if (!memories->chunk ||
        nvidia.cuStreamCreate(&memories->stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return keeping_give_up(keeping, "there was no memory left");
    activity_ignore_stream(context, memories->stream);

    size_t position = 0;
    for (Memory found = {0}; (found.variable = cubin_next_variable(function->cubin, &position));) {
        if (nvidia.cuModuleGetGlobal_v2(&found.address, &found.bytes, function->module,
                                        found.variable) == CUDA_SUCCESS &&
            found.bytes > 0 && !add(memories, found))
            return false;
    }
    return true;
}

/* A struct's padding may hold any old pointer, so only an argument by itself is refused. */
bool memories_add_argument(Memories *memories, const unsigned char *value, size_t bytes,
                           size_t number)
{
    bool is_pointer = bytes == sizeof(CUdeviceptr);
    for (size_t at = 0; at + sizeof(CUdeviceptr) <= bytes; at += sizeof(CUdeviceptr)) {
        Target target = POINTS_NOWHERE;
        if (!follow(memories, pointer_at(value + at), is_pointer, &target))
            return false;
        if (is_pointer && target == POINTS_ELSEWHERE)
            return keeping_give_up(memories->keeping,
                                   "argument %zu points to the host's memory or another device's, "
                                   "whose speed a replay would not show",
                                   number);
    }
    return true;
}

const Memory *memories_find_target(const Memories *memories, const unsigned char *value,
                                   size_t bytes, size_t *offset)
{
    size_t index =
        bytes == sizeof(CUdeviceptr) ? index_of(memories, pointer_at(value)) : memories->count;
    if (index == memories->count)
        return NULL;

    *offset = pointer_at(value) - memories->all[index].address;
    return &memories->all[index];
}

/* ---- Reading ---- */

/* Does something with the chunk that was just read, which lies at this offset in its memory. */
typedef bool (*ChunkUse)(Memories *memories, size_t index, size_t offset, size_t bytes);

/* Synchronising would also print what the program's kernels have printed, before its time. */
static bool has_copied(CUstream stream)
{
    CUresult status = CUDA_ERROR_NOT_READY;
    while (status == CUDA_ERROR_NOT_READY)
        status = nvidia.cuStreamQuery(stream);
    return status == CUDA_SUCCESS;
}

static bool read_memory(Memories *memories, size_t index, ChunkUse use)
{
    const Memory *memory = &memories->all[index];
    for (size_t at = 0; at < memory->bytes; at += CHUNK_BYTES) {
        size_t bytes = memory->bytes - at < CHUNK_BYTES ? memory->bytes - at : CHUNK_BYTES;
        if (nvidia.cuMemcpyDtoHAsync_v2(memories->chunk, memory->address + at, bytes,
                                        memories->stream) != CUDA_SUCCESS ||
            !has_copied(memories->stream)) {
            errno = 0;
            return keeping_give_up_on_files(memories->keeping);
        }
        if (!use(memories, index, at, bytes))
            return false;
    }
    return true;
}

/* A process's allocations lie close together, which rules out most numbers in a large array. */
static bool is_worth_following(const Memory *holder, CUdeviceptr address)
{
    const CUdeviceptr near = UINT64_C(1) << 38;
    return may_be_address(address) &&
           (holder->bytes <= SMALL_BYTES || address + near - holder->address < 2 * near);
}

static bool follow_chunk(Memories *memories, size_t index, size_t offset, size_t bytes)
{
    (void)offset;
    Memory *holder = &memories->all[index];
    for (size_t at = 0; at + sizeof(CUdeviceptr) <= bytes && memories->misses < MAX_MISSES;
         at += sizeof(CUdeviceptr)) {
        CUdeviceptr address = pointer_at(memories->chunk + at);
        Target target = POINTS_NOWHERE;
        if (!is_worth_following(holder, address))
            continue;
        if (!follow(memories, address, false, &target))
            return false;

        holder->is_linked |= target == POINTS_TO_DEVICE;
        memories->misses += target != POINTS_TO_DEVICE;
    }
    return true;
}

bool memories_follow_pointers(Memories *memories)
{
    bool ok = true;
    for (size_t i = 0; ok && i < memories->count; i++)
        ok = read_memory(memories, i, follow_chunk);
    return ok;
}

static Path path_before(const Memories *memories, size_t index)
{
    return process_path(BEFORE_FILE, shape_number(memories->keeping->shape), index);
}

static bool save_before(Memories *memories, size_t index, size_t offset, size_t bytes)
{
    Path path = path_before(memories, index);
    return file_write_at(&path, offset, memories->chunk, bytes) ||
           keeping_give_up_on_files(memories->keeping);
}

static bool compare_with_before(Memories *memories, size_t index, size_t offset, size_t bytes)
{
    Path path = path_before(memories, index);
    Memory *memory = &memories->all[index];
    return memory->changed ||
           chunk_compare(&path, offset, memories->chunk, bytes, &memory->changed) ||
           keeping_give_up_on_files(memories->keeping);
}

/* A kernel may write pointers too, but only to memory that it has reached. */
static bool save_after(Memories *memories, size_t index, size_t offset, size_t bytes)
{
    Memory *holder = &memories->all[index];
    for (size_t at = 0; at + sizeof(CUdeviceptr) <= bytes && !holder->is_linked;
         at += sizeof(CUdeviceptr)) {
        CUdeviceptr address = pointer_at(memories->chunk + at);
        holder->is_linked =
            is_worth_following(holder, address) && index_of(memories, address) < memories->count;
    }

    Path path = process_path(AFTER_FILE, shape_number(memories->keeping->shape), index);
    return file_write_at(&path, offset, memories->chunk, bytes) ||
           keeping_give_up_on_files(memories->keeping);
}

bool memories_save_before(Memories *memories)
{
    bool ok = true;
    for (size_t i = 0; ok && i < memories->count; i++)
        ok = read_memory(memories, i, save_before);
    return ok;
}

bool memories_save_after(Memories *memories)
{
    bool ok = true;
    for (size_t i = 0; ok && i < memories->count; i++)
        ok = read_memory(memories, i, compare_with_before) &&
             (!memories->all[i].changed || read_memory(memories, i, save_after));
    return ok;
}

void memories_free(Memories *memories)
{
    if (memories->stream)
        nvidia.cuStreamDestroy_v2(memories->stream);
    free(memories->chunk);
}
