#include "death.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source.h"

#define REPORT_SECONDS 3

/* Only the first thread to fault reports, and only for so long. */
void device_die(const char *reason, uintptr_t faulting_pc, bool is_misuse) {
    static atomic_flag reporting = ATOMIC_FLAG_INIT;
    if (self)
        self->in_runtime++;
    while (atomic_flag_test_and_set(&reporting))
        pause();
    alarm(REPORT_SECONDS);
    if (device.shared)
        device.shared->misused = is_misuse;
    if (self && self->entry)
        dprintf(EMU_FD_REPORT, "%s, in %s (thread %u of %u)\n", reason, self->entry->name, self->rank,
                self->thread_count);
    else
        dprintf(EMU_FD_REPORT, "%s\n", reason);
    source_print_frames(faulting_pc);
    _exit(EXIT_FAILURE);
}

void doca4j_emu_assert_failed(const char *condition, const char *file, int line) {
    char reason[400];
    const char *directory_end = strrchr(file, '/');
    snprintf(reason, sizeof(reason), "Assertion failed at %.100s:%d: %.250s", directory_end ? directory_end + 1 : file,
             line, condition);
    device_die(reason, 0, false);
}

void device_misuse(const char *format, ...) {
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);
    sigset_t overrun;
    sigemptyset(&overrun);
    sigaddset(&overrun, OVERRUN_SIGNAL);
    pthread_sigmask(SIG_BLOCK, &overrun, NULL);
    device_die(reason, 0, true);
}
