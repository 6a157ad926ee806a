/* Asks both halves of a context how its work stands. It may be asked at any time, also during an RPC or a close. */
#include <doca4j_emu.h>
#include <string.h>

#include "process.h"

/* The caller's deadline has passed, so it waits only briefly. */
#define PATIENCE_MILLISECONDS 100

static void ask_device(struct emu_process *process, uint64_t handle, FILE *lines) {
    if (!process->faulted && emu_process_is_stopped(process)) {
        fputs(handle ? "" : "The DPA process is stopped, by a debugger or a signal.\n", lines);
        return;
    }
    struct emu_message request = {.op = EMU_REPORT_STATUS, .arg = {handle, ++process->status_requests}};
    if (process->faulted ||
        send(process->commands, &request, offsetof(struct emu_message, data), MSG_NOSIGNAL | MSG_DONTWAIT) <= 0)
        return;
    struct emu_signal *ready = &process->shared->status_ready;
    uint64_t end = emu_clock(CLOCK_MONOTONIC) + PATIENCE_MILLISECONDS * EMU_MILLISECOND;
    for (uint32_t seen; (seen = ready->sequence) != process->status_requests;) {
        if (emu_clock(CLOCK_MONOTONIC) > end) {
            fputs(handle ? "" : "The DPA process did not say in time how its threads stand.\n", lines);
            return;
        }
        emu_signal_await(ready, seen, &(struct timespec){.tv_nsec = 10 * EMU_MILLISECOND});
    }
    /* A full buffer ends in the middle of a line. */
    const char *text = process->shared->status, *last = memrchr(text, '\n', strnlen(text, EMU_STATUS_BYTES));
    fwrite(text, 1, last ? (size_t)(last + 1 - text) : 0, lines);
}

struct inquiry {
    const struct doca_dpa *base;
    struct emu_status status;
};

static void ask_object(const struct emu_object *object, void *closure) {
    const struct inquiry *inquiry = closure;
    if (object->report_status)
        object->report_status(object, inquiry->base, &inquiry->status);
}

char *doca4j_emu_status(const struct doca_dpa *dpa, const void *object) {
    char *text = NULL;
    size_t size;
    struct inquiry inquiry = {.status = {open_memstream(&text, &size), object != NULL}};
    if (inquiry.status.lines == NULL)
        abort();
    emu_lock();
    if (emu_is_live(dpa) && dpa->base->process && (object == NULL || emu_is_live(object))) {
        inquiry.base = dpa->base;
        ask_device(dpa->base->process, emu_handle_of(object), inquiry.status.lines);
        if (object)
            ask_object(object, &inquiry);
        else
            emu_for_each_object(ask_object, &inquiry);
    }
    emu_unlock();
    fclose(inquiry.status.lines);
    return text;
}
