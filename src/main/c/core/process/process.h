/* The host's end of one DPA process. */
#ifndef EMU_PROCESS_H_
#define EMU_PROCESS_H_

#include <pthread.h>

#include "core/model.h"
#include "heap.h"

#define EMU_RETIRED_BLOCKS 256
/* A process that runs and does not answer for this long is stuck, unless the watchdog is off. */
#define EMU_COMMAND_TIMEOUT_SECONDS 20

struct emu_process {
    struct doca_dpa *dpa;
    /* The child, which leads a process group. Under a wrapper, the DPA process may be a descendant of it. */
    pid_t pid, device_pid;
    /* The file that it runs, or NULL if that has no name. */
    char *image_path;
    int commands, requests, report;
    uint64_t commands_sent;
    /* Deferred commands for which the socket has had no room yet. */
    struct link backlog;
    pthread_t service;
    atomic_bool faulted, stopping;
    /* Set when the host, and not the process itself, found it stuck. */
    atomic_bool killed;
    uint32_t watchdog_milliseconds, rpc_limit_milliseconds;
    bool strict, sanitized;
    /* Whether its memory accesses are checked, and whether it has been said that some no longer are. */
    bool checked, full_checker_reported;
    /* How many of the device's hazards have been listed, and how many have made a call fail. */
    uint32_t hazards_listed, hazards_reported, doubts_logged;

    struct emu_shared *shared;
    struct emu_heap heap;
    uint64_t heap_address, heap_span;
    /* The advice for when the heap is full, if a limit of the process has made it smaller; or else "". */
    const char *heap_advice;
    uint64_t allocated_bytes, block_count;
    struct link windows;
    /* Freed blocks that are not yet used again. */
    struct emu_block *retired[EMU_RETIRED_BLOCKS], *large_retired;
    uint64_t retired_count;

    uint32_t *free_slots;
    uint32_t free_slot_count, slots_used;
    uint64_t launch_threads_submitted;
    unsigned open_mailboxes;
    bool has_abandoned_rpc;
    uint32_t status_requests;
    /* The RPC that a thread of the host is waiting for, or NULL. */
    const char *awaited_rpc;
};

doca_error_t emu_process_start(struct doca_dpa *dpa);
void emu_process_stop(struct doca_dpa *dpa);

/* The program that DPA processes are started through, or NULL. */
char *emu_wrapper(void);

/* Starts the app's image with the other descriptors of enum emu_fd. Returns an errno value. */
int emu_spawn(struct emu_process *process, int fds[EMU_FD_END]);

/* Kills the child, with all that a wrapper has forked. */
void emu_process_terminate(const struct emu_process *process);

/* Whether a signal or a debugger holds it. */
bool emu_process_is_stopped(const struct emu_process *process);

/*
 * Both fail with BAD_STATE if the process is gone. emu_process_ask overwrites the message with the reply.
 * No command waits for a process that is stopped. It is deferred, and its reply reads as 0.
 */
doca_error_t emu_process_tell(struct emu_process *process, struct emu_message *message);
doca_error_t emu_process_ask(struct emu_process *process, struct emu_message *message);

/* For the emulator's own threads: never waits for a process that is going, nor releases the lock. */
void emu_process_notify(struct emu_process *process, struct emu_message *message);
/* The same, but waits until the command is done. */
void emu_process_consult(struct emu_process *process, struct emu_message *message);
/* For releases, which succeed on a dead process too. Returns the reply, or 0. */
uint64_t emu_process_ask_if_alive(struct emu_process *process, struct emu_message *message);
/* Sends as much of the backlog as fits, and drops it if the process is gone. */
void emu_process_send_backlog(struct emu_process *process);
void emu_push_element(const struct doca_dpa *dpa, const void *completion, const struct emu_element *element);

/* Whether a kernel's request names an object of the context that the kernel has selected. */
const char *emu_check_selected(const struct doca_dpa *dpa, const struct emu_message *request);

/* Ends a process that no longer answers, and waits for its crash file. */
doca_error_t emu_process_give_up(struct emu_process *process);

/* Answers the requests of the process, and reports its death. */
void *emu_process_serve(void *process);

/* Writes the crash file of a process that has ended. */
void emu_process_report_death(const struct emu_process *process);

/* Lists the hazards that kernels have met. */
void emu_process_list_hazards(struct emu_process *process);

/* The same for calls, waits, copies and stops. In strict mode the next of them fails, once for all new hazards. */
doca_error_t emu_process_report_hazards(struct emu_process *process);

/* In strict mode, says once for each app which checks it was not built for. */
void emu_process_report_gaps(const struct emu_process *process);

enum emu_block_use {
    EMU_BLOCK_OF_USER,
    EMU_BLOCK_OF_EMULATOR,
    EMU_BLOCK_OF_WINDOW
};

struct emu_block *emu_process_alloc(struct emu_process *process, uint64_t size, enum emu_block_use use);
void emu_process_free(struct emu_process *process, struct emu_block *block);

/* Finds the doca_dpa_mem_alloc block that holds a range of DPA addresses. */
struct emu_block *emu_process_find(const struct emu_process *process, uint64_t address, uint64_t size);

static inline uint64_t emu_block_address(const struct emu_process *process, const struct emu_block *block) {
    return process->heap_address + block->offset;
}

static inline unsigned char *emu_process_bytes(const struct emu_process *process, uint64_t address) {
    return (unsigned char *)process->shared + EMU_HEAP_OFFSET + (address - process->heap_address);
}

static inline uint8_t *emu_process_written(const struct emu_process *process) {
    return emu_process_bytes(process, process->heap_address + process->heap_span);
}

static inline bool emu_process_has_deferred_commands(const struct emu_process *process) {
    return process->shared->last_done_command < process->shared->last_deferred_command;
}

static inline bool emu_process_has_launches(const struct emu_process *process) {
    return !process->faulted && process->launch_threads_submitted != process->shared->launch_threads_finished;
}

#endif
