#include "sweep/data_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/alloc.h"
#include "core/files.h"
#include "core/text.h"

static const char NPY_MAGIC[] = "\x93NUMPY";
static const uint64_t MAX_FILE_BYTES = UINT64_C(16) << 30;

/* What follows `'key':` in the Python dictionary that is the header; empty if it is absent. */
static const char *npy_value(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

/* NumPy has no bfloat16: it is saved as two raw bytes, or viewed as integers. */
static bool check_type(const char *type, const Element *element, Error *error)
{
    static const char *const NAMES[][2] = {
        {"i1", "char"},     {"u1", "uchar"},   {"b1", "uchar"},    {"i2", "short"},
        {"u2", "ushort"},   {"i4", "int"},     {"u4", "uint"},     {"i8", "long"},
        {"u8", "ulong"},    {"f2", "half"},    {"f4", "float"},    {"f8", "double"},
        {"c8", "float"},    {"c16", "double"}, {"V2", "bfloat16"}, {"u2", "bfloat16"},
        {"i2", "bfloat16"},
    };

    char code[8] = "";
    if (*type == '>')
        return error_set(error, "its values are big-endian; save them little-endian");
    sscanf(type, "%*1[<|=]%7[a-zA-Z0-9]", code);

    const char *held = NULL;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (text_equal(NAMES[i][0], code) && (!held || text_equal(NAMES[i][1], element->name)))
            held = NAMES[i][1];
    }
    if (!held)
        return error_set(error, "it holds no plain numbers; save records with tofile()");
    return text_equal(held, element->name) ||
           error_set(error, "it holds the type %s, not %s; convert it with astype()", held,
                     element->name);
}

static bool check_length(const char *header, const Element *element, size_t bytes, Error *error)
{
    const char *at = npy_value(header, "shape");
    if (*at != '(')
        return error_set(error, "its .npy header gives no shape");

    bool is_complex = npy_value(header, "descr")[1] == 'c';
    double wanted = (double)element->bytes * (is_complex ? 2 : 1);
    for (char *end = NULL;; at = end + strspn(end, "L")) {
        double side = (double)strtoull(at + 1, &end, 10);
        if (end == at + 1)
            break;
        wanted *= side;
        if (end[strspn(end, "L")] != ',')
            break;
    }
    return wanted == (double)bytes ||
           error_set(error, "its shape needs %.0f bytes of values, and it has %zu", wanted, bytes);
}

/* The magic is followed by two bytes of version, the header's length, and the header. */
static bool read_npy(const Element *element, DataFile *file, Error *error)
{
    const size_t length_at = strlen(NPY_MAGIC) + 2;
    const size_t longest_prefix = length_at + sizeof(uint32_t);
    if (file->bytes < longest_prefix)
        return error_set(error, "its .npy header is cut short");

    uint32_t length = 0;
    size_t length_bytes = file->contents[strlen(NPY_MAGIC)] == 1 ? sizeof(uint16_t) : sizeof length;
    memcpy(&length, file->contents + length_at, length_bytes);
    size_t header_at = length_at + length_bytes;
    if (length == 0 || length > file->bytes - header_at)
        return error_set(error, "its .npy header is cut short");

    char *header = file->contents + header_at;
    header[length - 1] = '\0';
    file->values = header + length;
    file->bytes -= header_at + length;
    return check_type(npy_value(header, "descr"), element, error) &&
           check_length(header, element, file->bytes, error);
}

bool data_file_read(const char *path, const Element *element, size_t lanes, DataFile *file,
                    Error *error)
{
    *file = (DataFile){0};
    struct stat status;
    if (stat(path, &status) == 0 && (uint64_t)status.st_size > MAX_FILE_BYTES)
        return error_set(error, "the file is over 16 GiB");

    file->contents = file_read(path, (size_t)MAX_FILE_BYTES, &file->bytes, error);
    file->values = file->contents;
    if (!file->contents)
        return false;

    const char *ending = path_ending(path);
    if (strncmp(file->contents, NPY_MAGIC, strlen(NPY_MAGIC)) == 0) {
        if (!read_npy(element, file, error))
            return false;
    } else if (text_equal(ending, ".npy") || text_equal(ending, ".npz")) {
        return error_set(error, "it is no .npy file; save one array with numpy.save()");
    }

    if (file->bytes == 0)
        return error_set(error, "the file holds no values");
    return file->bytes % (element->bytes * lanes) == 0 ||
           error_set(error, "its %zu bytes are no whole number of values of %zu bytes", file->bytes,
                     element->bytes * lanes);
}
