#include "tune/record/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/files.h"
#include "core/input_guard.h"
#include "core/temp.h"
#include "tune/record/format.h"

static bool is_empty_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;

    size_t count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return count == 0;
}

static bool write_first_files(const char *folder, uint64_t limit_bytes, Error *error)
{
    const char *header = temp_format("{\"format\": \"%s\", \"version\": %d, \"wgprobe\": \"%s\"}\n",
                                     RECORDING_FORMAT, RECORDING_VERSION, WGPROBE_VERSION);
    const char *spaces = temp_format("%*s", STOPPED_FILE_BYTES, "");
    int64_t room = (int64_t)limit_bytes;

    mode_t mask = umask(077);
    bool ok =
        file_write(temp_format("%s/" HEADER_FILE, folder), header, strlen(header), error) &&
        file_write(temp_format("%s/" STOPPED_FILE, folder), spaces, STOPPED_FILE_BYTES, error) &&
        file_write(temp_format("%s/" ROOM_FILE, folder), &room, sizeof room, error);
    umask(mask);
    return ok;
}

static bool make_folder(const char *path, Error *error)
{
    if (access(path, F_OK) == 0 && !is_empty_folder(path))
        return error_set(error,
                         "%s exists, and a recording replaces nothing; remove it, or name another "
                         "folder with -o",
                         path);

    return folder_prepare(path, error) &&
           (chmod(path, 0700) == 0 ||
            error_set(error, "cannot make %s private: %s", path, strerror(errno)));
}

const char *recording_create(const char *path, uint64_t limit_bytes, bool *is_new, Error *error)
{
    *is_new = access(path, F_OK) != 0;
    if (!make_folder(path, error))
        return NULL;

    const char *folder = temp_keep(realpath(path, NULL));
    if (!folder) {
        error_set(error, "cannot open %s: %s", path, strerror(errno));
    } else if (!write_first_files(folder, limit_bytes, error)) {
        recording_discard(folder, *is_new);
        return NULL;
    }
    return folder;
}

void recording_close(const char *folder)
{
    unlink(temp_format("%s/" ROOM_FILE, folder));
}

void recording_discard(const char *folder, bool is_new)
{
    recording_close(folder);
    unlink(temp_format("%s/" STOPPED_FILE, folder));
    unlink(temp_format("%s/" HEADER_FILE, folder));
    if (is_new)
        rmdir(folder);
}

bool path_is_recording(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

FILE *recording_open_file(const char *path, uint64_t *bytes, Error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, "%s is not a plain file", path);
        return NULL;
    }

    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0 || fstat(file, &status) != 0) {
        error_set(error, "cannot read %s: %s", path, strerror(errno));
        if (file >= 0)
            close(file);
        return NULL;
    }

    input_guard_add(path);
    if (bytes)
        *bytes = (uint64_t)status.st_size;
    return alloc_checked(fdopen(file, "rb"));
}

char *recording_read_file(const char *path, uint64_t max_bytes, size_t *bytes, Error *error)
{
    uint64_t size = 0;
    FILE *file = recording_open_file(path, &size, error);
    if (!file)
        return NULL;

    char *contents = size <= max_bytes ? alloc_array(size + 1, 1) : NULL;
    if (!contents) {
        error_set(error, "%s is larger than %" PRIu64 " bytes", path, max_bytes);
    } else if (fread(contents, 1, size, file) != size) {
        error_set(error, "cannot read all of %s", path);
        free(contents);
        contents = NULL;
    }
    fclose(file);
    *bytes = size;
    return contents;
}
