/* The reader of recordings, and the commands that use what it read. The input is a process's log.
 */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/temp.h"
#include "tests/fuzz/sandbox.h"
#include "tune/record/format.h"
#include "tune/record/recording.h"

enum {
    MAX_RESULT_BYTES = 4 << 20
};

static char folder[] = P_tmpdir "/wgprobe-fuzz.XXXXXX";

Bytes sandbox_file(const char *path)
{
    static char bytes[MAX_RESULT_BYTES];
    static size_t length;
    (void)path;

    FILE *file = length ? NULL : fopen(RESULTS_FOLDER "/h100-opencl.json", "rbe");
    if (file) {
        length = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
    }
    return (Bytes){bytes, length};
}

static void put(const char *name, const void *bytes, size_t length)
{
    FILE *file = fopen(temp_format("%s/%s", folder, name), "wbe");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        abort();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* With the files of a launch that has one or two memories of 64 bytes. */
static void make_folder(void)
{
    static const char HEADER[] = "{\"format\": \"" RECORDING_FORMAT "\", \"version\": 1}";
    static const char MEMORY[64] = "";

    if (!mkdtemp(folder) || mkdir(temp_format("%s/" PROCESS_PREFIX "1", folder), 0700) != 0)
        abort();
    atexit(remove_folder);
    put(HEADER_FILE, HEADER, strlen(HEADER));
    put(STOPPED_FILE, "", 0);
    put(PROCESS_PREFIX "1/0.source", "kernel", strlen("kernel"));
    put(PROCESS_PREFIX "1/0.bin", "cubin", strlen("cubin"));
    put(PROCESS_PREFIX "1/0.1.before", MEMORY, sizeof MEMORY);
    put(PROCESS_PREFIX "1/0.0.before", MEMORY, sizeof MEMORY);
    put(PROCESS_PREFIX "1/0.0.after", MEMORY, sizeof MEMORY);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool has_folder;

    TempMark mark = temp_mark();
    if (!has_folder)
        make_folder();
    has_folder = true;
    put(PROCESS_PREFIX "1/" LOG_FILE, data, size);

    /* Loading the result takes longer than all else, so only logs with launches get that far. */
    Recording recording = {0};
    Error error;
    if (recording_read(folder, &recording, &error) && recording.command_count > 0) {
        sandbox_run((const char *[]){"audit", folder, "-r", "result", "-o", "out.html", NULL});
        sandbox_run((const char *[]){"audit", folder, folder, "-r", "result", "--json", NULL});
        sandbox_run((const char *[]){"sweep", folder, "--kernel", "scale", NULL});
    } else {
        sandbox_run((const char *[]){"audit", folder, NULL});
    }
    recording_free(&recording);
    temp_release(mark);
    return 0;
}
