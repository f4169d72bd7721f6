/* A recording's folder: making it, and opening what is in it without trusting it. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "core/error.h"

/* Makes the folder for its owner alone, or takes an empty one, and writes the files that the
 * library needs. Returns its absolute path, as a temporary string. */
const char *recording_create(const char *path, uint64_t limit_bytes, bool *is_new, Error *error);

/* After the program's end: removes what only a running program needs. */
void recording_close(const char *folder);

/* Removes a recording that holds no process. A folder that was there before it stays. */
void recording_discard(const char *folder, bool is_new);

/* Whether the path is a folder, and so is meant as a recording. */
bool path_is_recording(const char *path);

/* Opens a plain file to read, and never a link, a pipe or a device. `bytes` may be NULL. */
FILE *recording_open_file(const char *path, uint64_t *bytes, Error *error);

/* Such a file's contents with a NUL after them, to free(); refused if they are over `max_bytes`. */
char *recording_read_file(const char *path, uint64_t max_bytes, size_t *bytes, Error *error);
