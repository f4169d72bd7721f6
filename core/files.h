/* Files and folders. Errors name the path. */
#pragma once

#include <stddef.h>

#include "core/text_list.h"

/* The whole file with a NUL after it, to free(); refused if it is over `max_bytes`. */
char *file_read(const char *path, size_t max_bytes, size_t *length, Error *error);

/* Replaces the file in one step: a reader, a crash or a full disk sees the old one or the new.
 * Refuses a file that the command reads (see input_guard.h). */
bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* Creates the folder and its parents as needed, and proves that a file can be written in it. */
bool folder_prepare(const char *path, Error *error);

/* Appends `path`, or for a folder the `.json` files directly in it, sorted by name. A folder with
 * none is an error. */
bool path_list_add(TextList *list, const char *path, Error *error);

/* A temporary path, with one slash between the two. `folder` must not be empty. */
const char *path_join(const char *folder, const char *name);

/* The dot and what follows it in the file's name, or the end of the path. */
const char *path_ending(const char *path);

/* In either case of letters. Accepts NULL. */
bool path_has_ending(const char *path, const char *ending);
