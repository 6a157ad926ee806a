/* The state of a DPA process and of its threads. One lock guards all of its objects; kernels run without it. */
#ifndef EMU_DEVICE_STATE_H_
#define EMU_DEVICE_STATE_H_

#include <doca4j_emu_app.h>
#include <doca_dpa_dev.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include "core/list.h"
#include "core/status.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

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

extern struct device {
    pthread_mutex_t lock;
    struct emu_shared *shared;
    /* The socket for requests to the host. */
    int requests;
    const struct doca4j_emu_entry *entries;
    struct link executors;
    unsigned app_version;
    uint64_t base_context;
    void *heap;
    uint64_t heap_span;
    uint64_t watchdog_nanoseconds;
    int log_level;
    bool strict, sanitized, instrumented;
    /* Whether memory accesses are checked, which takes strict mode and an instrumented app. */
    bool checked;
    /* The checker sets this function, which runs whenever a kernel calls into the runtime. Otherwise it is NULL. */
    void (*on_runtime_call)(void);
} device;

extern _Thread_local struct executor *self;

/* Gives zeroed memory, or ends the process. */
void *device_alloc(size_t size);
_Noreturn void device_fail_to_start(const char *what);
/* Gives the next place in EMU_RUNTIME_REGION. */
void *runtime_address_hint(size_t size);
/* The mappings are shared, and their failure ends the process. Without a hint, they go to the runtime's region. */
void *map_memory(enum emu_fd file, uint64_t hint, size_t size, uint64_t offset);
void *map_heap_again(uintptr_t address, size_t size);
bool is_in_heap(uintptr_t address);

#endif
