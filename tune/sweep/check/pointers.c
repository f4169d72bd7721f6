#include "tune/sweep/check/pointers.h"

#include <string.h>

#include "core/integers.h"

static uint64_t moved(const MemoryMove *moves, size_t count, uint64_t pointer)
{
    uint64_t as_end = pointer;
    for (const MemoryMove *move = moves; move < moves + count; move++) {
        uint64_t offset = pointer - move->from;
        if (offset < move->bytes)
            return move->to + offset;
        if (offset == move->bytes)
            as_end = move->to + offset;
    }
    return as_end;
}

void pointers_move(const MemoryMove *moves, size_t count, void *data, size_t bytes)
{
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = min_u64(lowest, moves[i].from);
        highest = max_u64(highest, moves[i].from + moves[i].bytes);
    }

    for (size_t at = 0; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (char *)data + at, sizeof word);
        if (word >= lowest && word <= highest) {
            word = moved(moves, count, word);
            memcpy((char *)data + at, &word, sizeof word);
        }
    }
}
