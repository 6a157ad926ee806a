/* Fences and counters of the DPA, over the host's instructions. */
#ifndef DPAINTRIN_H_
#define DPAINTRIN_H_

#include <stdint.h>

#define __DPA_HEAP 1
#define __DPA_MEMORY 2
#define __DPA_MMIO 3
#define __DPA_SYSTEM 4

#define __DPA_R 1
#define __DPA_W 2
#define __DPA_RW 3

/* An ordering fence moves no window data: that takes a write-back or an invalidation. */
#define __dpa_thread_fence(space, before, after)                                                                       \
    ((void)(space), (void)(before), (void)(after), __atomic_thread_fence(__ATOMIC_SEQ_CST))
#define __dpa_thread_memory_fence(before, after) __dpa_thread_fence(__DPA_MEMORY, before, after)
#define __dpa_thread_outbox_fence(before, after) __dpa_thread_fence(__DPA_MMIO, before, after)
#define __dpa_thread_window_fence(before, after) __dpa_thread_fence(__DPA_MMIO, before, after)
#define __dpa_thread_system_fence() __dpa_thread_fence(__DPA_SYSTEM, __DPA_RW, __DPA_RW)
#define __dpa_thread_memory_writeback() __dpa_thread_fence(__DPA_MEMORY, __DPA_W, __DPA_W)
#define __dpa_thread_window_writeback() doca4j_emu_window_writeback()
#define __dpa_thread_window_read_inv() doca4j_emu_window_read_inv()
#define __dpa_compiler_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* These only ever grow; their rates say nothing about a DPA. */
#define __dpa_thread_cycles() doca4j_emu_nanoseconds()
#define __dpa_thread_time() (doca4j_emu_nanoseconds() / 1000)
#define __dpa_thread_inst_ret() doca4j_emu_thread_nanoseconds()

void doca4j_emu_window_writeback(void);
void doca4j_emu_window_read_inv(void);
uint64_t doca4j_emu_nanoseconds(void);
uint64_t doca4j_emu_thread_nanoseconds(void);

#endif
