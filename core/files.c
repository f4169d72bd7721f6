#include "core/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/input_guard.h"

static bool explain(Error *error, const char *verb, const char *path, int problem)
{
    const char *advice = "check the path";
    if (problem == EISDIR)
        advice = "name a file, not a folder";
    else if (problem == EACCES || problem == EPERM || problem == EROFS)
        advice = "check its permissions, or name another";
    else if (problem == ENOSPC || problem == EDQUOT || problem == EFBIG)
        advice = "make room, or name another place";
    return error_set(error, "cannot %s %s: %s; %s", verb, *path ? path : "''", strerror(problem),
                     advice);
}

/* Stops once more than `max_bytes` are in. A pipe has no size beforehand, so the buffer grows. */
static char *read_stream(FILE *file, size_t expected, size_t max_bytes, size_t *length)
{
    size_t capacity = expected + BUFSIZ;
    char *bytes = NULL;

    for (*length = 0; *length <= max_bytes && !feof(file) && !ferror(file); capacity *= 2) {
        bytes = alloc_checked(realloc(bytes, capacity + 1));
        *length += fread(bytes + *length, 1, capacity - *length, file);
        bytes[*length] = '\0';
    }
    return bytes;
}

char *file_read(const char *path, size_t max_bytes, size_t *length, Error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        explain(error, "read", path, errno);
        return NULL;
    }

    input_guard_add(path);

    struct stat status;
    *length = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = *length <= max_bytes ? read_stream(file, *length, max_bytes, length) : NULL;

    bool ok = true;
    if (ferror(file))
        ok = explain(error, "read", path, errno);
    else if (*length > max_bytes)
        ok = error_set(error, "%s is over the limit of %zu MiB; check that it is the right file",
                       path, max_bytes >> 20);
    fclose(file);

    if (!ok)
        free(bytes);
    return ok ? bytes : NULL;
}

/* Closes the descriptor. Returns 0 or an errno. */
static int fill(int descriptor, const char *bytes, size_t length)
{
    FILE *file = alloc_checked(fdopen(descriptor, "wb"));

    /* EINVAL: a pipe or terminal, which has nothing to sync. */
    bool written = fwrite(bytes, 1, length, file) == length && fflush(file) == 0 &&
                   (fsync(descriptor) == 0 || errno == EINVAL);
    int problem = written ? 0 : errno;
    if (fclose(file) != 0 && !problem)
        problem = errno;
    return problem;
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & ACCESSPERMS;

    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static int replace(const char *path, const void *bytes, size_t length)
{
    /* Ctrl-C waits until the temporary file is gone. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    char *temporary =
        temp_copy(temp_format("%.*s.wgprobe.XXXXXX", (int)(basename(path) - path), path));
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    int problem = errno;
    if (descriptor >= 0) {
        fchmod(descriptor, mode_for(path));
        problem = fill(descriptor, bytes, length);
        if (!problem && rename(temporary, path) != 0)
            problem = errno;
        if (problem)
            unlink(temporary);
    }

    sigprocmask(SIG_SETMASK, &before, NULL);
    return problem;
}

/* The descriptor that a link such as /dev/stdout or /dev/fd/3 stands for, or -1. */
static int linked_descriptor(const char *path, const struct stat *target)
{
    const int descriptor_limit = 256;

    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    for (int descriptor = STDOUT_FILENO; is_link && descriptor < descriptor_limit; descriptor++) {
        if (fstat(descriptor, &status) == 0 && status.st_dev == target->st_dev &&
            status.st_ino == target->st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return descriptor;
    }
    return -1;
}

bool file_write(const char *path, const void *bytes, size_t length, Error *error)
{
    if (!input_guard_check(path, error))
        return false;

    struct stat status;
    int problem = 0;
    bool exists = stat(path, &status) == 0;
    int inherited = exists ? linked_descriptor(path, &status) : -1;

    if (inherited >= 0 || (exists && !S_ISREG(status.st_mode))) {
        /* A rename would destroy a device, or the log that the shell is appending to. */
        fflush(NULL);
        int descriptor = inherited >= 0 ? dup(inherited) : open(path, O_WRONLY | O_CLOEXEC);
        problem = descriptor < 0 ? errno : fill(descriptor, bytes, length);
    } else {
        const char *target = temp_keep(realpath(path, NULL));
        problem = replace(target ? target : path, bytes, length);
    }
    return !problem || explain(error, "write", path, problem);
}

bool folder_prepare(const char *path, Error *error)
{
    if (!*path)
        return error_set(error, "the folder's name is empty; name one with -o");

    char *trial = temp_copy(temp_format("%s/.wgprobe.XXXXXX", path));
    int problem = 0;
    for (char *slash = strchr(trial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        problem = mkdir(trial, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
        if (problem)
            break;
    }

    int descriptor = problem ? -1 : mkostemp(trial, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(trial);
        close(descriptor);
    } else if (!problem) {
        problem = errno;
    }

    return !problem || error_set(error, "cannot write in the folder %s: %s; name another with -o",
                                 path, strerror(problem));
}

static int is_result_name(const struct dirent *entry)
{
    return entry->d_type != DT_DIR && entry->d_name[0] != '.' &&
           path_has_ending(entry->d_name, ".json") && strcmp(entry->d_name, "schema.json") != 0;
}

bool path_list_add(TextList *list, const char *path, Error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        text_list_add(list, path);
        return true;
    }

    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_result_name, alphasort);
    if (count < 0)
        return explain(error, "read the folder", path, errno);

    for (int i = 0; i < count; i++) {
        text_list_add(list, path_join(path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count > 0 ||
           error_set(error, "the folder %s holds no .json file; `wgprobe run` writes them", path);
}

const char *path_join(const char *folder, const char *name)
{
    return temp_join(folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

const char *path_ending(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_ending(const char *path, const char *ending)
{
    return path && strcasecmp(path_ending(path), ending) == 0;
}
