#include "tune/sweep/job/data_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/alloc.h"
#include "core/files.h"
#include "core/integers.h"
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
    file->is_fortran_order =
        strncmp(npy_value(header, "fortran_order"), "True", strlen("True")) == 0;
    if (!element)
        return error_set(error, "a .npy file cannot hold structs here; save them with tofile()");
    return check_type(npy_value(header, "descr"), element, error) &&
           check_length(header, element, file->bytes, error);
}

/* Whether the file starts with printable characters alone, and a separator among them. Numbers in
 * binary all but never do. A byte-order mark is passed over, as are the zeros of UTF-16 after one.
 */
static bool looks_like_text(const DataFile *file)
{
    const size_t sample_bytes = 4096;

    size_t mark_bytes = min_u64(strspn(file->contents, "\xEF\xBB\xBF\xFE\xFF"), 3);
    size_t odd = 0;
    size_t separators = 0;
    size_t length = min_u64(file->bytes, sample_bytes);
    for (size_t i = mark_bytes; i < length; i++) {
        unsigned char byte = (unsigned char)file->contents[i];
        odd += !isprint(byte) && !isspace(byte) && (byte || mark_bytes != 2);
        separators += byte == '\n' || byte == ',' || byte == ' ';
    }

    /* A heading may have a few letters that are not ASCII. */
    return separators > 0 && odd <= length / 50;
}

/* Refuses the formats in which arrays are often kept, since their bytes are not the values. A
 * kernel of single bytes may well read text or an archive, so for it only the file's ending counts.
 */
static bool check_bare(const char *path, const DataFile *file, size_t item_bytes, Error *error)
{
    static const char CONVERT[] = "save one array with numpy.save() or tofile()";
    static const struct {
        const char *what;
        const char *magic;
        const char *endings[4];
    } FORMATS[] = {
        {"compressed with gzip", "\x1F\x8B\x08", {".gz"}},
        {"compressed with xz",
         "\xFD"
         "7zXZ",
         {".xz"}},
        {"compressed with bzip2", "BZh91AY&SY", {".bz2"}},
        {"compressed with zstd", "\x28\xB5\x2F\xFD", {".zst"}},
        {"a zip archive", "PK\x03\x04", {".zip", ".npz", ".pt", ".xlsx"}},
        {"an HDF5 file", "\x89HDF", {".h5", ".hdf5"}},
        {"a file with a header of its own", "MATLAB ", {".mat", ".safetensors", ".pkl"}},
        {"a table in text", NULL, {".csv", ".tsv"}},
        {"no .npy file", NULL, {".npy"}},
    };

    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const char *magic = FORMATS[i].magic;
        bool is_it = item_bytes > 1 && magic && strncmp(file->contents, magic, strlen(magic)) == 0;
        for (size_t e = 0; e < COUNT_OF(FORMATS[i].endings) && FORMATS[i].endings[e]; e++)
            is_it = is_it || path_has_ending(path, FORMATS[i].endings[e]);
        if (is_it)
            return error_set(error, "it is %s; %s", FORMATS[i].what, CONVERT);
    }
    return item_bytes == 1 || !looks_like_text(file) || error_set(error, "it is text; %s", CONVERT);
}

bool data_file_read(Channel *from, const char *path, const Element *element, size_t item_bytes,
                    DataFile *file, Error *error)
{
    *file = (DataFile){0};
    struct stat status;
    if (!from && stat(path, &status) == 0 && (uint64_t)status.st_size > MAX_FILE_BYTES)
        return error_set(error, "the file is over 16 GiB");

    file->contents = job_file_read(from, path, (size_t)MAX_FILE_BYTES, &file->bytes, error);
    file->values = file->contents;
    if (!file->contents)
        return false;

    bool is_npy = strncmp(file->contents, NPY_MAGIC, strlen(NPY_MAGIC)) == 0;
    if (!(is_npy ? read_npy(element, file, error) : check_bare(path, file, item_bytes, error)))
        return false;

    if (file->bytes == 0)
        return error_set(error, "the file holds no values");
    return file->bytes % item_bytes == 0 ||
           error_set(error, "its %zu bytes are no whole number of values of %zu bytes", file->bytes,
                     item_bytes);
}
