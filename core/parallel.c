#include "core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#include "core/integers.h"

typedef struct {
    void (*work)(void *context, LoopPart part);
    void *context;
    LoopPart part;
    pthread_t thread;
    bool has_thread;
} Task;

static void *run_task(void *argument)
{
    const Task *task = argument;
    task->work(task->context, task->part);
    return NULL;
}

void parallel_loop(size_t count, void (*work)(void *context, LoopPart part), void *context)
{
    /* So many steps take far longer than starting a thread. */
    const size_t least_steps = 1 << 17;

    cpu_set_t allowed;
    int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    size_t parts = max_u64(min_u64(min_u64((size_t)cpus, MAX_LOOP_PARTS), count / least_steps), 1);

    Task tasks[MAX_LOOP_PARTS];
    for (size_t i = 0; i < parts; i++) {
        Task *task = &tasks[i];
        *task = (Task){work, context, .part = {i, count * i / parts, count * (i + 1) / parts}};
        task->has_thread =
            i + 1 < parts && pthread_create(&task->thread, NULL, run_task, task) == 0;
        if (!task->has_thread)
            run_task(task);
    }
    for (size_t i = 0; i < parts; i++) {
        if (tasks[i].has_thread)
            pthread_join(tasks[i].thread, NULL);
    }
}
