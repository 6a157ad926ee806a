#include "executor.h"

#include <dpaintrin.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "device/base/death.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"
#include "fault.h"
#include "log.h"
#include "window.h"

#define STACK_BYTES (128 << 10)
#define INSTRUMENTED_STACK_BYTES (256 << 10)
#define SANITIZED_STACK_BYTES (1 << 20)
#define GUARD_BYTES (256 << 10)
#define SIGNAL_STACK_BYTES (128 << 10)
#define WATCHDOG_CHECK_NANOSECONDS (20 * EMU_MILLISECOND)
#define STOP_SIGNAL SIGUSR1

static void on_stop_signal(int signal) {
    (void)signal;
    leave_kernel_if_asked();
}

void executors_init(void) {
    sigaction(STOP_SIGNAL, &(struct sigaction){.sa_handler = on_stop_signal, .sa_flags = SA_NODEFER | SA_RESTART},
              NULL);
}

static void *executor_main(void *executor) {
    self = executor;
    /* A stack overflow must be reported from somewhere else. */
    stack_t own = {.ss_size = SIGNAL_STACK_BYTES}, previous;
    own.ss_sp = mmap(NULL, own.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&own, &previous);
    self->body(self->argument);
    sigaltstack(&previous, NULL);
    munmap(own.ss_sp, own.ss_size);
    return NULL;
}

void executor_start(struct executor *executor, void *(*body)(void *), void *argument) {
    static unsigned last_id;
    executor->id = ++last_id;
    list_init(&executor->retired_completions);
    executor->body = body;
    executor->argument = argument;
    executor->thread_count = executor->thread_count ? executor->thread_count : 1;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, device.sanitized      ? SANITIZED_STACK_BYTES
                                           : device.instrumented ? INSTRUMENTED_STACK_BYTES
                                                                 : STACK_BYTES);
    pthread_attr_setguardsize(&attributes, GUARD_BYTES);
    int error = pthread_create(&executor->thread, &attributes, executor_main, executor);
    RULE(error == 0,
         "the emulator cannot start another thread: %s. Check the limits on address space and processes (ulimit -v, "
         "ulimit -u)",
         strerror(error));
    pthread_attr_destroy(&attributes);
    list_append(&device.executors, &executor->link);
}

void executor_join(struct executor *executor) {
    list_remove(&executor->link);
    pthread_join(executor->thread, NULL);
}

void executor_interrupt(struct executor *executor) {
    executor->must_stop = true;
    pthread_kill(executor->thread, STOP_SIGNAL);
}

bool executors_are_idle(void) {
    FOR_EACH (executor, struct executor, link, &device.executors) {
        if (executor->started_at || executor->in_runtime)
            return false;
    }
    return true;
}

static void excuse(uint64_t nanoseconds, uint64_t now) {
    FOR_EACH (executor, struct executor, link, &device.executors) {
        uint64_t started_at = executor->started_at;
        if (started_at)
            atomic_compare_exchange_strong(&executor->started_at, &started_at,
                                           started_at + nanoseconds < now ? started_at + nanoseconds : now);
    }
}

/* A kernel makes no progress while its process is stopped, and may be waiting for a host that is. */
static uint64_t running_time(uint64_t elapsed, uint64_t now) {
    return device.shared->host_seen_at + EMU_LONGEST_TICK < now ? 0 : emu_running_time(elapsed);
}

void executors_check_watchdog(void) {
    static uint64_t checked_at;
    uint64_t now = emu_clock(CLOCK_MONOTONIC_COARSE);
    if (device.shared == NULL || now - checked_at < WATCHDOG_CHECK_NANOSECONDS)
        return;
    uint64_t elapsed = checked_at ? now - checked_at : 0, running = running_time(elapsed, now);
    uint64_t checking = device.checked ? check_slowdown(running) : 0;
    checked_at = now;
    device.shared->excused_nanoseconds += checking;
    excuse(elapsed - running + checking, now);
    if (device.watchdog_nanoseconds == 0)
        return;
    FOR_EACH (executor, struct executor, link, &device.executors) {
        uint64_t started_at = executor->started_at;
        if (started_at && started_at + device.watchdog_nanoseconds < now)
            fault_overrun(executor);
    }
}

enum run_end executor_run(enum run_kind kind, uint32_t function, const unsigned char *arguments, uint64_t *result) {
    self->kind = kind;
    self->entry = &device.entries[function];
    self->context = device.base_context;
    self->empty_polls = 0;
    WHEN_CHECKED(check_begin_run());
    enum run_end end = (enum run_end)sigsetjmp(self->exit, 0);
    if (end == END_RETURN) {
        atomic_store_explicit(&self->started_at, emu_clock(CLOCK_MONOTONIC_COARSE), memory_order_release);
        leave_kernel_if_asked();
        *result = self->entry->invoke(arguments);
    }
    atomic_store_explicit(&self->started_at, 0, memory_order_release);
    WHEN_CHECKED(check_record_sweeps());
    if (end != END_STOPPED)
        log_end_run();
    if (kind != RUN_THREAD)
        window_end_run();
    return end;
}

void doca_dpa_dev_device_set(doca_dpa_dev_t dpa_handle) {
    RULE(dpa_handle == emu_handle(EMU_DPA, (uint32_t)dpa_handle), "%s: %#lx is no context handle", __func__,
         dpa_handle);
    self->context = dpa_handle;
}

unsigned int doca_dpa_dev_thread_rank(void) {
    return self->rank;
}

unsigned int doca_dpa_dev_num_threads(void) {
    return self->thread_count;
}

void doca_dpa_dev_yield(void) {
    ONLY_IN(RUN_LAUNCH, "launched kernels");
    yield_core();
}

uint64_t doca4j_emu_nanoseconds(void) {
    return emu_clock(CLOCK_MONOTONIC);
}

uint64_t doca4j_emu_thread_nanoseconds(void) {
    return emu_clock(CLOCK_THREAD_CPUTIME_ID);
}
