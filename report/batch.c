#include "report/batch.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include <string.h>
#include <time.h>

#include "core/integers.h"
#include "core/text.h"

/* Each thread holds one file at a time, so this bounds the memory. */
enum {
    MAX_THREADS = 64
};

/* A file gives one of the two. */
typedef struct {
    Result *result;
    char *refusal;
} Loaded;

typedef struct {
    const TextList *paths;
    ProbeList known;
    Loaded *loaded;
    atomic_size_t next;
} Loading;

static void *load_files(void *argument)
{
    Loading *loading = argument;
    for (size_t i = loading->next++; i < loading->paths->count; i = loading->next++) {
        Error error;
        Result *result =
            result_load_findings(loading->paths->texts[i], loading->known, NULL, &error);
        loading->loaded[i] = (Loaded){result, result ? NULL : text_clean(error.message)};
    }
    return NULL;
}

static size_t thread_count(size_t file_count)
{
    cpu_set_t cpus;
    size_t cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    return min_u64(min_u64(cores, MAX_THREADS), file_count);
}

ResultBatch result_batch_load(const TextList *paths, ProbeList known)
{
    Loading loading = {paths, known, temp_array(paths->count, sizeof(Loaded)), 0};

    pthread_t others[MAX_THREADS];
    size_t wanted = thread_count(paths->count);
    size_t started = 0;
    while (started + 1 < wanted &&
           pthread_create(&others[started], NULL, load_files, &loading) == 0)
        started++;
    load_files(&loading);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);

    ResultBatch batch = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (loading.loaded[i].result)
            TEMP_APPEND(batch.results, batch.count) = result_keep(loading.loaded[i].result);
        else
            text_list_add(&batch.unreadable, temp_keep(loading.loaded[i].refusal));
    }

    return batch;
}

double result_time(const Result *result)
{
    const int first_year = 71; /* a clock that was never set starts in 1970 */

    struct tm time = {0};
    const char *rest = strptime(result->started, "%Y-%m-%d", &time);
    rest = rest ? strptime(rest + strspn(rest, "Tt "), "%H:%M:%S", &time) : NULL;
    rest = rest ? rest + strspn(rest, ".,0123456789") : NULL;

    struct tm zone = {0};
    rest = rest && *rest ? strptime(rest, "%z", &zone) : rest;

    /* timegm() moves a day that its month does not have into the next. */
    int day = time.tm_mday;
    time_t seconds = timegm(&time);
    if (!rest || *rest || time.tm_mday != day || time.tm_year < first_year)
        return 0;
    return (double)(seconds - zone.tm_gmtoff);
}
