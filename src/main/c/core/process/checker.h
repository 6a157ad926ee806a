/* What the host tells the checker of memory accesses in a DPA process. None of it happens unless that is at work. */
#ifndef EMU_CHECKER_H_
#define EMU_CHECKER_H_

#include "process.h"

/* Follows whatever may have shown the host that a kernel has got somewhere. */
static inline void emu_checker_note_look(const struct emu_process *process) {
    if (process->checked)
        process->shared->host_looks++;
}

/* Precedes whatever a running kernel may take as a signal. */
static inline void emu_checker_note_signal(const struct emu_process *process) {
    if (process->checked)
        process->shared->host_signals++;
}

/* These precede the access. Any thread may call them, since they never release the lock. */
void emu_checker_note_read(struct emu_process *process, uint64_t address, uint64_t size, enum emu_reader reader);
void emu_checker_note_write(struct emu_process *process, uint64_t address, uint64_t size);

/* The unused room that a buffer gets after it, so that an overrun does not land in the next one. */
uint64_t emu_checker_gap(const struct emu_process *process, uint64_t size);

/* Frees the block only after a while, so that a stale pointer does not land in a new buffer. */
void emu_checker_retire(struct emu_process *process, struct emu_block *block);
/* For a heap that is otherwise full. */
void emu_checker_free_retired(struct emu_process *process);

#endif
