#include "base/job.h"

#include "base/event_count.h"

typedef struct {
    const Job *job;
    const Tasks *tasks;
    Error *error;
    _Atomic int64_t next;
    _Atomic int64_t stop; /* the earliest task that failed, or the task count */
    Mutex failing;
    EventCount turns; /* the tasks that have had their turn to commit */
} Run;

Job job_part(const Job *job, int tasks) {
    return (Job){.threads = MAX(job->threads / tasks, 1), .memory = job->memory, .isa = job->isa};
}

bool job_progress(const Job *job, const char *stage, double done, Error *error) {
    if (job->progress && job->progress(job->progress_user, stage, done))
        return FAIL(error, ASTRAY_CANCELLED, "interrupted");
    return true;
}

static void fail(Run *run, int64_t task, const Error *failure) {
    mutex_lock(&run->failing);
    if (task < run->stop) {
        run->stop = task;
        *run->error = *failure;
    }
    mutex_unlock(&run->failing);
}

/* Nothing is committed once this task or an earlier one has failed. */
static void commit_in_turn(Run *run, int worker, int64_t task) {
    const Tasks *tasks = run->tasks;
    Error error;
    event_count_await(&run->turns, task);
    if (task < run->stop && !tasks->commit(tasks->context, worker, task, &error))
        fail(run, task, &error);
    event_count_add(&run->turns, 1);
}

static void take_tasks(void *context, int worker) {
    Run *run = context;
    const Tasks *tasks = run->tasks;
    Error error;
    /* A task that is claimed always takes its turn, since later ones may be waiting for that. */
    for (int64_t task = 0; run->stop == tasks->count && (task = run->next++) < tasks->count;) {
        double done = (double)task / (double)tasks->count;
        if (!((worker > 0 || job_progress(run->job, tasks->stage, done, &error)) &&
              tasks->work(tasks->context, worker, task, &error)))
            fail(run, task, &error);
        if (tasks->commit)
            commit_in_turn(run, worker, task);
    }
}

bool job_run(const Job *job, const Tasks *tasks, Error *error) {
    Run run = {job, tasks, error, 0, tasks->count, MUTEX_INITIAL, EVENT_COUNT_ZERO};
    /* No result depends on the thread count, so a thread that cannot start is only slower. */
    team_run(job->team, (int)MIN(tasks->count, job->threads), take_tasks, &run);
    return run.stop == tasks->count;
}

typedef struct {
    JobStep step;
    void *context;
} Loop;

static bool take_step(void *context, int worker, int64_t task, Error *error) {
    (void)error;
    const Loop *loop = context;
    loop->step(loop->context, worker, task);
    return true;
}

void job_share(const Job *job, int64_t count, JobStep step, void *context) {
    Error unused;
    job_run(&(Job){.threads = job->threads, .team = job->team},
            &(Tasks){.count = count, .context = &(Loop){step, context}, .work = take_step},
            &unused);
}
