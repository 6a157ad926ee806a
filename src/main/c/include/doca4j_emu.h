/* What the emulator adds to DOCA's API, for tests. No real DOCA library has any of it. */
#ifndef DOCA4J_EMU_H_
#define DOCA4J_EMU_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dpa;
struct doca_dpa_resources;

/* Chooses the devices that later listings show. Returns 0, or -1 for an unknown name. */
int doca4j_emu_set_profile(const char *name);

/* The longest run of a kernel in contexts started later; 0 switches the watchdog off. */
void doca4j_emu_set_watchdog(uint32_t milliseconds);

/* How long an RPC may take in contexts started later, before it is a hazard; 0 is for ever. */
void doca4j_emu_set_rpc_limit(uint32_t milliseconds);

/* In contexts started while this is on, a hazard makes a call fail, and the limits are those reported of a device. */
void doca4j_emu_set_strict(int enabled);

/* The most threads that the unfinished launches of one context have had since this was last called. */
uint32_t doca4j_emu_take_peak_launch_threads(void);

/* Makes the nth later call of a function (of any function, for NULL) return code and do nothing. */
void doca4j_emu_fail_call(const char *function, uint64_t nth, int code);

/* Forgets the failures that have not fired, and returns how many there were. */
uint32_t doca4j_emu_clear_failures(void);

/* Makes the nth later asynchronous copy report success and move no bytes; 0 cancels that. */
void doca4j_emu_drop_copy(uint64_t nth);

void doca4j_emu_set_tracing(int enabled);

/*
 * The next five return lines of tab-separated text, to be released with doca4j_emu_free.
 * Taking the trace or the violations empties them.
 */

/* function, status, 1 if injected, subject, created object, destroyed object, the objects that those need */
char *doca4j_emu_take_trace(void);
char *doca4j_emu_take_violations(void);
/* Each hazard once, since they were last cleared. */
char *doca4j_emu_hazards(void);
/* For one of the context's objects: name, count. For NULL: each reason why work of the context does not go on. */
char *doca4j_emu_status(const struct doca_dpa *dpa, const void *object);
/* kind, count */
char *doca4j_emu_live_objects(void);
void doca4j_emu_free(char *text);

void doca4j_emu_clear_hazards(void);

/*
 * Stands in for a CUDA kernel that has been given a GPI channel, since DOCA's device API is not published. Both return
 * a doca_error_t; posting gives DOCA_ERROR_AGAIN while the channel's queue is full.
 */
#define DOCA4J_EMU_GPU_PUT 0
#define DOCA4J_EMU_GPU_GET 1
#define DOCA4J_EMU_GPU_SIGNAL 2
#define DOCA4J_EMU_GPU_FLUSH 3
/* For a counter or signal that is not used. */
#define DOCA4J_EMU_GPU_NONE -1
int doca4j_emu_gpu_post(uint64_t handle, int operation, uint32_t endpoint, uint64_t local_bind, uint64_t local_offset,
                        uint64_t remote_bind, uint64_t remote_offset, uint32_t size, int counter, int signal,
                        uint64_t signal_amount);

#define DOCA4J_EMU_GPU_READ_COUNTER 0
#define DOCA4J_EMU_GPU_READ_SIGNAL 1
/* The operations that have been posted and have not completed. */
#define DOCA4J_EMU_GPU_READ_PENDING 2
/* Gives DOCA_ERROR_IO_FAILED, except for signals, once an operation of the channel has failed. */
int doca4j_emu_gpu_read(uint64_t handle, int what, uint32_t index, uint64_t *value);

/*
 * The wire of a port, which is memory. A port is named by its interface, such as emu0. Frames lie end to end, each
 * after a header of a 32-bit length and a 64-bit stamp, both big-endian. All four return -1 for an unknown interface.
 */
#define DOCA4J_EMU_WIRE_HEADER 12

/*
 * Makes the frames arrive in order, and returns how many bytes of them it took. With a negative wait_ms it takes all,
 * and a frame that finds no posted buffer is dropped. Otherwise it waits that long for a buffer, and then stops short.
 * It also stops at a frame whose queue's process has died, and if that is the first, returns DOCA4J_EMU_WIRE_DEAD.
 */
#define DOCA4J_EMU_WIRE_DEAD -2
int64_t doca4j_emu_wire_put(const char *interface, const void *frames, uint64_t size, int32_t wait_ms);

#define DOCA4J_EMU_WIRE_SENT 0
#define DOCA4J_EMU_WIRE_LINUX 1
/* Moves out the whole frames that fit, of those that were sent or that stayed with Linux, and returns their bytes. */
int64_t doca4j_emu_wire_take(const char *interface, int which, void *frames, uint64_t size);

/* With the two above, these name the counts of frames. */
#define DOCA4J_EMU_WIRE_RECEIVED 2
#define DOCA4J_EMU_WIRE_DROPPED 3
#define DOCA4J_EMU_WIRE_NOT_KEPT 4
#define DOCA4J_EMU_WIRE_SENT_AND_WAITING 5
/* These name the settings. */
#define DOCA4J_EMU_WIRE_MTU 6
#define DOCA4J_EMU_WIRE_HAS_ADDRESS 7
#define DOCA4J_EMU_WIRE_KEEPS_FRAMES 8
int64_t doca4j_emu_wire_get(const char *interface, int what);
int64_t doca4j_emu_wire_set(const char *interface, int what, int64_t value);

/* Empties every wire, and restores its counts and settings. */
void doca4j_emu_wire_reset(void);

/* Stands in for the constructor of validation resources, whose prototype is not public. */
struct doca_dpa_resources *doca4j_emu_resources_create(const uint32_t *eus, uint32_t num_eus, const uint32_t *groups,
                                                       uint32_t num_groups);

#ifdef __cplusplus
}
#endif

#endif
