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

/* Stands in for the constructor of validation resources, whose prototype is not public. */
struct doca_dpa_resources *doca4j_emu_resources_create(const uint32_t *eus, uint32_t num_eus, const uint32_t *groups,
                                                       uint32_t num_groups);

#ifdef __cplusplus
}
#endif

#endif
