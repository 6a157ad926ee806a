/* RPCs. Each goes through a mailbox in shared memory, which has a thread of its own in the DPA process. */
#include <stdarg.h>
#include <string.h>

#include "dpa.h"

/* The process reports its own watchdog. The host waits this much longer, in case the kernel broke that too. */
#define WATCHDOG_GRACE_MILLISECONDS 5000

/* The first will do, unless an RPC that the host has given up on still runs there. */
static doca_error_t find_idle_mailbox(struct emu_process *process, struct emu_mailbox **found) {
    struct emu_mailbox *mailboxes = process->shared->mailboxes;
    unsigned index = 0;
    /* Looking takes a cache line from the other process, so it is done only if it can matter. */
    while (process->has_abandoned_rpc && index < process->open_mailboxes &&
           mailboxes[index].request.sequence != mailboxes[index].reply.sequence)
        index++;
    EMU_REQUIRE(index < EMU_MAX_MAILBOXES, DRIVER, "%d RPCs that took too long are still running", EMU_MAX_MAILBOXES);
    if (index == process->open_mailboxes) {
        EMU_TRY(emu_process_ask(process, &(struct emu_message){.op = EMU_OPEN_MAILBOX, .arg = {index}}));
        process->open_mailboxes++;
    }
    EMU_RETURN(found, &mailboxes[index]);
}

enum outcome {
    ANSWERED,
    TOO_SLOW,
    LOST
};

/* The time that an RPC has had. It stands still while either process is stopped, and while the checker works. */
struct stopwatch {
    uint64_t read_at, excused_at_start;
    int64_t counted;
};

static struct stopwatch start_stopwatch(const struct emu_process *process) {
    return (struct stopwatch){emu_clock(CLOCK_MONOTONIC_COARSE), process->shared->excused_nanoseconds, 0};
}

static int64_t read_milliseconds(struct stopwatch *watch, const struct emu_process *process) {
    uint64_t now = emu_clock(CLOCK_MONOTONIC_COARSE);
    if (!emu_process_is_stopped(process))
        watch->counted += (int64_t)emu_running_time(now - watch->read_at);
    watch->read_at = now;
    int64_t excused = (int64_t)(process->shared->excused_nanoseconds - watch->excused_at_start);
    return (watch->counted - excused) / (int64_t)EMU_MILLISECOND;
}

/* It runs without the lock. */
static enum outcome await_reply(const struct emu_process *process, struct emu_mailbox *mailbox, uint32_t previous) {
    static const struct timespec slice = {.tv_nsec = EMU_TICK_MILLISECONDS * EMU_MILLISECOND};
    struct stopwatch watch = start_stopwatch(process);
    int64_t watchdog = process->watchdog_milliseconds;
    for (uint32_t limit = process->rpc_limit_milliseconds; !emu_signal_await(&mailbox->reply, previous, &slice);) {
        int64_t waited = read_milliseconds(&watch, process);
        if (process->faulted || (watchdog && waited > watchdog + WATCHDOG_GRACE_MILLISECONDS))
            return LOST;
        if (limit && waited >= limit) {
            if (emu_call_hazard(process->strict, DOCA_ERROR_DRIVER,
                                "the RPC %s has run for over %u ms. A device then fails the call, while its code goes "
                                "on. Launch long work as a kernel, and do not let an RPC wait for the host.",
                                process->awaited_rpc, limit) != DOCA_SUCCESS)
                return TOO_SLOW;
            limit = 0;
        }
    }
    return ANSWERED;
}

/* The RPC that wakes a stream's thread serves many requests. A hazard of one of them must not fail the others. */
static doca_error_t report_hazards(struct emu_process *process, const struct doca4j_emu_function *function) {
    return strcmp(function->name, "doca4j_wake") == 0 ? DOCA_SUCCESS : emu_process_report_hazards(process);
}

doca_error_t doca_dpa_rpc(struct doca_dpa *dpa, doca_dpa_func_t *func, uint64_t *retval, ...) {
    RUNNING_CALL(dpa);
    EMU_NOT_NULL(retval);
    const struct doca4j_emu_function *function = NULL;
    EMU_TRY(find_function(dpa, func, true, &function));
    struct emu_process *process = dpa->base->process;
    EMU_TRY(report_hazards(process, function));
    EMU_FORBID(dpa->base->object.busy || process->awaited_rpc, IN_USE,
               "two threads are in calls on one dpa, which is not thread-safe");
    struct emu_mailbox *mailbox = NULL;
    EMU_TRY(find_idle_mailbox(process, &mailbox));
    va_list arguments;
    va_start(arguments, retval);
    function->pack(mailbox->arguments, arguments);
    va_end(arguments);
    mailbox->function = function_index(dpa, function);
    uint32_t previous = mailbox->request.sequence;
    emu_signal_post(&mailbox->request, previous + 1);

    process->awaited_rpc = function->name;
    emu_wait_begin();
    enum outcome outcome = await_reply(process, mailbox, previous);
    emu_wait_end();
    process->awaited_rpc = NULL;
    process->has_abandoned_rpc |= outcome != ANSWERED;
    if (outcome == LOST)
        emu_process_give_up(process);
    if (outcome != ANSWERED)
        return emu_answer(DOCA_ERROR_DRIVER);
    EMU_TRY(report_hazards(process, function));
    EMU_RETURN(retval, mailbox->result);
}
