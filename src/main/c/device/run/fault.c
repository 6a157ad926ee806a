#include "fault.h"

#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "device/base/death.h"
#include "device/cache/window_cache.h"

#define STACK_REACH (512 << 10)
/* An address below this is a member of a struct at NULL. */
#define NULL_REACH (1 << 20)

static void on_fault(int signal, siginfo_t *info, void *context) {
    const mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
    uintptr_t pc = (uintptr_t)registers->gregs[REG_RIP], stack = (uintptr_t)registers->gregs[REG_RSP];
#else
    uintptr_t pc = registers->pc, stack = registers->sp;
#endif
    bool is_protected_data = signal == SIGSEGV && info->si_code == SEGV_ACCERR && (uintptr_t)info->si_addr != pc;
    if (is_protected_data && self && window_cache_take_fault((uintptr_t)info->si_addr))
        return;
    char reason[256];
    if (signal == OVERRUN_SIGNAL)
        snprintf(reason, sizeof(reason), "Watchdog: still running after %llu ms",
                 device.watchdog_nanoseconds / EMU_MILLISECOND);
    else if (signal == SIGSEGV && (uintptr_t)info->si_addr - (stack - STACK_REACH) < 2 * STACK_REACH)
        snprintf(reason, sizeof(reason), "Stack overflow");
    else if (signal == SIGSEGV && (uintptr_t)info->si_addr < NULL_REACH && self && self->has_asked_for_storage &&
             !self->local_storage)
        snprintf(reason, sizeof(reason),
                 "Segmentation fault at address %#lx. The thread has asked for its local storage, and was given none",
                 (uintptr_t)info->si_addr);
    else if (signal == SIGXFSZ)
        snprintf(reason, sizeof(reason), "The log or the trace has reached the limit on the size of files (ulimit -f)");
    else if (signal == SIGSEGV)
        snprintf(reason, sizeof(reason), "Segmentation fault at address %#lx", (uintptr_t)info->si_addr);
    else
        snprintf(reason, sizeof(reason), "%s", strsignal(signal));
    device_die(reason, pc, false);
}

void faults_init(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGXFSZ, OVERRUN_SIGNAL};
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, OVERRUN_SIGNAL);
    for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
        sigaction(signals[i], &action, NULL);
    /* A service manager sends SIGTERM to every process of a service. A real DPA would work on while its host drains. */
    signal(SIGTERM, SIG_IGN);
}

void fault_overrun(struct executor *executor) {
    pthread_kill(executor->thread, OVERRUN_SIGNAL);
}
