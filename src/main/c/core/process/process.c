/* Starts and stops a DPA process. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "checker.h"
#include "room.h"
#include "shared_pages.h"
#include "window.h"

/* At a stop, for the process to write what it has gathered, and then for its wrapper. */
#define EXIT_SECONDS 10
#define WRAPPER_EXIT_MILLISECONDS 1000

/* It differs between contexts, so that an address of another context faults. */
static uint64_t heap_address_hint(const struct doca_dpa *dpa) {
    return EMU_HEAPS_REGION + dpa->object.id * 2 * EMU_FULL_HEAP_SPAN % EMU_REGION_BYTES;
}

static int open_output(const char *path) {
    return path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666)
                : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

/* Returns the child's end. */
static int open_channel(int *host_end) {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    *host_end = ends[0];
    return ends[1];
}

/* Returns an errno value. */
static int spawn_child(struct emu_process *process) {
    int fds[EMU_FD_END];
    fds[EMU_FD_IMAGE] = -1;
    fds[EMU_FD_REPORT] = process->report = memfd_create("dpa-report", MFD_CLOEXEC);
    fds[EMU_FD_COMMANDS] = open_channel(&process->commands);
    fds[EMU_FD_SHARED] = memfd_create("dpa-memory", MFD_CLOEXEC);
    fds[EMU_FD_LOG] = open_output(process->dpa->log_path);
    fds[EMU_FD_TRACE] = open_output(process->dpa->trace_path);
    fds[EMU_FD_HOST_PAGES] = fcntl(emu_shared_pages_file(), F_DUPFD_CLOEXEC, 0);

    int error = 0;
    uint64_t size = emu_shared_bytes(process->heap_span);
    for (int fd = EMU_FD_REPORT; fd < EMU_FD_END; fd++)
        if (fds[fd] < 0 && fd != EMU_FD_IMAGE)
            error = errno;
    if (error == 0 && ftruncate(fds[EMU_FD_SHARED], (off_t)size) == 0)
        process->shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fds[EMU_FD_SHARED], 0);
    if (error == 0)
        error = process->shared == MAP_FAILED ? errno : emu_spawn(process, fds);
    for (int fd = EMU_FD_COMMANDS; fd < EMU_FD_END; fd++)
        close(fds[fd]);
    return error;
}

/*
 * A DPA process that has left the child's group ends when its commands do. The sockets are shut down, so that no wait
 * of ours depends on who else has them open.
 */
void emu_process_terminate(const struct emu_process *process) {
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    shutdown(process->commands, SHUT_RDWR);
    shutdown(process->requests, SHUT_RDWR);
}

static void release(struct emu_process *process) {
    if (process->pid > 0) {
        emu_process_terminate(process);
        while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    emu_windows_close(&process->windows, true);
    emu_heap_release(&process->heap);
    if (process->shared != MAP_FAILED)
        munmap(process->shared, emu_shared_bytes(process->heap_span));
    emu_process_send_backlog(process);
    if (process->image_path)
        unlink(process->image_path);
    free(process->image_path);
    close(process->commands);
    close(process->requests);
    close(process->report);
    free(process->free_slots);
    free(process);
}

static bool receive_greeting(struct emu_process *process, struct emu_message *reply) {
    union emu_handover handover;
    struct msghdr envelope = {.msg_iov = &(struct iovec){reply, sizeof(*reply)},
                              .msg_iovlen = 1,
                              .msg_control = &handover,
                              .msg_controllen = sizeof(handover)};
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(process->commands, &envelope, MSG_CMSG_CLOEXEC));
    process->killed = size < 0 && errno == EAGAIN;
    if (size <= 0 || CMSG_FIRSTHDR(&envelope) == NULL)
        return false;
    memcpy(&process->requests, CMSG_DATA(&handover.header), sizeof(int));
    return true;
}

static bool greet(struct emu_process *process) {
    const struct doca_dpa *dpa = process->dpa;
    /* With the watchdog off, a debugger may hold the process for as long as it likes. */
    struct timeval timeout = {.tv_sec = process->watchdog_milliseconds ? EMU_COMMAND_TIMEOUT_SECONDS : 0};
    setsockopt(process->commands, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
    struct emu_message hello = {.op = EMU_HELLO,
                                .arg = {
                                    [EMU_HELLO_HEAP_HINT] = heap_address_hint(dpa),
                                    [EMU_HELLO_HEAP_SPAN] = process->heap_span,
                                    [EMU_HELLO_WATCHDOG_MILLISECONDS] = process->watchdog_milliseconds,
                                    [EMU_HELLO_LOG_LEVEL] = dpa->log_level,
                                    [EMU_HELLO_BASE_CONTEXT] = emu_handle_of(dpa),
                                    [EMU_HELLO_STRICT] = process->strict,
                                    [EMU_HELLO_APP_VERSION] = dpa->app->description->version,
                                }};
    if (process->image_path && strlen(process->image_path) < sizeof(hello.data))
        strcpy((char *)hello.data, process->image_path);
    /* No other call knows of this process yet, and none should wait for it to start. */
    emu_wait_begin();
    bool has_answered = TEMP_FAILURE_RETRY(send(process->commands, &hello, sizeof(hello), MSG_NOSIGNAL)) > 0 &&
                        receive_greeting(process, &hello);
    emu_wait_end();
    if (!has_answered)
        return false;
    process->device_pid = (pid_t)hello.arg[3];
    process->heap_address = hello.arg[0];
    process->sanitized = hello.arg[1];
    process->checked = process->strict && hello.arg[2];
    /* The first buffer needs a gap before it too. */
    if (process->checked)
        emu_heap_alloc(&process->heap, emu_checker_gap(process, process->heap_span));
    return true;
}

static doca_error_t bring_up(struct emu_process *process) {
    int error = spawn_child(process);
    EMU_REQUIRE(error == 0, DRIVER, "cannot start the DPA process: %s.%s", strerror(error), process->heap_advice);
    if (!greet(process)) {
        emu_process_report_death(process);
        return emu_fail(DOCA_ERROR_DRIVER, "the DPA process ended as it started");
    }
    emu_process_report_gaps(process);
    error = pthread_create(&process->service, NULL, emu_process_serve, process);
    EMU_REQUIRE(error == 0, DRIVER, "cannot start a thread for the DPA process: %s", strerror(error));
    return DOCA_SUCCESS;
}

doca_error_t emu_process_start(struct doca_dpa *dpa) {
    struct emu_process *process = emu_alloc(sizeof(*process));
    doca_error_t status = emu_choose_heap_span(process);
    if (status != DOCA_SUCCESS) {
        free(process);
        return status;
    }
    process->dpa = dpa;
    process->requests = -1;
    process->shared = MAP_FAILED;
    process->watchdog_milliseconds = emu_watchdog_milliseconds();
    process->rpc_limit_milliseconds = emu_rpc_limit_milliseconds();
    process->strict = emu_is_strict();
    list_init(&process->windows);
    list_init(&process->backlog);
    emu_heap_init(&process->heap, process->heap_span);
    status = bring_up(process);
    if (status == DOCA_SUCCESS)
        dpa->process = process;
    else
        release(process);
    return status;
}

static void await_wrapper(const struct emu_process *process) {
    siginfo_t end = {0};
    for (int waited = 0; waited < WRAPPER_EXIT_MILLISECONDS; waited++) {
        if (waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOWAIT | WNOHANG) != 0 || end.si_pid != 0)
            return;
        usleep(1000);
    }
}

/* The process exits at the end of its commands, and its service thread with it. Returns whether that was in time. */
static bool let_exit(const struct emu_process *process) {
    shutdown(process->commands, SHUT_WR);
    for (int waited = 0;; waited += EMU_TICK_MILLISECONDS) {
        uint64_t next_look = emu_clock(CLOCK_REALTIME) + EMU_TICK_MILLISECONDS * EMU_MILLISECOND;
        struct timespec deadline = {(time_t)(next_look / 1000000000), (long)(next_look % 1000000000)};
        if (pthread_timedjoin_np(process->service, NULL, &deadline) == 0)
            break;
        if (waited >= EXIT_SECONDS * 1000 || emu_process_is_stopped(process))
            return false;
    }
    if (emu_wrapper())
        await_wrapper(process);
    return true;
}

void emu_process_stop(struct doca_dpa *dpa) {
    struct emu_process *process = dpa->process;
    if (emu_process_has_launches(process))
        emu_violation(emu_current_call()->function, "the context is stopped under a launch that has not finished");
    process->stopping = true;
    emu_wait_begin();
    if (!let_exit(process)) {
        emu_process_terminate(process);
        pthread_join(process->service, NULL);
    }
    emu_wait_end();
    dpa->process = NULL;
    release(process);
}
