#include "tune/audit/read/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "core/alloc.h"
#include "core/input_guard.h"

enum {
    BUFFER_BYTES = 1 << 20
};

struct Source {
    gzFile file;
    size_t start; /* of what has not been handed out yet */
    size_t end;
    char buffer[BUFFER_BYTES + 1];
};

static bool fill(Source *source, Error *error)
{
    source->end -= source->start;
    memmove(source->buffer, source->buffer + source->start, source->end);
    source->start = 0;

    int count =
        gzread(source->file, source->buffer + source->end, (unsigned)(BUFFER_BYTES - source->end));
    int status = Z_OK;
    gzerror(source->file, &status);
    if (status == Z_ERRNO)
        return error_set(error, "%s", strerror(errno));
    if (status == Z_BUF_ERROR)
        return error_set(error, "it is cut short: its gzip data stops before the end");
    if (count < 0)
        return error_set(error, "its gzip data is damaged");

    source->end += (size_t)count;
    source->buffer[source->end] = '\0';
    return true;
}

Source *source_open(const char *path, Error *error)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

    gzFile file = gzopen(path, "rbe");
    if (!file) {
        error_set(error, "%s", strerror(errno));
        return NULL;
    }
    input_guard_add(path);
    gzbuffer(file, BUFFER_BYTES / 8);

    Source *source = alloc_array(1, sizeof *source);
    source->file = file;
    if (!fill(source, error)) {
        source_close(source);
        return NULL;
    }

    if (strncmp(source->buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        source->start = strlen(BYTE_ORDER_MARK);
    return source;
}

void source_close(Source *source)
{
    if (source)
        gzclose(source->file);
    free(source);
}

bool source_peek(Source *source, Chunk *chunk, Error *error)
{
    if (source->start == source->end && !fill(source, error))
        return false;
    *chunk = (Chunk){source->buffer + source->start, source->end - source->start};
    return true;
}

bool source_next(Source *source, Chunk *chunk, Error *error)
{
    bool ok = source_peek(source, chunk, error);
    source->start = source->end;
    return ok;
}

/* The length of the first line in the buffer; 0 if its end is not there. */
static size_t line_length(const Source *source)
{
    const char *line = source->buffer + source->start;
    for (const char *at = line; at < source->buffer + source->end; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            return (size_t)(at - line) + 1;
    }
    return 0;
}

bool source_next_line(Source *source, Chunk *line, Error *error)
{
    if (line_length(source) == 0 && !fill(source, error))
        return false;

    size_t length = line_length(source);
    *line = (Chunk){source->buffer + source->start, length ? length : source->end - source->start};
    source->start += line->length;
    return true;
}
