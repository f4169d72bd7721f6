/* NVIDIA's Multi-Instance GPU. Once a card is split, a process sees one instance (from driver 570,
 * one for each GPU instance) and no whole card. Another process reaches any of the rest by naming
 * it in CUDA_VISIBLE_DEVICES. */
#pragma once

#include "backends/backend.h"

/* Whether the driver calls one of the devices an instance. */
bool mig_is_listed(const DeviceList *list);

/* Gives each instance in the list its card. The cards and instances that the list lacks go into
 * list->hidden if the user's CUDA_VISIBLE_DEVICES allows them, and else are named in
 * list->left_out. */
void mig_complete(DeviceList *list);

/* Restricts this process, before it loads a driver, to one of list->hidden. NVIDIA's OpenCL reads
 * the same variable as CUDA. False if `name` is not a UUID of that kind. */
bool mig_isolate(const char *name);
