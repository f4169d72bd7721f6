#include "tune/audit/read/chrome_events.h"

#include <stdlib.h>
#include <string.h>

#include <yajl/yajl_parse.h>

#include "core/alloc.h"

enum {
    MAX_DEPTH = 256,
    MAX_TOKEN_BYTES = 16 << 20, /* the parser reads a long one again with each chunk */
    NO_MEMBER = MEMBER_COUNT,
    ARGS /* the member that holds further ones */
};

typedef struct {
    const char *text;
    size_t length;
    size_t member;
} Key;

#define KEY(text, member)              \
    {                                  \
        text, sizeof(text) - 1, member \
    }

static const Key EVENT_KEYS[] = {
    KEY("cat", MEMBER_CATEGORY), KEY("name", MEMBER_NAME),    KEY("ts", MEMBER_START),
    KEY("dur", MEMBER_DURATION), KEY("pid", MEMBER_PROCESS),  KEY("args", ARGS),
    KEY("id", MEMBER_ID),        KEY("numSms", MEMBER_UNITS), {.member = NO_MEMBER}};

static const Key ARGS_KEYS[] = {KEY("device", MEMBER_DEVICE),
                                KEY("correlation", MEMBER_CORRELATION),
                                KEY("registers per thread", MEMBER_REGISTERS),
                                KEY("shared memory", MEMBER_LOCAL_BYTES),
                                KEY("blocks per SM", MEMBER_GROUPS_PER_UNIT),
                                KEY("kind", MEMBER_KIND),
                                KEY("grid", MEMBER_GROUPS),
                                KEY("block", MEMBER_LOCAL),
                                {.member = NO_MEMBER}};

enum {
    LIST_OF_EVENTS,
    LIST_OF_DEVICES,
    OTHER_SECTION
};

static const Key SECTION_KEYS[] = {KEY("traceEvents", LIST_OF_EVENTS),
                                   KEY("deviceProperties", LIST_OF_DEVICES),
                                   {.member = OTHER_SECTION}};

typedef struct {
    EventHandler handle;
    void *context;
    Error *error;

    int depth;       /* of the containers that are open */
    int event_depth; /* within an event: 3, or 2 where the whole file is the list of events */
    size_t section;
    bool saw_events;
    bool in_args;
    size_t member; /* that the next value belongs to */
    size_t side;   /* the place in an array of sizes */
    size_t values; /* read so far, to tell whether the parser advances */

    ChromeEvent event;
    char *texts[MEMBER_COUNT];
    size_t capacities[MEMBER_COUNT];
} Walk;

static size_t find_key(const Key *keys, const unsigned char *text, size_t length)
{
    while (keys->text && (keys->length != length || memcmp(keys->text, text, length) != 0))
        keys++;
    return keys->member;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    Walk *walk = context;
    walk->member = NO_MEMBER;
    walk->side = 0;

    if (walk->depth == 1) {
        walk->section = find_key(SECTION_KEYS, text, length);
        walk->saw_events |= walk->section == LIST_OF_EVENTS;
    } else if (walk->depth == walk->event_depth) {
        walk->member = find_key(EVENT_KEYS, text, length);
        walk->in_args = walk->member == ARGS;
    } else if (walk->depth == walk->event_depth + 1 && walk->in_args) {
        walk->member = find_key(ARGS_KEYS, text, length);
    }
    return true;
}

static int on_number(void *context, const char *text, size_t length)
{
    Walk *walk = context;
    size_t member = walk->member;
    walk->values++;
    if (member >= NO_MEMBER || (member >= MEMBER_GROUPS && walk->side == MAX_DIMS))
        return true;

    member += member >= MEMBER_GROUPS ? walk->side++ : 0;
    if (length >= walk->capacities[member]) {
        walk->capacities[member] = 2 * length + 1;
        walk->texts[member] = alloc_checked(realloc(walk->texts[member], 2 * length + 1));
    }
    *(char *)mempcpy(walk->texts[member], text, length) = '\0';
    walk->event.members[member] = walk->texts[member];
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_number(context, (const char *)text, length);
}

static int on_open(void *context)
{
    Walk *walk = context;
    walk->values++;
    if (++walk->depth == walk->event_depth) {
        walk->member = NO_MEMBER;
        walk->in_args = false;
        for (size_t member = 0; member < MEMBER_COUNT; member++)
            walk->event.members[member] = "";
    }
    return walk->depth <= MAX_DEPTH ||
           error_set(walk->error, "its JSON nests over %d deep", MAX_DEPTH);
}

static int on_open_array(void *context)
{
    Walk *walk = context;
    if (walk->depth == 0) {
        walk->event_depth = 2;
        walk->section = LIST_OF_EVENTS;
        walk->saw_events = true;
    }
    return on_open(walk);
}

static int on_close(void *context)
{
    Walk *walk = context;
    walk->member = NO_MEMBER;
    if (walk->depth-- != walk->event_depth || walk->section == OTHER_SECTION)
        return true;

    walk->event.is_device = walk->section == LIST_OF_DEVICES;
    return walk->handle(walk->context, &walk->event, walk->error);
}

static const yajl_callbacks CALLBACKS = {
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close,
};

static bool explain_fault(yajl_handle parser, yajl_status status, size_t offset, Error *error)
{
    offset += yajl_get_bytes_consumed(parser);
    if (status == yajl_status_client_canceled)
        return error_wrap(error, "at byte %zu", offset);

    unsigned char *cause = yajl_get_error(parser, false, NULL, 0);
    error_set(error,
              "at byte %zu: its JSON is broken (%.*s). PyTorch can write such a file under "
              "with_stack=True; if so, trace without that",
              offset, (int)strcspn((char *)cause, ".\n"), (char *)cause);
    yajl_free_error(parser, cause);
    return false;
}

static bool parse_all(Walk *walk, Source *source, yajl_handle parser, Error *error)
{
    size_t offset = 0;
    size_t token_start = 0;
    for (Chunk chunk; source_next(source, &chunk, error); offset += chunk.length) {
        if (chunk.length == 0)
            return yajl_complete_parse(parser) == yajl_status_ok ||
                   error_set(error,
                             "it is cut short: its JSON stops after %zu bytes, before the end. "
                             "Was the profiler still writing, or the disk full?",
                             offset);

        size_t values = walk->values;
        yajl_status status = yajl_parse(parser, (const unsigned char *)chunk.bytes, chunk.length);
        if (status != yajl_status_ok)
            return explain_fault(parser, status, offset, error);

        token_start = walk->values == values ? token_start : offset;
        if (offset - token_start > MAX_TOKEN_BYTES)
            return error_set(error, "after byte %zu: a value is over %d MiB", token_start,
                             MAX_TOKEN_BYTES >> 20);
    }
    return false;
}

bool chrome_events_read(Source *source, EventHandler handle, void *context, Error *error)
{
    Walk walk = {
        handle, context, error, .event_depth = 3, .section = OTHER_SECTION, .member = NO_MEMBER};
    yajl_handle parser = alloc_checked(yajl_alloc(&CALLBACKS, NULL, &walk));

    /* Names are made clean before they are shown, so stray bytes need not stop the reading. */
    yajl_config(parser, yajl_dont_validate_strings, 1);

    bool ok = parse_all(&walk, source, parser, error) &&
              (walk.saw_events ||
               error_set(error, "it is JSON, but has no \"traceEvents\" as PyTorch's "
                                "export_chrome_trace() writes them; a result goes after --result"));

    yajl_free(parser);
    for (size_t member = 0; member < MEMBER_COUNT; member++)
        free(walk.texts[member]);
    return ok;
}
