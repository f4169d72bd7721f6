/* An OpenCL driver (an ICD) that passes its work on to the library FAULT_DRIVER, and misbehaves on
 * the way. Beside the variables of fault.h it reads:
 *
 *   FAULT_NAME, FAULT_PLATFORM   the names that it reports
 *   FAULT_VERSION                the version that its devices report, as "OpenCL 1.1"
 *   FAULT_DRIVER_VERSION         the version that it reports of itself
 *   FAULT_GPU                    if set, its devices claim to be GPUs
 *   FAULT_UNITS                  the compute units that it reports
 *   FAULT_REPORTED_GROUP         the largest group that it reports, whatever it accepts
 *   FAULT_MAX_GROUP, FAULT_MAX_BUFFER, FAULT_MAX_LOCAL   limits that it reports and enforces
 *   FAULT_FAILS_LATE             if set, a group over the limit is accepted, and then fails
 *   FAULT_EXTENSIONS             the extensions that its devices report. Each queue's priority
 *                                is written to FAULT_MARK
 *   FAULT_UUID_BYTE              each byte of the UUID, under cl_khr_device_uuid; 0 for the
 *                                first device that mig_node.h makes visible
 *   FAULT_AMD_ADDRESS            the bus, device and function of AMD's query, as "3b:00.0"
 *   FAULT_PARTITIONS             "none", or "tiles" for parts of one unit by affinity domain only
 *   FAULT_LOCALE                 a locale that it sets for the process
 *   FAULT_PRELUDE                text put before the source that FAULT_PROGRAM picks
 *
 * The loader finds a function through the first word of its first argument. Platform and devices
 * are this driver's own objects, since the real ones may be in use beside it. All else is the real
 * driver's object, with that word changed. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include "tests/drivers/fault.h"

typedef struct {
    const cl_icd_dispatch *functions;
    cl_device_id real;
} FaultyDevice;

/* faulty_platform.c */
extern const cl_icd_dispatch *real;

/* Routes later calls on the object, which may be NULL, through this driver. */
void *adopt(void *object);
cl_device_id real_device(cl_device_id device);

/* faulty_work.c: fills in the functions for contexts and all that they own. */
void add_work_functions(cl_icd_dispatch *functions);
