/* The part of the injected libraries that knows no GPU API: the settings, the lock and the files.
 * OpenCL's library and CUDA's each have a copy of it, and so a log of their own.
 *
 * They run inside the user's program. So each links only the C library, prints nothing,
 * leaves no thread running, handles no signal, and keeps no file open between calls. When anything
 * fails, it stops recording and from then on only passes calls along. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "tune/record/format.h"

#define FORMAT_CHECKED(at) __attribute__((format(printf, at, (at) + 1)))

/* Whether this process is being recorded. */
bool recorder_on(void);

/* Ends the recording of this process, and leaves the reason for the user. `error_number` is an
 * errno, or 0. It may be called with or without the lock. */
void recorder_stop(const char *reason, int error_number);

/* Zeroed memory, or NULL after stopping the recording. */
void *recorder_alloc(size_t bytes);

/* The bytes that all kept launches may take; 0 if none is to be kept. */
uint64_t recorder_limit(void);

/* Whether --kernel leaves this kernel in. The name may be mangled. */
bool recorder_wants_kernel(const char *name);

double recorder_clock_s(void);

/* FNV-1a. The first bytes go into HASH_START. */
#define HASH_START UINT64_C(0xCBF29CE484222325)
uint64_t hash_more(uint64_t hash, const void *bytes, size_t length);

/* One lock guards all of the library's tables and its log. It is never held during a call to a
 * driver, which may call back while it holds locks of its own. */
void recorder_lock(void);
void recorder_unlock(void);

/* ---- Files ---- */

typedef struct {
    char text[PATH_MAX];
} Path;

/* A file in the recording's folder, and one in this process's, which the first log_flush() makes.
 */
Path recording_path(const char *name);
Path process_path(const char *format, ...) FORMAT_CHECKED(1);

/* Creates the file if need be, for its owner alone. Sets errno if it fails; a limit on the size of
 * files is such a failure, and raises no signal. */
bool file_write_at(const Path *path, uint64_t offset, const void *bytes, size_t length);

/* ---- The log. The caller holds the lock. ---- */

/* Adds a short line, which ends in a newline. It reaches the file at the next flush. */
void log_line(const char *format, ...) FORMAT_CHECKED(1);
void log_flush(void);

/* A line of any length, to be printed into `out`. */
typedef struct {
    FILE *out;
    char *text;
    size_t length;
} LongLine;

/* The first needs no lock, and is false if there is no memory. The second adds the newline, flushes
 * the log, and frees the line. */
bool long_line_start(LongLine *line);
void long_line_log(LongLine *line);

/* Prints `,"key":"text"`, escaped for JSON. */
void long_line_text(LongLine *line, const char *key, const char *text);

/* ---- Tables of a driver's objects. The caller holds the lock. ---- */

/* A table starts as NULL. Each entry is a struct whose first member is the object's handle. */
typedef void *Table;

void *table_find(const Table *table, const void *handle);

/* Takes the entry for this handle out, and returns it; NULL if there is none. */
void *table_take(Table *table, const void *handle);

/* The table must have no entry for the handle. False, after stopping the recording, if there is no
 * memory. */
bool table_add(Table *table, void *entry);
