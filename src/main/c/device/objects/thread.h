/* DPA threads: event handlers that enter their function from the top at each trigger. */
#ifndef EMU_DEVICE_THREAD_H_
#define EMU_DEVICE_THREAD_H_

#include "device/base/object.h"

/* Starts the allocation that keeps a destroyed completion. The end of the thread's run frees it and the elements. */
struct retired_completion {
    struct link link;
    struct emu_element *elements;
};

void thread_run(uint64_t handle);
bool thread_stop(uint64_t handle);
void thread_trigger(uint64_t handle, uint64_t completion);
/* Where the completions that are destroyed during its current run are kept, or NULL between runs. */
struct link *thread_retired_completions(uint64_t handle);
/* The name of its function if it has been run and waits for a trigger, and otherwise NULL. */
const char *thread_name_if_idle(uint64_t handle);
extern const struct object_class thread_class;

#endif
