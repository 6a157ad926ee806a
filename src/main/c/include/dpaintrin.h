/* Fences, counters and arithmetic of the DPA, over the host's instructions. */
#ifndef DPAINTRIN_H_
#define DPAINTRIN_H_

#include <stdint.h>

#ifndef DPA_INTRIN_VERSION_USED
#define DPA_INTRIN_VERSION_USED DPA_INTRIN_VERSION(1, 3)
#endif

/* As in NVIDIA's header, a fence brings its own semicolon. */
#ifndef DOCA4J_EMU_FENCE_END
#define DOCA4J_EMU_FENCE_END ;
#endif

#define __DPA_HEAP 1
#define __DPA_MEMORY 2
#define __DPA_MMIO 3
#define __DPA_SYSTEM 4

#define __DPA_R 1
#define __DPA_W 2
#define __DPA_RW 3

/*
 * A fence that covers memory is the heap's write-back after stores, and after loads it orders those of a received
 * frame. Only strict mode's checker has a use for either.
 */
#ifdef DOCA4J_EMU_INSTRUMENTED
#define DOCA4J_EMU_FENCE_HEAP(space, before)                                                                           \
    (((space) == __DPA_MEMORY || (space) == __DPA_SYSTEM) && (__DPA_W & (before)) != 0 ? doca4j_emu_heap_writeback()   \
                                                                                       : (void)0,                      \
     (space) != __DPA_MMIO && (__DPA_R & (before)) != 0 ? doca4j_emu_heap_read_fence() : (void)0)
#else
#define DOCA4J_EMU_FENCE_HEAP(space, before) ((void)0)
#endif

/* Between stores, a fence that covers MMIO is the window's write-back. Between loads, it is the invalidation. */
#define __dpa_thread_fence(space, before, after)                                                                       \
    (__atomic_thread_fence(__ATOMIC_SEQ_CST), DOCA4J_EMU_FENCE_HEAP(space, before),                                    \
     DOCA4J_EMU_FENCES_WINDOW(space, before, after, __DPA_W) ? doca4j_emu_window_writeback() : (void)0,                \
     DOCA4J_EMU_FENCES_WINDOW(space, before, after, __DPA_R) ? doca4j_emu_window_read_inv() : (void)0)                 \
        DOCA4J_EMU_FENCE_END
#define DOCA4J_EMU_FENCES_WINDOW(space, before, after, access)                                                         \
    ((space) >= __DPA_MMIO && ((before) & (after) & (access)) != 0)
#define __dpa_thread_memory_fence(before, after) __dpa_thread_fence(__DPA_MEMORY, before, after)
#define __dpa_thread_outbox_fence(before, after) __dpa_thread_fence(__DPA_MMIO, before, after)
#define __dpa_thread_window_fence(before, after) __dpa_thread_fence(__DPA_MMIO, before, after)
#define __dpa_thread_system_fence() __dpa_thread_fence(__DPA_SYSTEM, __DPA_RW, __DPA_RW)
#define __dpa_thread_memory_writeback() __dpa_thread_fence(__DPA_MEMORY, __DPA_W, __DPA_W)
#define __dpa_thread_window_writeback() __dpa_thread_window_fence(__DPA_W, __DPA_W)
#define __dpa_thread_window_read_inv() __dpa_thread_window_fence(__DPA_R, __DPA_R)
#define __dpa_compiler_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* These only ever grow; their rates say nothing about a DPA. */
#define __dpa_thread_cycles() doca4j_emu_nanoseconds()
#define __dpa_thread_time() (doca4j_emu_nanoseconds() / 1000)
#define __dpa_thread_inst_ret() doca4j_emu_thread_nanoseconds()

/* Fixed point with 16 bits on either side. A device's rounding, and what it gives out of range, are not public. */
#define __dpa_fxp_rcp(number) doca4j_emu_fxp_rcp(number)
#define __dpa_fxp_pow2(number) doca4j_emu_fxp_pow2(number)
#define __dpa_fxp_log2(number) doca4j_emu_fxp_log2(number)

/* The emulator has no cache of its own to drop a line from. */
#define __dpa_data_ignore(address) ((void)(address))

#if defined(__NV_DPA) && __NV_DPA >= __NV_DPA_CX8
#define __dpa_thread_l1_flush() __dpa_thread_system_fence()
#define __dpa_remote_atomic_load(pointer, order) __atomic_load_n(pointer, order)
#define __dpa_remote_atomic_exchange(pointer, value, order) __atomic_exchange_n(pointer, value, order)
#define __dpa_remote_atomic_add_fetch(pointer, value, order) __atomic_add_fetch(pointer, value, order)
#define __dpa_remote_atomic_sub_fetch(pointer, value, order) __atomic_sub_fetch(pointer, value, order)
#define __dpa_remote_atomic_fetch_add(pointer, value, order) __atomic_fetch_add(pointer, value, order)
#define __dpa_remote_atomic_fetch_sub(pointer, value, order) __atomic_fetch_sub(pointer, value, order)
#endif

int doca4j_emu_fxp_rcp(int number);
int doca4j_emu_fxp_pow2(int number);
int doca4j_emu_fxp_log2(unsigned number);
void doca4j_emu_heap_writeback(void);
void doca4j_emu_heap_read_fence(void);
void doca4j_emu_window_writeback(void);
void doca4j_emu_window_read_inv(void);
uint64_t doca4j_emu_nanoseconds(void);
uint64_t doca4j_emu_thread_nanoseconds(void);

#endif
