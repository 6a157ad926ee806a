/* The host thread that stands behind a DPA process: it answers requests, and writes the crash file at the end. */
#include <doca4j_emu.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "core/call/log.h"
#include "process.h"
#include "region.h"
#include "window.h"

#define MAX_REPORT_BYTES 32768
#define EXIT_PATIENCE_MILLISECONDS 500

static _Atomic uint64_t copies_until_drop;

void doca4j_emu_drop_copy(uint64_t nth) {
    copies_until_drop = nth;
}

static uint64_t copy(const struct emu_process *process, const uint64_t *arg) {
    unsigned char *target = emu_region_bytes(process, arg[0], arg[1], arg[4], DOCA_ACCESS_FLAG_LOCAL_READ_WRITE);
    unsigned char *source = emu_region_bytes(process, arg[2], arg[3], arg[4], DOCA_ACCESS_FLAG_LOCAL_READ_ONLY);
    if (target == NULL || source == NULL)
        return EMU_SYNDROME_LOCAL_PROTECTION;
    if (copies_until_drop == 0 || --copies_until_drop > 0)
        memmove(target, source, arg[4]);
    return 0;
}

/* Returns the rule that the kernel broke, or NULL. */
static const char *answer(struct emu_process *process, struct emu_message *request) {
    switch (request->op) {
    case EMU_OPEN_WINDOW:
        return emu_window_open(process, request->arg[0], request->arg[1], &request->arg[0]);
    case EMU_WINDOW_WRITEBACK:
        emu_windows_write_back(process, request->arg[0]);
        return NULL;
    case EMU_HAZARD_ADDED:
        emu_process_list_hazards(process);
        return NULL;
    case EMU_WINDOW_INVALIDATE:
        emu_windows_invalidate(process, request->arg[0], (struct emu_pages){request->arg[1], request->arg[2]});
        return NULL;
    case EMU_COPY:
        request->arg[0] = copy(process, request->arg);
        return NULL;
    default: {
        struct emu_object *object = emu_find_handle(request->arg[0]);
        return object && object->serve ? object->serve(object, request) : "the handle names no live, started object";
    }
    }
}

static void write_crash_file(const struct emu_process *process, const char *report) {
    char path[PATH_MAX], notice[PATH_MAX + 64];
    const char *temporary = getenv("TMPDIR");
    if (process->dpa->log_path)
        snprintf(path, sizeof(path), "%s.%d.crash", process->dpa->log_path, getpid());
    else
        snprintf(path, sizeof(path), "%s/doca_dpa_fatal.%d.crash", temporary ? temporary : P_tmpdir, getpid());
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0) {
        dprintf(fd, "%s", report);
        close(fd);
    }
    snprintf(notice, sizeof(notice), "the DPA process had a fatal error; see %s", path);
    emu_log(true, DOCA_LOG_LEVEL_ERROR, "emulator", 0, "dpa", notice);
}

/* The child is not reaped, so that its pid cannot be reused while a kill may still name it. */
static void describe_silent_end(const struct emu_process *process, char *report) {
    siginfo_t death = {0};
    for (int waited = 0; waited < EXIT_PATIENCE_MILLISECONDS && death.si_pid == 0; waited++) {
        usleep(1000);
        waitid(P_PID, (id_t)process->pid, &death, WEXITED | WNOWAIT | WNOHANG);
    }
    const char *end = process->killed ? "stopped answering" : "ended";
    if (death.si_pid == 0)
        snprintf(report, MAX_REPORT_BYTES, "The DPA process %s, and its wrapper still runs.\n", end);
    else
        snprintf(report, MAX_REPORT_BYTES, "The DPA process %s (%s %d).\n", end,
                 death.si_code == CLD_EXITED ? "status" : "signal", death.si_status);
}

void emu_process_report_death(const struct emu_process *process) {
    char *report = emu_alloc(MAX_REPORT_BYTES);
    if (pread(process->report, report, MAX_REPORT_BYTES - 1, 0) <= 0)
        describe_silent_end(process, report);
    write_crash_file(process, report);
    if (process->shared->misused)
        emu_violation("kernel", "%.*s", (int)strcspn(report, "\n"), report);
    free(report);
}

/* Meanwhile it shows the process that the host runs, and sends what was deferred. Returns false at the end. */
static bool await_request(struct emu_process *process, struct emu_message *request) {
    for (;;) {
        process->shared->host_seen_at = emu_clock(CLOCK_MONOTONIC_COARSE);
        if (emu_process_has_deferred_commands(process)) {
            emu_lock();
            emu_process_send_backlog(process);
            emu_unlock();
        }
        ssize_t size = recv(process->requests, request, sizeof(*request), 0);
        if (size >= 0 || (errno != EAGAIN && errno != EINTR))
            return size > 0;
    }
}

void *emu_process_serve(void *argument) {
    struct emu_process *process = argument;
    struct timeval tick = {.tv_usec = EMU_TICK_MILLISECONDS * 1000};
    setsockopt(process->requests, SOL_SOCKET, SO_RCVTIMEO, &tick, sizeof(tick));
    for (struct emu_message request; await_request(process, &request);) {
        emu_lock();
        const char *broken_rule = answer(process, &request);
        emu_unlock();
        if (request.op == EMU_HAZARD_ADDED)
            continue;
        request.length =
            broken_rule ? (uint32_t)snprintf((char *)request.data, sizeof(request.data), "%s", broken_rule) : 0;
        TEMP_FAILURE_RETRY(send(process->requests, &request, sizeof(request), MSG_NOSIGNAL));
    }
    /* A wrapper may still hold the other end, and a command must not wait for that. */
    shutdown(process->commands, SHUT_RDWR);
    /* A program may end without closing a context that has had a fault. */
    if (process->image_path)
        unlink(process->image_path);
    if (!process->stopping)
        emu_process_report_death(process);
    process->faulted = true;
    for (unsigned i = 0; i < EMU_MAX_MAILBOXES; i++)
        emu_signal_post(&process->shared->mailboxes[i].reply, process->shared->mailboxes[i].reply.sequence);
    return NULL;
}
