/* The result reader, and every command that takes results. */
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"
#include "tests/fuzz/documents.h"

/* The files are called 0 to 3. Where the input holds fewer, they come round again. */
static const char *const ON_ONE[] = {
    "analyse 0 -o out",
    "show --summary 0",
    "export 0",
    "export 0 --series saturation.staircase",
    "plot 0 -o out",
    "report 0 -o out.html",
    "advise 0 --global 1000003 --global 1920,1080 --global 7,9,11 --global 2147483648",
    "advise 0 --global 1000003 --global 64,64 --local-memory 4096 --json",
    "advise 0 --global 100000 --local 96",
    "advise 0 --groups 144 --groups 8 --local 256 --cluster 4 --local-memory 40000",
    "advise 0 --groups 2147483648 --local 64,2 --bytes 8 --json",
    "audit trace --result 0 -o out.html",
    "advise 0 --global 4000037 --local 768 --bytes 12 --fmas 40 --registers 70",
    NULL,
};

static const char *const ON_SEVERAL[] = {
    "plot 0 1 2 -o out --vocabulary cuda",
    "report 0 1 -o out.md",
    "show --summary 0 1 2",
    "export 0 1 2 --format prometheus",
    "compare 0 1 2",
    "compare 1 0 --format markdown",
    "compare 0 1 --format csv",
    "compare 0 1 --format json --check",
    "fleet 0 1 2 3 --require compute_units=132",
    "fleet 0 1 2 3 --format csv",
    "fleet 0 1 2 --baseline 3 --format html",
    "fleet 0 1 2 --baseline 3 --format junit",
    "fleet 0 1 --baseline 2 --baseline 3 --format markdown",
    "fleet 1 2 3 --baseline 0 --format json --expect-cards 4",
    NULL,
};

static Documents documents;

Bytes sandbox_file(const char *path)
{
    static const char TRACE[] =
        "Start,Duration,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n"
        "0,90000,8,1,1,256,1,1,few\n100000,90000,136,1,1,1024,1,1,tail\n"
        "200000,90000,150000,1,1,32,1,1,many\n300000,900,1,1,1,8,1,1,short\n";

    if (text_equal(path, "trace"))
        return (Bytes){TRACE, sizeof TRACE - 1};
    return documents.files[strtoul(path, NULL, 10) % documents.count];
}

static ExitStatus run_line(const char *line)
{
    char *copy = text_copy(line);
    const char **words = NULL;
    size_t count = 0;
    for (char *rest = copy; rest;)
        APPEND(words, count) = strsep(&rest, " ");
    APPEND(words, count) = NULL;

    ExitStatus status = sandbox_run(words);
    free(words);
    free(copy);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    documents = documents_split(data, size);
    if (run_line(documents.count > 1 ? "show 0 1" : "show 0") == EXIT_BAD_INPUT)
        return 0;

    for (const char *const *line = documents.count > 1 ? ON_SEVERAL : ON_ONE; *line; line++)
        run_line(*line);
    return 0;
}
