#include "tune/record/library/shapes.h"

#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Keeping a launch stalls the program, however small it is. So each takes at least this share of
 * the limit, which bounds their number. */
enum {
    MAX_KEPT_LAUNCHES = 1024
};

typedef enum {
    KEEP_WANTED,
    KEEP_CLAIMED,
    KEEP_DONE,
    KEEP_NEVER
} KeepState;

struct LaunchedShape {
    ShapeKey key;
    size_t number;
    uint64_t time_ns; /* of all its launches so far */

    KeepState state;
    uint64_t next_try_ns; /* the `time_ns` from which a wanted launch is claimed */
    uint64_t room_bytes;  /* what it holds of the limit */
    size_t memory_count;
    LaunchedShape *next_kept;
};

static void *shapes;
static size_t shape_count;
static LaunchedShape *kept_shapes;

static int by_key(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ShapeKey));
}

LaunchedShape *shape_find(const ShapeKey *key)
{
    recorder_lock();
    LaunchedShape **node = tfind(key, &shapes, by_key);
    LaunchedShape *shape = node ? *node : NULL;
    recorder_unlock();
    return shape;
}

static void print_sides(LongLine *line, const char *key, const uint64_t *sides, uint64_t dims)
{
    if (sides[0] == 0)
        return;

    fprintf(line->out, ",\"%s\":[", key);
    for (size_t d = 0; d < dims; d++)
        fprintf(line->out, "%s%" PRIu64, d ? "," : "", sides[d]);
    fputc(']', line->out);
}

static void log_shape(const LaunchedShape *shape, const ShapeFacts *facts)
{
    LongLine line;
    if (!long_line_start(&line))
        return;

    const ShapeKey *key = &shape->key;
    fprintf(line.out, "{\"shape\":%zu,\"on\":%" PRIu64 ",\"code\":\"%016" PRIx64 "\"",
            shape->number, key->device, key->kernel);
    long_line_text(&line, "name", facts->name);
    print_sides(&line, "global", key->global, key->dims);
    print_sides(&line, "local", key->local, key->dims);
    print_sides(&line, "chosen_local", facts->chosen_local, key->dims);
    print_sides(&line, "cluster", key->cluster, key->dims);
    if (facts->registers)
        fprintf(line.out, ",\"registers\":%" PRIu64, facts->registers);
    fprintf(line.out, ",\"local_bytes\":%" PRIu64 "}", facts->local_bytes);
    long_line_log(&line);
}

LaunchedShape *shape_add(const ShapeKey *key, const ShapeFacts *facts)
{
    LaunchedShape *made = recorder_alloc(sizeof *made);
    if (!made)
        return NULL;
    made->key = *key;
    made->state = recorder_limit() && recorder_wants_kernel(facts->name) ? KEEP_WANTED : KEEP_NEVER;

    recorder_lock();
    LaunchedShape **node =
        shape_count < MAX_RECORDED_SHAPES ? tsearch(made, &shapes, by_key) : NULL;
    LaunchedShape *shape = node ? *node : NULL;
    if (shape == made) {
        shape->number = shape_count++;
        log_shape(shape, facts);
    } else {
        free(made);
    }
    if (!shape) {
        log_flush();
        recorder_stop("the program launched too many different kernels and shapes", 0);
    }
    recorder_unlock();
    return recorder_on() ? shape : NULL;
}

size_t shape_number(const LaunchedShape *shape)
{
    return shape->number;
}

void shape_log_queued(const LaunchedShape *shape)
{
    recorder_lock();
    log_line(QUEUED_LINE, shape->number);
    recorder_unlock();
}

void shape_log_ran(LaunchedShape *shape, size_t queue, int64_t start_ns, uint64_t time_ns)
{
    recorder_lock();
    shape->time_ns += time_ns;
    log_line("{\"ran\":%zu,\"queue\":%zu,\"start_ns\":%" PRId64 ",\"time_ns\":%" PRIu64 "}\n",
             shape->number, queue, start_ns, time_ns);
    recorder_unlock();
}

/* ---- Keeping a launch. The static functions need the lock. ---- */

/* Adds to the room that all processes share, unless it would fall below 0. Returns what it is or
 * would be. */
static int64_t room_add(int64_t bytes)
{
    Path path = recording_path(ROOM_FILE);
    int file = open(path.text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return INT64_MIN;

    /* Where the file system has no locks, processes that race may pass the limit by a launch. */
    flock(file, LOCK_EX);
    int64_t room = 0;
    bool ok = pread(file, &room, sizeof room, 0) == sizeof room;
    room += bytes;
    ok = ok && (room < 0 || file_write_at(&path, 0, &room, sizeof room));

    /* Closing would not unlock it if another thread had forked meanwhile. */
    flock(file, LOCK_UN);
    close(file);
    return ok ? room : INT64_MIN;
}

static void drop(LaunchedShape *shape, const char *reason, bool try_again)
{
    LongLine line;
    if (long_line_start(&line)) {
        fprintf(line.out, "{\"not_kept\":%zu", shape->number);
        long_line_text(&line, "reason", reason);
        fputc('}', line.out);
        long_line_log(&line);
    }

    if (shape->room_bytes) {
        unlink(process_path(SOURCE_FILE, shape->number).text);
        unlink(process_path(BINARY_FILE, shape->number).text);
        for (size_t i = 0; i < shape->memory_count; i++) {
            unlink(process_path(BEFORE_FILE, shape->number, i).text);
            unlink(process_path(AFTER_FILE, shape->number, i).text);
        }
        room_add((int64_t)shape->room_bytes);
    }
    shape->room_bytes = 0;
    shape->state = try_again ? KEEP_WANTED : KEEP_NEVER;
    shape->next_try_ns = 2 * shape->time_ns + 1;
}

static bool yields_to(const LaunchedShape *kept, const LaunchedShape *shape)
{
    return 2 * kept->time_ns < shape->time_ns;
}

/* Drops the cheapest kept launches until so many bytes are free; or none, if too few yield. */
static bool make_room(const LaunchedShape *shape, uint64_t missing_bytes)
{
    uint64_t yielding_bytes = 0;
    for (const LaunchedShape *kept = kept_shapes; kept; kept = kept->next_kept)
        yielding_bytes += yields_to(kept, shape) ? kept->room_bytes : 0;
    if (yielding_bytes < missing_bytes)
        return false;

    for (uint64_t freed = 0; kept_shapes && freed < missing_bytes;) {
        LaunchedShape **cheapest = &kept_shapes;
        for (LaunchedShape **at = &kept_shapes; *at; at = &(*at)->next_kept)
            cheapest = (*at)->time_ns < (*cheapest)->time_ns ? at : cheapest;

        LaunchedShape *dropped = *cheapest;
        *cheapest = dropped->next_kept;
        freed += dropped->room_bytes;
        drop(dropped, "it made room for a costlier kernel; raise --limit, or use --kernel", true);
    }
    return true;
}

static uint64_t room_for(uint64_t bytes)
{
    uint64_t least = recorder_limit() / MAX_KEPT_LAUNCHES;
    return bytes > least ? bytes : least;
}

bool shape_claim(LaunchedShape *shape)
{
    recorder_lock();
    bool is_claimed = shape->state == KEEP_WANTED && shape->time_ns >= shape->next_try_ns;
    if (is_claimed)
        shape->state = KEEP_CLAIMED;
    recorder_unlock();
    return is_claimed;
}

bool shapes_have_room(uint64_t bytes)
{
    recorder_lock();
    int64_t room = room_add(0);
    recorder_unlock();
    return room >= 0 && (uint64_t)room >= room_for(bytes);
}

const char *shape_reserve(LaunchedShape *shape, uint64_t bytes, size_t memory_count)
{
    if (bytes > recorder_limit())
        return "its memory before and after is larger than --limit";

    /* The program may need the disk too. */
    struct statvfs disk;
    if (statvfs(recording_path("").text, &disk) == 0 && disk.f_blocks > 0 &&
        bytes > (uint64_t)disk.f_bavail * disk.f_frsize / 2)
        return "it would have taken over half of the disk's free space";

    int64_t wanted = (int64_t)room_for(bytes);
    recorder_lock();
    int64_t left = room_add(-wanted);
    if (left < 0 && left != INT64_MIN && make_room(shape, (uint64_t)-left))
        left = room_add(-wanted);
    if (left >= 0) {
        shape->room_bytes = (uint64_t)wanted;
        shape->memory_count = memory_count;
    }
    recorder_unlock();

    if (left == INT64_MIN)
        return "the recording had ended, or its folder could not be written";
    return left < 0 ? "other launches had filled the limit; raise --limit, or use --kernel" : NULL;
}

void shape_kept(LaunchedShape *shape, uint64_t bytes, LongLine *line)
{
    recorder_lock();
    long_line_log(line);
    room_add((int64_t)(shape->room_bytes - room_for(bytes)));
    shape->room_bytes = room_for(bytes);
    shape->state = KEEP_DONE;
    shape->next_kept = kept_shapes;
    kept_shapes = shape;
    recorder_unlock();
}

void shape_not_kept(LaunchedShape *shape, const char *reason, bool try_again)
{
    recorder_lock();
    drop(shape, reason, try_again);
    recorder_unlock();
}
