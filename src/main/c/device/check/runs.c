/* The beginning and the end of each run. Ranks that one executor runs in turn are still different threads. */
#include "watched.h"

struct launch_order {
    struct clock clock;
    uint64_t host_signals_heard;
};

_Thread_local struct watched *watched;

struct launch_order *check_submit_launch(void) {
    struct launch_order *order = device_alloc(sizeof(*order));
    order_read_outside(&order->clock, &order->host_signals_heard);
    return order;
}

void check_open_gate(struct launch_order *order, uint64_t event) {
    order_read_object(&order->clock, event);
    order_read_new_signals(&order->clock, &order->host_signals_heard);
}

void check_forget_launch(struct launch_order *order) {
    free(order->clock.times);
    free(order);
}

static void watch(bool is_new_thread) {
    if (self->watched == NULL)
        self->watched = device_alloc(sizeof(*self->watched));
    watched = self->watched;
    watched->depth = 0;
    watched->frees_before_run = memory.frees;
    if (!is_new_thread)
        return;
    clock_clear(&watched->clock);
    clock_clear(&watched->fenced);
    memset(watched->loaded, 0, sizeof(watched->loaded));
    watched->fenced_stamp = 0;
    watched->window_size = 0;
    watched->has_moved_window = watched->has_invalidated = false;
}

void check_begin_run(void) {
    if (watched->slot == NO_SLOT)
        slot_take(watched);
}

/* Whatever the thread has not written back by now stays missing, so the outside need not wait for a signal. */
static void end_run(void) {
    windows_end_run();
    frames_forget_all();
    unwritten_report_suspect();
    slots[watched->slot].signalled = record_time(watched->stamp);
    order_leave_for_outside();
}

static void end_thread(void) {
    slot_give_back(watched);
    watched = NULL;
}

void check_begin_launch_thread(const struct launch_order *order) {
    watch(true);
    clock_join(&watched->clock, &order->clock);
    watched->host_signals_heard = order->host_signals_heard;
}

void check_end_launch_thread(uint64_t done_event) {
    /* A device fences the last thread before it completes a launch. Which that is, is known only if there is one. */
    if (done_event && self->thread_count == 1)
        check_write_back();
    end_run();
    check_release(done_event);
    end_thread();
}

void check_begin_rpc(void) {
    watch(true);
    check_hear_outside();
}

void check_end_rpc(void) {
    end_run();
    check_tell_outside(true);
    end_thread();
}

void check_begin_activation(uint64_t thread) {
    watch(false);
    check_acquire(thread);
}

void check_end_activation(void) {
    end_run();
    tick(watched);
    watched = NULL;
}

void check_end_thread(void) {
    if (self->watched == NULL)
        return;
    slot_give_back(self->watched);
    free(self->watched->clock.times);
    free(self->watched->fenced.times);
    free(self->watched->received);
    free(self->watched);
    self->watched = NULL;
}
