/* The main thread of a DPA process: it carries out the host's commands, and returns once those have ended. */
#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "base/image.h"
#include "base/object.h"
#include "base/runtime_call.h"
#include "base/source.h"
#include "cache/window_cache.h"
#include "check/check.h"
#include "objects/async_ops.h"
#include "objects/completion.h"
#include "objects/ethernet.h"
#include "objects/event.h"
#include "objects/hash_table.h"
#include "objects/launch.h"
#include "objects/thread.h"
#include "run/executor.h"
#include "run/fault.h"

void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

static const struct object_class *const classes[EMU_KIND_COUNT] = {
    [EMU_SYNC_EVENT] = &event_class,
    [EMU_THREAD] = &thread_class,
    [EMU_COMPLETION] = &completion_class,
    [EMU_NOTIFICATION] = &completion_class,
    [EMU_CONSUMER_COMPLETION] = &completion_class,
    [EMU_ASYNC_OPS] = &async_ops_class,
    [EMU_HASH_TABLE] = &hash_table_class,
    [EMU_ETH_RQ] = &ethernet_class,
    [EMU_ETH_SQ] = &ethernet_class,
};

/* The host removes this file, unless it ends without closing the context. */
static char image_path[EMU_MAX_ARGUMENT_BYTES];

static void *serve_rpcs(void *argument) {
    struct emu_mailbox *mailbox = argument;
    for (uint32_t served = 0;;) {
        if (emu_signal_await(&mailbox->request, served, NULL)) {
            await_deferred_commands();
            await_command(device.shared->last_arrival_command);
            WHEN_CHECKED(check_begin_rpc());
            executor_run(RUN_RPC, mailbox->function, mailbox->arguments, &mailbox->result);
            WHEN_CHECKED(check_end_rpc());
            emu_signal_post(&mailbox->reply, ++served);
        }
    }
    return NULL;
}

static void reply_with_request_socket(struct emu_message *reply) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        device_fail_to_start("cannot make the DPA's socket");
    device.requests = ends[0];
    union emu_handover handover = {.bytes = {0}};
    handover.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&handover.header), &ends[1], sizeof(int));
    struct msghdr envelope = {.msg_iov = &(struct iovec){reply, offsetof(struct emu_message, data)},
                              .msg_iovlen = 1,
                              .msg_control = &handover,
                              .msg_controllen = sizeof(handover)};
    TEMP_FAILURE_RETRY(sendmsg(EMU_FD_COMMANDS, &envelope, MSG_NOSIGNAL));
    close(ends[1]);
}

static size_t heap_mapping_bytes(void) {
    return emu_shared_bytes(device.heap_span) - EMU_HEAP_OFFSET;
}

static void greet(struct emu_message *hello) {
    uint64_t *arg = hello->arg;
    device.shared = map_memory(EMU_FD_SHARED, 0, EMU_HEAP_OFFSET, 0);
    device.watchdog_nanoseconds = arg[EMU_HELLO_WATCHDOG_MILLISECONDS] * EMU_MILLISECOND;
    device.log_level = (int)arg[EMU_HELLO_LOG_LEVEL];
    device.base_context = arg[EMU_HELLO_BASE_CONTEXT];
    device.strict = arg[EMU_HELLO_STRICT];
    device.app_version = (unsigned)arg[EMU_HELLO_APP_VERSION];
    device.sanitized = __asan_poison_memory_region != NULL;
    device.heap_span = arg[EMU_HELLO_HEAP_SPAN];
    /* Each arena of malloc reserves 64 MiB of addresses, which a limit has made scarce. */
    if (device.heap_span < EMU_FULL_HEAP_SPAN)
        mallopt(M_ARENA_MAX, 1);
    memcpy(image_path, hello->data, sizeof(image_path));
    device.heap = map_memory(EMU_FD_SHARED, arg[EMU_HELLO_HEAP_HINT], heap_mapping_bytes(), EMU_HEAP_OFFSET);
    arg[0] = (uint64_t)device.heap;
    arg[1] = device.sanitized;
    arg[2] = device.instrumented;
    arg[3] = (uint64_t)getpid();
    device.checked = device.strict && device.instrumented;
    WHEN_CHECKED(check_init(arg[0]));
    reply_with_request_socket(hello);
}

/* The host has waited for the thread to stop, unless it had to defer that command. */
static void finish_stopping(uint64_t handle) {
    while (emu_handle_kind(handle) == EMU_THREAD && !thread_stop(handle)) {
        pthread_mutex_unlock(&device.lock);
        usleep(100);
        pthread_mutex_lock(&device.lock);
    }
}

/* It leaves the reply in the message. */
static void carry_out(struct emu_message *message) {
    uint64_t *arg = message->arg;
    switch ((enum emu_command)message->op) {
    case EMU_HELLO:
        greet(message);
        break;
    case EMU_OPEN_MAILBOX:
        executor_start(device_alloc(sizeof(struct executor)), serve_rpcs, &device.shared->mailboxes[arg[0]]);
        break;
    case EMU_CREATE:
        object_create(classes[emu_handle_kind(arg[0])], arg);
        break;
    case EMU_DESTROY: {
        finish_stopping(arg[0]);
        bool in_use = launches_use(arg[0], 1);
        object_destroy(arg[0]);
        arg[0] = in_use;
        break;
    }
    case EMU_MEMORY_ALLOC:
        if (device.sanitized) {
            __asan_poison_memory_region((void *)arg[0], arg[2]);
            __asan_unpoison_memory_region((void *)arg[0], arg[1]);
        }
        WHEN_CHECKED(check_alloc(arg[0], arg[1], arg[2], arg[3]));
        break;
    case EMU_MEMORY_FREE:
        if (device.sanitized)
            __asan_poison_memory_region((void *)arg[0], arg[1]);
        WHEN_CHECKED(check_free(arg[0], arg[1]));
        arg[0] = launches_use(arg[0], arg[1]);
        break;
    case EMU_MEMORY_READ:
        check_outside_read(arg[0], arg[1], (enum emu_reader)arg[2]);
        break;
    case EMU_MEMORY_WRITE:
        check_outside_write(arg[0], arg[1]);
        break;
    case EMU_WINDOW_ADD:
        window_cache_add(arg);
        break;
    case EMU_WINDOW_REMOVE:
        window_cache_remove((uint32_t)arg[0]);
        break;
    case EMU_THREAD_RUN:
        thread_run(arg[0]);
        break;
    case EMU_THREAD_STOP:
        arg[0] = !thread_stop(arg[0]);
        break;
    case EMU_LAUNCH:
        launch_submit(message);
        break;
    case EMU_EVENT_CHANGED:
        event_changed(object_find(arg[0]));
        break;
    case EMU_REPORT_STATUS:
        objects_report_status(arg[0]);
        emu_signal_post(&device.shared->status_ready, (uint32_t)arg[1]);
        break;
    case EMU_COMPLETE:
        WHEN_CHECKED(check_pass_on_outside(arg[0]));
        completion_push(arg[0], *(struct emu_element *)message->data);
        break;
    case EMU_RING_FINISHED:
        ethernet_collect(arg[0]);
        break;
    }
}

static void close_inherited_descriptors(void) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, EMU_FD_END, ~0u, 0) == 0)
        return;
#endif
    for (int fd = EMU_FD_END; fd < 4096; fd++)
        close(fd);
}

/* A leak checker reads all that is mapped at the exit, and would take minutes over gigabytes that hold nothing. */
static int leave(void) {
    unlink(image_path);
    pthread_mutex_lock(&device.lock);
    if (device.heap && executors_are_idle()) {
        munmap(device.heap, heap_mapping_bytes());
        WHEN_CHECKED(check_release_memory());
    }
    return EXIT_SUCCESS;
}

int doca4j_emu_device_main(const struct doca4j_emu_entry *entries) {
    device.entries = entries;
    prctl(PR_SET_NAME, "dpa-process");
    /* Lets the user's gdb attach where Yama would allow only a parent. */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    close_inherited_descriptors();
    source_init();
    image_init();
    faults_init();
    executors_init();
    for (struct emu_message message;;) {
        struct pollfd commands = {.fd = EMU_FD_COMMANDS, .events = POLLIN};
        bool has_command = poll(&commands, 1, EMU_TICK_MILLISECONDS) > 0;
        if (has_command && TEMP_FAILURE_RETRY(recv(EMU_FD_COMMANDS, &message, sizeof(message), 0)) <= 0)
            return leave();
        pthread_mutex_lock(&device.lock);
        if (has_command)
            carry_out(&message);
        if (has_command && message.sequence)
            device.shared->last_done_command = message.sequence;
        executors_check_watchdog();
        pthread_mutex_unlock(&device.lock);
        if (has_command && message.wants_reply)
            TEMP_FAILURE_RETRY(send(EMU_FD_COMMANDS, &message, offsetof(struct emu_message, data), MSG_NOSIGNAL));
    }
}
