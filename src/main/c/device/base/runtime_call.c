#include "runtime_call.h"

#include <sched.h>

#define POLLS_BEFORE_SLEEPING 200

void leave_kernel(enum run_end end) {
    siglongjmp(self->exit, (int)end);
}

void leave_kernel_if_asked(void) {
    if (self && self->must_stop && self->started_at && !self->in_runtime)
        leave_kernel(END_STOPPED);
}

void await_command(uint64_t sequence) {
    while (device.shared->last_done_command < sequence && !self->must_stop)
        usleep(100);
}

void await_deferred_commands(void) {
    await_command(device.shared->last_deferred_command);
}

bool runtime_enter(bool locks) {
    if (self->in_runtime == 0 && self->started_at) {
        await_deferred_commands();
        leave_kernel_if_asked();
        if (device.on_runtime_call)
            device.on_runtime_call();
    }
    self->in_runtime++;
    if (locks)
        pthread_mutex_lock(&device.lock);
    return locks;
}

void runtime_leave(const bool *locked) {
    if (*locked)
        pthread_mutex_unlock(&device.lock);
    self->in_runtime--;
    leave_kernel_if_asked();
}

void yield_core(void) {
    RUNTIME_CALL();
    if (++self->empty_polls < POLLS_BEFORE_SLEEPING)
        sched_yield();
    else
        usleep(50);
}
