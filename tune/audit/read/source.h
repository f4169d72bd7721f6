/* A file that is read once from start to end, through gzip if it is packed. It may be a pipe. */
#pragma once

#include <stddef.h>

#include "core/error.h"

typedef struct Source Source;

/* Part of the source's buffer, valid until the next call. It is empty at the end of the file. */
typedef struct {
    const char *bytes;
    size_t length;
} Chunk;

/* A byte-order mark is left out. Errors here do not name the file. */
Source *source_open(const char *path, Error *error);

/* Accepts NULL. */
void source_close(Source *source);

/* Up to a mebibyte of what comes next, with a NUL after it. It will be read again. */
bool source_peek(Source *source, Chunk *chunk, Error *error);

bool source_next(Source *source, Chunk *chunk, Error *error);

/* The next line with its end, which is CR, LF or both. One over a mebibyte comes in parts. */
bool source_next_line(Source *source, Chunk *line, Error *error);
