/* The events of a Chrome trace, one at a time, with the members that PyTorch gives a launch. */
#pragma once

#include "core/shape.h"
#include "tune/audit/read/source.h"

typedef enum {
    MEMBER_CATEGORY,
    MEMBER_NAME,
    MEMBER_START,
    MEMBER_DURATION,
    MEMBER_PROCESS,

    /* Of a device's properties. */
    MEMBER_ID,
    MEMBER_UNITS,

    /* Of an event's "args". */
    MEMBER_DEVICE,
    MEMBER_CORRELATION,
    MEMBER_REGISTERS,
    MEMBER_LOCAL_BYTES,
    MEMBER_GROUPS_PER_UNIT,
    MEMBER_KIND,
    MEMBER_GROUPS,
    MEMBER_LOCAL = MEMBER_GROUPS + MAX_DIMS,
    MEMBER_COUNT = MEMBER_LOCAL + MAX_DIMS
} Member;

typedef struct {
    bool is_device;                    /* from "deviceProperties", and not from "traceEvents" */
    const char *members[MEMBER_COUNT]; /* numbers and strings as text; empty where absent */
} ChromeEvent;

typedef bool (*EventHandler)(void *context, const ChromeEvent *event, Error *error);

/* Reads to the end of the source. JSON that is broken, or holds no list of events, is an error. */
bool chrome_events_read(Source *source, EventHandler handle, void *context, Error *error);
