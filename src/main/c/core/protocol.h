/* What the host libraries and a DPA process say to each other. The host trusts no pointer or index from the device. */
#ifndef EMU_PROTOCOL_H_
#define EMU_PROTOCOL_H_

#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "kinds.h"

#define EMU_MAX_ARGUMENT_BYTES 256
#define EMU_MAX_THREADS_PER_LAUNCH 256
#define EMU_MAX_WAIT_THRESHOLD 254
#define EMU_MAX_EVENTS (1u << 18)
#define EMU_HEAP_OFFSET (4ull << 20)
/* The addresses of a heap, unless a limit of the process forces fewer. They also hold two copies of each window. */
#define EMU_FULL_HEAP_SPAN (8ull << 30)
/*
 * A DPA process maps its heap in the first of these regions, and its other large memory in the second. Both are far
 * from where Linux maps things for the host, so that a kernel which uses a host address faults.
 */
#define EMU_REGION_BYTES (16ull << 40)
#define EMU_HEAPS_REGION (2 * EMU_REGION_BYTES)
#define EMU_RUNTIME_REGION (3 * EMU_REGION_BYTES)
#define EMU_WINDOW_ALIGNMENT 64
#define EMU_MILLISECOND 1000000ull
/* Each side looks at the time this often. One that has not done so for much longer was not running. */
#define EMU_TICK_MILLISECONDS 50
#define EMU_LONGEST_TICK (4 * EMU_TICK_MILLISECONDS * EMU_MILLISECOND)
/* What users report of a BlueField-3. */
#define EMU_DEVICE_UNITS 190
#define EMU_DEVICE_THREADS_PER_LAUNCH 128
/* An RPC that the host has given up on keeps its mailbox until it ends. */
#define EMU_MAX_MAILBOXES 16
#define EMU_STATUS_BYTES 8192
#define EMU_MAX_HAZARDS 64
#define EMU_HAZARD_BYTES 640

/* The descriptors that a DPA process starts with. Its stderr becomes the crash file. */
enum emu_fd {
    EMU_FD_REPORT = 2,
    EMU_FD_COMMANDS,
    EMU_FD_SHARED,
    EMU_FD_LOG,
    EMU_FD_TRACE,
    EMU_FD_IMAGE,
    EMU_FD_HOST_PAGES,
    EMU_FD_END,
};

/* A handle is never a valid address, and never repeats within a host process. */
static inline uint64_t emu_handle(enum emu_kind kind, uint64_t id) {
    return 0xd0caull << 48 | (uint64_t)kind << 40 | id;
}

static inline enum emu_kind emu_handle_kind(uint64_t handle) {
    return (enum emu_kind)(handle >> 40 & 0xff);
}

/* What an event channel reports: never negative as an int. */
static inline uint32_t emu_completion_id(uint64_t handle) {
    return handle & INT32_MAX;
}

/*
 * Host to device. The comments list arg[], then the reply. The reply to EMU_HELLO also hands over the socket for
 * requests. The process makes that itself, so no wrapper holds it open, and its end is the end of the process.
 */
enum emu_command {
    EMU_HELLO, /* enum emu_hello_field, with the image's path as data -> heap address, sanitized, instrumented, process
                  id */
    EMU_OPEN_MAILBOX,  /* index */
    EMU_CREATE,        /* handle, context, then what the kind needs */
    EMU_DESTROY,       /* handle -> a launch still uses it */
    EMU_MEMORY_ALLOC,  /* address, size, span, whether it is the copy behind a window */
    EMU_MEMORY_FREE,   /* address, size -> a launch still uses it */
    EMU_MEMORY_READ,   /* address, size, enum emu_reader */
    EMU_MEMORY_WRITE,  /* address, size */
    EMU_WINDOW_ADD,    /* see enum emu_window_field */
    EMU_WINDOW_REMOVE, /* mmap */
    EMU_THREAD_RUN,    /* thread */
    EMU_THREAD_STOP,   /* thread -> it is still running */
    EMU_LAUNCH,        /* see enum emu_launch_field; no reply */
    EMU_EVENT_CHANGED, /* event; no reply */
    EMU_REPORT_STATUS, /* handle or 0, sequence number; the answer is the status in shared memory */
    EMU_COMPLETE,      /* completion, with a struct emu_element as data; no reply */
    EMU_RING_FINISHED, /* Ethernet queue, whose ring has new results */
};

enum emu_reader {
    EMU_READER_HOST,
    EMU_READER_NIC
};

enum emu_hello_field {
    EMU_HELLO_HEAP_HINT,
    EMU_HELLO_HEAP_SPAN,
    EMU_HELLO_WATCHDOG_MILLISECONDS,
    EMU_HELLO_LOG_LEVEL,
    EMU_HELLO_BASE_CONTEXT,
    EMU_HELLO_STRICT,
    EMU_HELLO_APP_VERSION,
};

enum emu_launch_field {
    EMU_LAUNCH_FUNCTION,
    EMU_LAUNCH_THREADS,
    EMU_LAUNCH_WAIT_EVENT,
    EMU_LAUNCH_THRESHOLD,
    EMU_LAUNCH_DONE_EVENT,
    EMU_LAUNCH_COUNT,
    EMU_LAUNCH_ADDS,
};

enum emu_window_field {
    EMU_WINDOW_KEY,
    EMU_WINDOW_ADDRESS,
    EMU_WINDOW_HOST_ADDRESS,
    EMU_WINDOW_LEDGER,
    EMU_WINDOW_LENGTH,
    EMU_WINDOW_IS_WRITABLE,
    /* Where the host's bytes are in EMU_FD_HOST_PAGES, or 0. */
    EMU_WINDOW_SHARED_PAGES,
    EMU_WINDOW_LEARNS_HOT_PAGES,
};

/* Device to host, for what touches memory that only the host can reach. */
enum emu_request {
    EMU_OPEN_WINDOW,       /* mmap, address -> device address */
    EMU_WINDOW_WRITEBACK,  /* mmap */
    EMU_WINDOW_INVALIDATE, /* mmap or 0 for all, first page, end of the pages */
    EMU_HAZARD_ADDED,      /* no reply */
    EMU_COPY,              /* target mmap, address, source mmap, address, length -> error syndrome or 0 */
    /* The rest go to an object of the host's: its handle, the kernel's context, then as listed. */
    EMU_POST_SEND,    /* connection or consumer, flush, with a struct emu_work as data -> requests so far, or 0 */
    EMU_POST_RECEIVE, /* with a struct emu_work as data -> requests so far, or 0 */
    EMU_COMMIT_SEND,
    EMU_COMMIT_RECEIVE,
    EMU_REPOST_RECEIVES, /* count -> for an RDMA context, whether that offered entries that were never posted */
    EMU_QUERY,           /* which fact -> its value */
    EMU_RING_COMMITTED,  /* for an Ethernet queue, whose ring has the requests */
};

/* What EMU_QUERY asks of a queue pair. A producer is asked for a consumer by its id. */
enum emu_fact {
    EMU_FACT_NUMBER,
    EMU_FACT_USER_INDEX
};

/* The first seven are the opcodes of mlx5. */
enum emu_opcode {
    EMU_OP_WRITE = 8,
    EMU_OP_WRITE_IMMEDIATE = 9,
    EMU_OP_SEND = 10,
    EMU_OP_SEND_IMMEDIATE = 11,
    EMU_OP_READ = 16,
    EMU_OP_COMPARE_SWAP = 17,
    EMU_OP_FETCH_ADD = 18,
    EMU_OP_EVENT_SET = 100,
    EMU_OP_EVENT_ADD,
    /* Does nothing but reach the peer. */
    EMU_OP_NOTHING,
    /* Asks whether the object of an exported descriptor still exists. */
    EMU_OP_PROBE,
};

#define EMU_MAX_SEGMENTS 8
#define EMU_MAX_MESSAGE_BYTES 32

struct emu_segment {
    uint64_t address;
    uint32_t length, key;
};

/* A work request. */
struct emu_work {
    uint32_t opcode, signaled, immediate, remote_key;
    /* For an event, its handle and the value. */
    uint64_t remote_address, operand;
    uint32_t segment_count, message_length;
    struct emu_segment segments[EMU_MAX_SEGMENTS];
    /* The bytes of a Comch message. */
    unsigned char message[EMU_MAX_MESSAGE_BYTES];
};

/* The values of doca_dpa_dev_completion_type_t. */
enum emu_element_type {
    EMU_SENT,
    EMU_RECEIVED_WRITE_IMMEDIATE,
    EMU_RECEIVED,
    EMU_RECEIVED_IMMEDIATE,
    EMU_SEND_ERROR = 13,
    EMU_RECEIVE_ERROR,
};

/* An entry of a completion. */
struct emu_element {
    uint64_t magic, timestamp;
    uint32_t type, user_data, immediate, opcode, queue_number, received_bytes, syndrome, receive_index;
    /* The position of its request in the queue, from 0. A device has 16 bits for it. */
    uint16_t wqe_counter;
    /* For an Ethernet queue, the first buffer of the request. */
    bool is_of_ethernet;
    struct emu_segment buffer;
    /* Always 0: the emulator has no shared receive queues and no vendor. */
    uint32_t shared_queue_number, vendor_syndrome;
    unsigned char message[EMU_MAX_MESSAGE_BYTES];
};

/* The syndromes of mlx5 error completions. */
enum emu_syndrome {
    EMU_SYNDROME_LOCAL_LENGTH = 0x01,
    EMU_SYNDROME_LOCAL_PROTECTION = 0x04,
    EMU_SYNDROME_FLUSHED = 0x05,
    EMU_SYNDROME_REMOTE_INVALID = 0x12,
    EMU_SYNDROME_REMOTE_ACCESS = 0x13,
    EMU_SYNDROME_NO_ANSWER = 0x15,
    EMU_SYNDROME_NO_RECEIVE = 0x16,
};

struct emu_message {
    uint32_t op;
    /* Bytes used in data. In the reply to a request, data says which rule the kernel broke. */
    uint32_t length;
    /* A command's number, which its reply repeats; or 0 for one that is not counted. */
    uint64_t sequence;
    bool wants_reply;
    uint64_t arg[10];
    _Alignas(8) unsigned char data[EMU_MAX_ARGUMENT_BYTES];
};

/* One side's half of an RPC mailbox; the other side waits for its sequence number to move. */
struct emu_signal {
    _Atomic uint32_t sequence;
    _Atomic uint32_t sleeping;
};

struct emu_mailbox {
    _Alignas(64) struct emu_signal request;
    uint32_t function;
    unsigned char arguments[EMU_MAX_ARGUMENT_BYTES];
    _Alignas(64) struct emu_signal reply;
    uint64_t result;
};

/* These texts come this way and not as requests, so that the runtime can add one under any lock. */
struct emu_notices {
    _Atomic uint32_t count;
    char texts[EMU_MAX_HAZARDS][EMU_HAZARD_BYTES];
};

/* The start of the shared memory. The heap follows at EMU_HEAP_OFFSET, and then its bits of written.h. */
struct emu_shared {
    struct emu_mailbox mailboxes[EMU_MAX_MAILBOXES];
    /* A doubt is what some devices are reported to refuse and others to allow. It is only ever a warning. */
    struct emu_notices hazards, doubts;
    /* The last command that the host did not wait for, since the process was stopped, and the last that is done. */
    _Alignas(64) _Atomic uint64_t last_deferred_command, last_done_command;
    /* The last command that told of an arrival. RPCs do not go through the socket, and must not overtake it. */
    _Atomic uint64_t last_arrival_command;
    /* When the host was last known to be running, on the coarse monotonic clock. */
    _Alignas(64) _Atomic uint64_t host_seen_at;
    _Alignas(64) struct emu_signal status_ready;
    char status[EMU_STATUS_BYTES];
    /* Set by a process that is about to end because a kernel broke a rule of DOCA's API. */
    atomic_bool misused;
    /* Set once the host has stopped a thread in the middle of a run, which may have been about to write its window
     * back. */
    atomic_bool has_cut_a_window_short;
    /* For the checker of memory accesses; core/process/checker.h explains the first two. */
    _Alignas(64) _Atomic uint64_t host_looks;
    _Alignas(64) _Atomic uint64_t host_signals;
    _Atomic uint32_t threads_with_unwritten_stores;
    atomic_bool checker_is_full;
    /* The time that instrumentation has cost so far, which counts against no limit. */
    _Atomic uint64_t excused_nanoseconds;
    _Alignas(64) _Atomic uint64_t launch_threads_finished;
    _Alignas(64) _Atomic uint64_t counters[EMU_MAX_EVENTS];
};

_Static_assert(sizeof(struct emu_shared) <= EMU_HEAP_OFFSET, "the heap overlaps the control block");

static inline uint64_t emu_shared_bytes(uint64_t heap_span) {
    return EMU_HEAP_OFFSET + heap_span + heap_span / 8;
}

/* The ancillary data of a message that hands over one descriptor. */
union emu_handover {
    struct cmsghdr header;
    unsigned char bytes[CMSG_SPACE(sizeof(int))];
};

static inline uint64_t emu_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The part of the time between two looks at the clock that counts against a limit. */
static inline uint64_t emu_running_time(uint64_t elapsed) {
    return elapsed > EMU_LONGEST_TICK ? EMU_TICK_MILLISECONDS * EMU_MILLISECOND : elapsed;
}

static inline void emu_signal_post(struct emu_signal *signal, uint32_t sequence) {
    signal->sequence = sequence;
    if (signal->sleeping)
        syscall(SYS_futex, &signal->sequence, FUTEX_WAKE, 1, NULL, NULL, 0);
}

/* Spins briefly, since the answer usually comes sooner than a wake-up would. Returns whether it moved. */
static inline bool emu_signal_await(struct emu_signal *signal, uint32_t old, const struct timespec *timeout) {
    for (int spins = 0; spins < 4000; spins++) {
        if (signal->sequence != old)
            return true;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("isb");
#endif
    }
    signal->sleeping = 1;
    syscall(SYS_futex, &signal->sequence, FUTEX_WAIT, old, timeout, NULL, 0);
    signal->sleeping = 0;
    return signal->sequence != old;
}

#endif
