#include "thread.h"

#include <stdlib.h>
#include <string.h>

#include "device/base/death.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"
#include "device/run/executor.h"
#include "device/run/window.h"

struct thread {
    struct device_object object;
    struct executor executor;
    uint32_t function;
    uint64_t argument;
    pthread_cond_t wake;
    /* Triggers do not add up: several before a run give one run. */
    bool triggered;
    bool armed, running, ended;
    uint64_t runs;
    bool has_event_channel;
    uint32_t *fired_completions;
    size_t fired_count;
};

static void init(void *object, const uint64_t *details) {
    struct thread *thread = object;
    thread->function = (uint32_t)details[0];
    thread->argument = details[1];
    thread->executor.local_storage = details[2];
    thread->executor.rank = (unsigned)details[3];
    thread->executor.thread_count = (unsigned)details[4];
    thread->has_event_channel = details[5];
    pthread_cond_init(&thread->wake, NULL);
}

static void release(void *object) {
    struct thread *thread = object;
    if (thread->armed)
        executor_join(&thread->executor);
    pthread_cond_destroy(&thread->wake);
    free(thread->fired_completions);
}

static void report_status(const void *object, const struct emu_status *status) {
    const struct thread *thread = object;
    const char *name = device.entries[thread->function].name;
    emu_count(status, "armed", thread->armed && !thread->ended);
    emu_count(status, "triggered", thread->triggered);
    emu_count(status, "running", thread->running);
    emu_count(status, "runs", thread->runs);
    EMU_STALL_IF(status, !thread->armed,
                 "The DPA thread %s was never run, so nothing triggers it. Call its run(), or doca_dpa_thread_run.",
                 name);
    EMU_STALL_IF(status, thread->ended && thread->triggered,
                 "The DPA thread %s was triggered after it had finished or was stopped. To run again, it must end with "
                 "doca_dpa_dev_thread_reschedule.",
                 name);
}

const char *thread_name_if_idle(uint64_t handle) {
    const struct thread *thread = object_find(handle);
    bool is_idle = thread && thread->armed && !thread->ended && !thread->running && !thread->triggered;
    return is_idle ? device.entries[thread->function].name : NULL;
}

const struct object_class thread_class = {sizeof(struct thread), init, release, report_status};

static void free_retired_completions(void) {
    FOR_EACH (retired, struct retired_completion, link, &self->retired_completions) {
        list_remove(&retired->link);
        free(retired->elements);
        free(retired);
    }
}

static void *handle_triggers(void *argument) {
    struct thread *thread = argument;
    pthread_mutex_lock(&device.lock);
    for (enum run_end end = END_RESCHEDULE; end != END_FINISH;) {
        while (end != END_RETRIGGER && !thread->triggered && !self->must_stop)
            pthread_cond_wait(&thread->wake, &device.lock);
        if (self->must_stop)
            break;
        thread->triggered = false;
        thread->running = true;
        thread->runs++;
        WHEN_CHECKED(check_begin_activation(thread->object.handle));
        pthread_mutex_unlock(&device.lock);
        window_hear_host();
        uint64_t no_result;
        end = executor_run(RUN_THREAD, thread->function, (unsigned char *)&thread->argument, &no_result);
        WHEN_CHECKED(check_end_activation());
        RULE(end != END_RETURN,
             "A thread returned without doca_dpa_dev_thread_reschedule or doca_dpa_dev_thread_finish");
        if (end == END_STOPPED && self->window)
            device.shared->has_cut_a_window_short = true;
        if (end == END_RETRIGGER)
            sched_yield();
        pthread_mutex_lock(&device.lock);
        thread->running = false;
        free_retired_completions();
    }
    WHEN_CHECKED(check_end_thread());
    thread->ended = true;
    pthread_mutex_unlock(&device.lock);
    return NULL;
}

void thread_run(uint64_t handle) {
    struct thread *thread = object_find(handle);
    thread->armed = true;
    WHEN_CHECKED(check_pass_on_outside(handle));
    executor_start(&thread->executor, handle_triggers, thread);
}

bool thread_stop(uint64_t handle) {
    struct thread *thread = object_find(handle);
    if (!thread->armed || thread->ended)
        return true;
    executor_interrupt(&thread->executor);
    pthread_cond_signal(&thread->wake);
    return false;
}

struct link *thread_retired_completions(uint64_t handle) {
    struct thread *thread = object_find(handle);
    return thread && thread->running ? &thread->executor.retired_completions : NULL;
}

static void record_in_channel(struct thread *thread, uint32_t id) {
    for (size_t i = 0; i < thread->fired_count; i++)
        if (thread->fired_completions[i] == id)
            return;
    thread->fired_completions = reallocarray(thread->fired_completions, thread->fired_count + 1, sizeof(id));
    if (thread->fired_completions == NULL)
        abort();
    thread->fired_completions[thread->fired_count++] = id;
}

void thread_trigger(uint64_t handle, uint64_t completion) {
    struct thread *thread = object_find(handle);
    if (thread == NULL)
        return;
    WHEN_CHECKED(check_pass_on(completion, handle));
    if (thread->has_event_channel)
        record_in_channel(thread, emu_completion_id(completion));
    thread->triggered = true;
    pthread_cond_signal(&thread->wake);
}

doca_dpa_dev_uintptr_t doca_dpa_dev_thread_get_local_storage(void) {
    ONLY_IN(RUN_THREAD, "DPA threads");
    self->has_asked_for_storage = true;
    return self->local_storage;
}

void doca_dpa_dev_thread_reschedule(void) {
    ONLY_IN(RUN_THREAD, "DPA threads");
    leave_kernel(END_RESCHEDULE);
}

void doca_dpa_dev_thread_retrigger(void) {
    ONLY_IN(RUN_THREAD, "DPA threads");
    leave_kernel(END_RETRIGGER);
}

void doca_dpa_dev_thread_finish(void) {
    ONLY_IN(RUN_THREAD, "DPA threads");
    leave_kernel(END_FINISH);
}

int doca_dpa_dev_thread_get_completion_id_from_event_channel(void) {
    ONLY_IN(RUN_THREAD, "DPA threads");
    LOCKED_CALL();
    struct thread *thread = self->argument;
    RULE(thread->has_event_channel, "%s: the thread has no event channel", __func__);
    if (thread->fired_count == 0)
        return -1;
    uint32_t id = thread->fired_completions[0];
    memmove(thread->fired_completions, thread->fired_completions + 1, --thread->fired_count * sizeof(id));
    return (int)id;
}
