/*
 * RDMA writes from C, and the peer that both they and Java's go to.
 * Usage: rdma_client NAME MILLISECONDS, or rdma_client serve, which swaps descriptors on its standard streams and ends
 * with its input.
 */
#include <doca_buf.h>
#include <doca_buf_inventory.h>
#include <doca_ctx.h>
#include <doca_dev.h>
#include <doca_mmap.h>
#include <doca_pe.h>
#include <doca_rdma.h>
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "timing.h"

#define ACCESS (DOCA_ACCESS_FLAG_LOCAL_READ_WRITE | DOCA_ACCESS_FLAG_RDMA_WRITE)
#define WRITE_BYTES 64
#define IN_FLIGHT 64
#define BUFFERS (IN_FLIGHT + 1)

static struct doca_dev *device;
static struct doca_pe *engine;
static struct doca_rdma *rdma;
static struct doca_rdma_connection *connection;
static struct doca_mmap *memory;
static _Alignas(64) unsigned char bytes[BUFFERS][WRITE_BYTES];
static unsigned char blob[UINT8_MAX];
static uint64_t submitted, written;

/* Each buffer has a task of its own, made beforehand, which is the least work that DOCA allows. */
static struct {
    struct doca_task *task;
    struct doca_buf *target;
} writes[BUFFERS];

static void on_success(struct doca_rdma_task_write *done, union doca_data task_data, union doca_data context_data) {
    (void)done, (void)task_data, (void)context_data;
    written++;
}

static void on_error(struct doca_rdma_task_write *done, union doca_data task_data, union doca_data context_data) {
    (void)done, (void)task_data, (void)context_data;
    errx(EXIT_FAILURE, "a write failed");
}

static void submit(unsigned buffer) {
    MUST(doca_buf_set_data_len(writes[buffer].target, 0));
    MUST(doca_task_submit(writes[buffer].task));
    submitted++;
}

static void wait_until_at_most(uint64_t in_flight) {
    /* The emulator's adapter and the peer are threads, which may need this core. */
    while (submitted - written > in_flight)
        if (!doca_pe_progress(engine))
            sched_yield();
}

static void write_and_wait(void) {
    submit(0);
    wait_until_at_most(0);
}

/* The writes of one connection end in order, so the next buffer's task is free. */
static void write_pipelined(void) {
    wait_until_at_most(IN_FLIGHT - 1);
    submit(submitted % BUFFERS);
}

/* The emulator's descriptors are short, so one byte gives the length. */
static void put(int fd, const void *descriptor, size_t size) {
    if (write(fd, &(unsigned char){(unsigned char)size}, 1) != 1 || write(fd, descriptor, size) != (ssize_t)size)
        err(EXIT_FAILURE, "cannot send a descriptor");
}

static size_t take(int fd) {
    unsigned char size;
    if (read(fd, &size, 1) != 1 || read(fd, blob, size) != size)
        errx(EXIT_FAILURE, "got no descriptor");
    return size;
}

/* The end of the process releases everything. */
static void connect_through(int in, int out) {
    struct doca_devinfo **devices;
    uint32_t count;
    const void *descriptor;
    size_t size;
    MUST(doca_devinfo_create_list(&devices, &count));
    MUST(doca_dev_open(devices[0], &device));
    MUST(doca_mmap_create(&memory));
    MUST(doca_mmap_set_permissions(memory, ACCESS));
    MUST(doca_mmap_set_memrange(memory, bytes, sizeof(bytes)));
    MUST(doca_mmap_add_dev(memory, device));
    MUST(doca_mmap_start(memory));
    MUST(doca_pe_create(&engine));
    MUST(doca_rdma_create(device, &rdma));
    MUST(doca_rdma_set_permissions(rdma, ACCESS));
    MUST(doca_pe_connect_ctx(engine, doca_rdma_as_ctx(rdma)));
    MUST(doca_rdma_task_write_set_conf(rdma, on_success, on_error, BUFFERS));
    MUST(doca_ctx_start(doca_rdma_as_ctx(rdma)));
    MUST(doca_rdma_export(rdma, &descriptor, &size, &connection));
    put(out, descriptor, size);
    MUST(doca_rdma_connect(rdma, blob, take(in), connection));
}

static int serve(int in, int out) {
    const void *descriptor;
    size_t size;
    connect_through(in, out);
    MUST(doca_mmap_export_rdma(memory, device, &descriptor, &size));
    put(out, descriptor, size);
    return read(in, blob, 1) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void prepare_writes(int peer) {
    struct doca_mmap *remote;
    struct doca_buf_inventory *inventory;
    void *address;
    size_t size;
    connect_through(peer, peer);
    MUST(doca_mmap_create_from_export(NULL, blob, take(peer), device, &remote));
    MUST(doca_mmap_get_memrange(remote, &address, &size));
    MUST(doca_buf_inventory_create(2 * BUFFERS, &inventory));
    MUST(doca_buf_inventory_start(inventory));
    for (unsigned i = 0; i < BUFFERS; i++) {
        struct doca_buf *source;
        struct doca_rdma_task_write *task;
        MUST(doca_buf_inventory_buf_get_by_data(inventory, memory, bytes[i], WRITE_BYTES, &source));
        MUST(doca_buf_inventory_buf_get_by_addr(inventory, remote, (char *)address + i * WRITE_BYTES, WRITE_BYTES,
                                                &writes[i].target));
        MUST(doca_rdma_task_write_allocate_init(rdma, connection, source, writes[i].target, (union doca_data){0},
                                                &task));
        writes[i].task = doca_rdma_task_write_as_task(task);
    }
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "serve") == 0)
        return serve(STDIN_FILENO, STDOUT_FILENO);
    if (count != 3)
        errx(2, "usage: rdma_client NAME MILLISECONDS, or rdma_client serve");
    int ends[2];
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (child < 0)
        err(EXIT_FAILURE, "cannot start the peer");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        return serve(ends[1], ends[1]);
    prepare_writes(ends[0]);
    if (strcmp(arguments[1], "emulator.pipelinedC") == 0)
        MEASURE(arguments[1], write_pipelined, 1000, atof(arguments[2]));
    else
        MEASURE(arguments[1], write_and_wait, 100, atof(arguments[2]));
    return EXIT_SUCCESS;
}
