/*
 * Sends commands to a DPA process. The emulator's one lock is held meanwhile, so nothing here waits for a process that
 * is stopped. Its commands are deferred, and when it goes on, its kernels wait until those are done.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "process.h"

#define MILLISECONDS_BETWEEN_LOOKS 10

enum delivery {
    DONE,
    DEFERRED,
    FAILED
};

struct queued_command {
    struct link link;
    struct emu_message message;
};

bool emu_process_is_stopped(const struct emu_process *process) {
    char path[32], status[128] = "";
    snprintf(path, sizeof(path), "/proc/%d/stat", process->device_pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    /* The state follows the name, which is in parentheses. */
    const char *name_end = read(file, status, sizeof(status) - 1) > 0 ? strrchr(status, ')') : NULL;
    close(file);
    return name_end && (strncmp(name_end, ") T", 3) == 0 || strncmp(name_end, ") t", 3) == 0);
}

/* It counts its looks and reads no clock, so the time for which the host itself is stopped does not count. */
static enum delivery await_socket(const struct emu_process *process, short event) {
    struct pollfd socket = {.fd = process->commands, .events = event};
    for (uint64_t waited = 0; poll(&socket, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0; waited += MILLISECONDS_BETWEEN_LOOKS) {
        if (emu_process_is_stopped(process))
            return DEFERRED;
        if (process->watchdog_milliseconds && waited > EMU_COMMAND_TIMEOUT_SECONDS * 1000)
            return FAILED;
    }
    return DONE;
}

static enum delivery try_to_send(const struct emu_process *process, const struct emu_message *message) {
    size_t size = offsetof(struct emu_message, data) + message->length;
    if (send(process->commands, message, size, MSG_NOSIGNAL | MSG_DONTWAIT) > 0)
        return DONE;
    return errno == EAGAIN ? DEFERRED : FAILED;
}

void emu_process_send_backlog(struct emu_process *process) {
    FOR_EACH (command, struct queued_command, link, &process->backlog) {
        if (try_to_send(process, &command->message) == DEFERRED)
            return;
        list_remove(&command->link);
        free(command);
    }
}

static enum delivery send_command(const struct emu_process *process, const struct emu_message *message) {
    for (;;) {
        enum delivery delivery = try_to_send(process, message);
        if (delivery != DEFERRED || (delivery = await_socket(process, POLLOUT)) != DONE)
            return delivery;
    }
}

/* The reply to an earlier command may come first, if the process was stopped before it had sent that. */
static enum delivery receive_reply(const struct emu_process *process, struct emu_message *message) {
    struct emu_message reply = {0};
    while (reply.sequence != message->sequence) {
        enum delivery delivery = await_socket(process, POLLIN);
        if (delivery != DONE)
            return delivery;
        if (TEMP_FAILURE_RETRY(recv(process->commands, &reply, sizeof(reply), 0)) <= 0)
            return FAILED;
    }
    *message = reply;
    return DONE;
}

static void add_to_backlog(struct emu_process *process, const struct emu_message *message) {
    struct queued_command *command = emu_alloc(sizeof(*command));
    command->message = *message;
    command->message.wants_reply = false;
    list_append(&process->backlog, &command->link);
    emu_process_send_backlog(process);
}

static void kill_as_stuck(struct emu_process *process) {
    process->killed = true;
    emu_process_terminate(process);
}

/* Returns false, having killed the process, if that is stuck or gone. */
static bool deliver(struct emu_process *process, struct emu_message *message, bool wants_reply) {
    message->sequence = ++process->commands_sent;
    message->wants_reply = wants_reply;
    bool is_behind = emu_process_has_deferred_commands(process) && !process->faulted;
    enum delivery delivery = is_behind ? DEFERRED : send_command(process, message);
    if (delivery == DEFERRED)
        add_to_backlog(process, message);
    else if (delivery == DONE && wants_reply)
        delivery = receive_reply(process, message);
    if (delivery == DEFERRED) {
        process->shared->last_deferred_command = message->sequence;
        message->arg[0] = 0;
    } else if (delivery == FAILED) {
        kill_as_stuck(process);
    }
    return delivery != FAILED;
}

doca_error_t emu_process_give_up(struct emu_process *process) {
    kill_as_stuck(process);
    /* The service thread itself may be the caller, and it reports once it returns. */
    while (!process->faulted && !pthread_equal(pthread_self(), process->service))
        emu_pause();
    return emu_answer(DOCA_ERROR_BAD_STATE);
}

doca_error_t emu_process_tell(struct emu_process *process, struct emu_message *message) {
    return deliver(process, message, false) ? DOCA_SUCCESS : emu_process_give_up(process);
}

doca_error_t emu_process_ask(struct emu_process *process, struct emu_message *message) {
    return deliver(process, message, true) ? DOCA_SUCCESS : emu_process_give_up(process);
}

static bool is_alive(const struct emu_process *process) {
    return !process->faulted && !process->stopping;
}

void emu_process_notify(struct emu_process *process, struct emu_message *message) {
    if (is_alive(process) && deliver(process, message, false))
        process->shared->last_arrival_command = message->sequence;
}

void emu_process_consult(struct emu_process *process, struct emu_message *message) {
    if (is_alive(process))
        deliver(process, message, true);
}

uint64_t emu_process_ask_if_alive(struct emu_process *process, struct emu_message *message) {
    if (!is_alive(process))
        return 0;
    if (emu_process_ask(process, message) == DOCA_SUCCESS)
        return message->arg[0];
    emu_answer(DOCA_SUCCESS);
    return 0;
}
