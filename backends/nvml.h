/* The cards and MIG instances that NVIDIA's management library knows. It comes with the driver,
 * and shows them all, where CUDA and OpenCL show a process only some. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    NVML_TEXT_BYTES = 96
};

typedef struct {
    char uuid[NVML_TEXT_BYTES]; /* "GPU-..." or "MIG-...", as CUDA_VISIBLE_DEVICES takes it */
    char name[NVML_TEXT_BYTES];
} NvmlName;

typedef struct {
    NvmlName card;
    NvmlName *instances;
    size_t instance_count;
    bool mig_enabled;
} NvmlCard;

typedef struct {
    NvmlCard *cards;
    size_t count;
} NvmlCards;

/* A temporary list, which is empty if the library is absent or fails. What this process may not use
 * is left out. */
NvmlCards nvml_cards(void);
