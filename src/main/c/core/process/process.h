/* The host's end of one DPA process. */
#ifndef EMU_PROCESS_H_
#define EMU_PROCESS_H_

#include <pthread.h>

#include "core/model.h"
#include "heap.h"

#define EMU_RETIRED_BLOCKS 256

struct emu_process {
    struct doca_dpa *dpa;
    /* The child, which leads a process group. Under a wrapper, the DPA process may be a descendant of it. */
    pid_t pid;
    int commands, requests, report;
    pthread_t service;
    atomic_bool faulted, stopping;
    /* Set when the host, and not the process itself, found it stuck. */
    atomic_bool killed;
    uint32_t watchdog_milliseconds, rpc_limit_milliseconds;
    bool strict, sanitized;
    /* Whether its memory accesses are checked, and whether it has been said that some no longer are. */
    bool checked, full_checker_reported;
    /* How many of the device's hazards have been listed, and how many have made a call fail. */
    uint32_t hazards_listed, hazards_reported;

    struct emu_shared *shared;
    struct emu_heap heap;
    uint64_t heap_address;
    uint64_t allocated_bytes;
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

/* Starts the executable with the descriptors of enum emu_fd. Returns an errno value. */
int emu_spawn(pid_t *pid, const int fds[EMU_FD_END]);

/* Both fail with BAD_STATE if the process is gone. emu_process_ask overwrites the message with the reply. */
doca_error_t emu_process_tell(struct emu_process *process, const struct emu_message *message);
doca_error_t emu_process_ask(struct emu_process *process, struct emu_message *message);

/* For the emulator's own threads: never waits for a process that is going, nor releases the lock. */
void emu_process_notify(struct emu_process *process, const struct emu_message *message);
/* The same with a reply, which overwrites the message. Returns whether there was one. */
bool emu_process_consult(struct emu_process *process, struct emu_message *message);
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

struct emu_block *emu_process_alloc(struct emu_process *process, uint64_t size);
struct emu_block *emu_process_alloc_window(struct emu_process *process, uint64_t size);
void emu_process_free(struct emu_process *process, struct emu_block *block);

/* Finds the doca_dpa_mem_alloc block that holds a range of DPA addresses. */
struct emu_block *emu_process_find(const struct emu_process *process, uint64_t address, uint64_t size);

static inline uint64_t emu_block_address(const struct emu_process *process, const struct emu_block *block) {
    return process->heap_address + block->offset;
}

static inline unsigned char *emu_process_bytes(const struct emu_process *process, uint64_t address) {
    return (unsigned char *)process->shared + EMU_HEAP_OFFSET + (address - process->heap_address);
}

static inline bool emu_process_has_launches(const struct emu_process *process) {
    return !process->faulted && process->launch_threads_submitted != process->shared->launch_threads_finished;
}

#endif
