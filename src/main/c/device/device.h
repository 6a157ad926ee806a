/* The runtime inside a DPA process. One lock guards all of its objects; kernels run without it. */
#ifndef EMU_DEVICE_H_
#define EMU_DEVICE_H_

#include <doca4j_emu_app.h>
#include <doca_dpa_dev.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include "core/list.h"
#include "core/status.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

#define KNOWN_SUBMIT_FLAGS (DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH | DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS)

#define LEFT_WINDOWS 4

enum run_kind {
    RUN_LAUNCH = 1,
    RUN_RPC = 2,
    RUN_THREAD = 4
};
enum run_end {
    END_RETURN,
    END_RESCHEDULE,
    END_RETRIGGER,
    END_FINISH,
    END_STOPPED
};

/* A log line leaves the device at a newline, or at this length. */
#define LOG_LINE_BYTES 491

/* A host thread that stands for an execution unit. */
struct executor {
    struct link link;
    pthread_t thread;
    void *(*body)(void *);
    void *argument;
    unsigned id;
    struct watched *_Atomic watched;

    /* The mmap that its one window shows, and those that it has left and no other thread has used since; or 0. */
    _Atomic uint32_t window, left_windows[LEFT_WINDOWS];
    /* If it has opened one window and never another, its fences are about that alone. Otherwise NULL. */
    struct window_cache *only_window;
    bool has_opened_window;
    unsigned idle_invalidations;
    /* A DPA thread's local storage or 0, and whether its function has asked for that. */
    uint64_t local_storage;
    bool has_asked_for_storage;
    /* Log text that waits for a newline, and the call that wrote the last of it. */
    char log_line[LOG_LINE_BYTES];
    size_t log_length;
    const void *unfinished_log;

    /* The current run. */
    enum run_kind kind;
    const struct doca4j_emu_entry *entry;
    const struct launch *launch;
    unsigned rank, thread_count;
    uint64_t context;
    unsigned empty_polls;
    /* For a DPA thread, the completions that the host has destroyed during this run. */
    struct link retired_completions;
    sigjmp_buf exit;
    /* 0 between runs. */
    _Atomic uint64_t started_at;
    /* A run is cut short only outside the runtime, where it holds no lock. */
    volatile sig_atomic_t in_runtime;
    atomic_bool must_stop;
};

/* The first member of whatever a handle names. */
struct device_object {
    uint64_t handle;
    uint64_t context;
};

struct object_class {
    size_t size;
    /* The details are arg[2] onwards of EMU_CREATE. */
    void (*init)(void *object, const uint64_t *details);
    void (*release)(void *object);
    /* May be NULL. */
    void (*report_status)(const void *object, const struct emu_status *status);
};

struct event {
    struct device_object object;
    _Atomic uint64_t *counter;
    bool kernels_update, dpa_subscribes;
    /* In the order of their submission. */
    struct link waiting_launches;
    /* The latest unfinished launch that completes on it. */
    struct launch *last_launch;
};

extern struct device {
    pthread_mutex_t lock;
    struct emu_shared *shared;
    /* The socket for requests to the host. */
    int requests;
    const struct doca4j_emu_entry *entries;
    struct link executors;
    unsigned app_version;
    uint64_t base_context;
    uint64_t heap_span;
    uint64_t watchdog_nanoseconds;
    int log_level;
    bool strict, sanitized, instrumented;
    /* Whether memory accesses are checked, which takes strict mode and an instrumented app. */
    bool checked;
} device;

extern _Thread_local struct executor *self;

/* Every function that kernels call starts with one of these. */
#define RUNTIME_CALL() __attribute__((cleanup(runtime_leave), unused)) bool locked_ = runtime_enter(false)
#define LOCKED_CALL() __attribute__((cleanup(runtime_leave), unused)) bool locked_ = runtime_enter(true)
#define ONLY_IN(kinds, who) RULE(self->kind &(kinds), "%s is only for " who, __func__)
#define RULE(condition, ...) ((condition) ? (void)0 : device_misuse(__VA_ARGS__))

/* In a function that kernels call, the place in the kernel. */
#define CALLER __builtin_return_address(0)

/* Finds what a kernel's handle names. OWN also insists that the kernel has selected its context. */
#define SHARED(handle, kind) object_resolve(handle, kind, false, __func__)
#define OWN(handle, kind) object_resolve(handle, kind, true, __func__)

/* executor.c */
void executor_start(struct executor *executor, void *(*body)(void *), void *argument);
void executor_join(struct executor *executor);
void executor_interrupt(struct executor *executor);
enum run_end executor_run(enum run_kind kind, uint32_t function, const unsigned char *arguments, uint64_t *result);
_Noreturn void executor_end_run(enum run_end end);
void executors_init(void);
void executors_check_watchdog(void);
bool executors_are_idle(void);
/* Waits, with no lock held, for the commands that the host gave while this process was stopped. */
void await_deferred_commands(void);
bool runtime_enter(bool locks);
void runtime_leave(const bool *locked);
/* After a poll that found nothing, since the kernel that it waits for may need this core. */
void yield_core(void);

/* fault.c */
void faults_init(void);
void fault_overrun(struct executor *executor);
_Noreturn void device_misuse(const char *format, ...) PRINTF_LIKE(1);

/* hazard.c: for a caller inside the runtime, under any lock. The place and the kernel's name may each be NULL. */
void device_hazard(const void *caller, const char *kernel, const char *format, ...) PRINTF_LIKE(3);
/* For what some devices are reported to refuse and others to allow. It is a warning in either mode. */
void device_doubt(const void *caller, const char *format, ...) PRINTF_LIKE(2);
/* For those who word a hazard themselves. The first gives "file.c:line", or returns false. */
bool hazard_find_line(const void *caller, char *line, size_t size);
void hazard_publish(const char *text);
#define KERNEL_HAZARD(caller, ...) device_hazard(caller, self->entry->name, __VA_ARGS__)

/* source.c */
void source_init(void);
/* What the addresses of the running app have been moved by. */
uintptr_t source_image_bias(void);
void source_print_frames(uintptr_t faulting_pc);
/* Gives "file.c:line", or returns false. */
bool source_find_line(const void *caller, char *line, size_t size);

/* image.c */
void image_init(void);
/* Whether the call was made by a function that is marked DOCA4J_UNCHECKED. */
bool image_is_unchecked(const void *caller);
bool image_is_built_by_clang(void);
bool image_has_bit_fields(void);

/* log.c */
void log_end_run(void);

/* window.c: without the lock. */
void window_leave(const void *caller, const char *function);
void window_end_run(void);
/* Follows whatever may have told the thread that the host has stored to its window. */
void window_hear_host(void);

/* object.c */
void *device_alloc(size_t size);
void object_create(const uint64_t *arg);
void object_destroy(uint64_t handle);
/* Writes the counters of one object to shared memory, or for 0 the stalls of all. */
void objects_report_status(uint64_t handle);
void *object_find(uint64_t handle);
void *object_resolve(uint64_t handle, enum emu_kind kind, bool own_context, const char *function);

/* main.c. The mappings are shared, and their failure ends the process. */
void *map_memory(enum emu_fd file, uint64_t hint, size_t size, uint64_t offset);
void *map_heap_again(uintptr_t address, size_t size);
bool is_in_heap(uintptr_t address);
/* These ask the host, without the lock. A touch of a window may ask it too, so no kernel's pointer is used under it. */
uint64_t request_host(struct emu_message *request, const char *function);
uint64_t request_object(enum emu_request op, uint64_t handle, uint64_t first, uint64_t second,
                        const struct emu_work *work, const char *function);

/* launch.c */
void launch_submit(const struct emu_message *message);
void launches_release(struct event *event);
void launches_check_order(const struct event *event, uint64_t before, uint64_t after, const void *caller);
void launches_report_waiting(const struct event *event, const struct emu_status *status);
bool launches_use(uint64_t first_value, uint64_t count);

/* event.c */
void event_update(struct event *event, uint64_t value, bool adds, const void *caller);
void event_changed(struct event *event);
extern const struct object_class event_class;

/* thread.c */
void thread_run(uint64_t handle);
bool thread_stop(uint64_t handle);
void thread_trigger(uint64_t handle, uint64_t completion);
/* Where the completions that are destroyed during its current run are kept, or NULL between runs. */
struct link *thread_retired_completions(uint64_t handle);
/* The name of its function if it has been run and waits for a trigger, and otherwise NULL. */
const char *thread_name_if_idle(uint64_t handle);
extern const struct object_class thread_class;

/* completion.c */
void completion_push(uint64_t handle, struct emu_element element);
void completions_free(struct link *retired);
extern const struct object_class completion_class;

/* async_ops.c */
void async_ops_wake(void);
extern const struct object_class async_ops_class;

/* hash_table.c */
extern const struct object_class hash_table_class;

#endif
