/*
 * What the runtime tells the checker of memory accesses. It works when an instrumented app runs in strict mode.
 *
 * Order is tracked with vector clocks. Where the checker cannot know whether two things are ordered, it takes them to
 * be, because a false alarm is worse than a miss. "Outside" is the host and the network, taken as one party.
 */
#ifndef EMU_CHECK_H_
#define EMU_CHECK_H_

#include "device/base/event_state.h"

#define WHEN_CHECKED(call) (device.checked ? (call) : (void)0)

/* runs.c. A launch's order is what all of its threads start from. */
struct launch_order *check_submit_launch(void);
void check_open_gate(struct launch_order *order, uint64_t event);
void check_forget_launch(struct launch_order *order);
void check_begin_launch_thread(const struct launch_order *order);
void check_end_launch_thread(uint64_t done_event);
void check_begin_rpc(void);
void check_end_rpc(void);
void check_begin_activation(uint64_t thread);
void check_end_activation(void);
void check_end_thread(void);
/* Follows each check_begin_ function above, once the executor knows what it runs. */
void check_begin_run(void);

/* sweeps.c. It precedes whatever may order the thread with another, and the end of its run. */
void check_record_sweeps(void);

/* order.c. What a thread did before it released an object is ordered before whatever follows a later acquire. */
void check_release(uint64_t handle);
void check_acquire(uint64_t handle);
void check_pass_on(uint64_t from, uint64_t to);
void check_pass_on_outside(uint64_t to);
void check_update_event(const struct event *event, bool adds);
void check_read_event(uint64_t event);
/* A signal lets the outside conclude that the thread's earlier stores are there to be read. */
void check_tell_outside(bool is_signal);
void check_hear_outside(void);

/* write_back.c */
void check_write_back(void);
void check_outside_read(uint64_t address, uint64_t size, enum emu_reader reader);
void check_outside_write(uint64_t address, uint64_t size);

/* buffers.c */
void check_init(uint64_t heap);
void check_release_memory(void);
void check_alloc(uint64_t address, uint64_t size, uint64_t span, bool is_window);
void check_free(uint64_t address, uint64_t size);

/* windows.c. A pointer of 0 leaves the thread without a window. */
void check_move_window(uint64_t pointer);
void check_invalidate_window(void);

/* frames.c */
void check_take_element(const struct emu_element *element);
void check_forget_frame(struct emu_segment buffer);

/* slowdown.c: the part of the time since the last call that the instrumentation took. It needs the lock. */
uint64_t check_slowdown(uint64_t elapsed);

#endif
