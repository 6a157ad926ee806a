/* What programs for a device are reported to do, and the Java binding does not. It prints what it sees. */
#include <doca_buf.h>
#include <doca_buf_inventory.h>
#include <doca_ctx.h>
#include <doca_dev.h>
#include <doca_dpa.h>
#include <doca_mmap.h>
#include <doca_pe.h>
#include <doca_rdma.h>
#include <doca_sync_event.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call) ((call) == DOCA_SUCCESS ? (void)0 : errx(EXIT_FAILURE, "%s failed", #call))
#define NO_DATA ((union doca_data){0})

extern struct doca_dpa_app *hazards;
extern doca_dpa_func_t setting_thread, wake;

static struct doca_dev *device;
static struct doca_dpa *dpa;
static struct doca_pe *engine;
static int ended;

static void on_receive(struct doca_rdma_task_receive *task, union doca_data task_data, union doca_data context_data) {
    (void)task, (void)task_data, (void)context_data;
    ended++;
}

static void on_write(struct doca_rdma_task_write_imm *task, union doca_data task_data, union doca_data context_data) {
    (void)task, (void)task_data, (void)context_data;
    ended++;
}

static void use_engine_with_dpa(bool engine_first) {
    struct doca_dpa_completion *completion;
    struct doca_rdma *rdma;
    doca_dpa_dev_rdma_t handle;
    MUST(doca_dpa_completion_create(dpa, 8, &completion));
    MUST(doca_dpa_completion_start(completion));
    MUST(doca_rdma_create(device, &rdma));
    struct doca_ctx *ctx = doca_rdma_as_ctx(rdma);
    if (engine_first)
        MUST(doca_pe_connect_ctx(engine, ctx));
    MUST(doca_ctx_set_datapath_on_dpa(ctx, dpa));
    if (!engine_first)
        MUST(doca_pe_connect_ctx(engine, ctx));
    MUST(doca_rdma_dpa_completion_attach(rdma, completion));
    MUST(doca_ctx_start(ctx));
    MUST(doca_rdma_get_dpa_handle(rdma, &handle));
    printf("progress %d\n", doca_pe_progress(engine));
    MUST(doca_ctx_stop(ctx));
    MUST(doca_rdma_destroy(rdma));
}

static void reuse_task_and_buffer(void) {
    static char bytes[8] = "abc";
    struct doca_mmap *memory, *remote;
    struct doca_buf_inventory *inventory;
    struct doca_buf *source, *target;
    struct doca_rdma *rdma;
    struct doca_rdma_connection *connection;
    struct doca_rdma_task_receive *receive;
    struct doca_rdma_task_write_imm *write;
    const void *descriptor;
    size_t size;
    MUST(doca_mmap_create(&memory));
    MUST(doca_mmap_set_memrange(memory, bytes, sizeof(bytes)));
    MUST(doca_mmap_set_permissions(memory, DOCA_ACCESS_FLAG_LOCAL_READ_WRITE | DOCA_ACCESS_FLAG_RDMA_WRITE));
    MUST(doca_mmap_add_dev(memory, device));
    MUST(doca_mmap_start(memory));
    MUST(doca_mmap_export_rdma(memory, device, &descriptor, &size));
    MUST(doca_mmap_create_from_export(NULL, descriptor, size, device, &remote));
    MUST(doca_buf_inventory_create(2, &inventory));
    MUST(doca_buf_inventory_start(inventory));
    MUST(doca_buf_inventory_buf_get_by_data(inventory, memory, bytes, 3, &source));
    MUST(doca_buf_inventory_buf_get_by_addr(inventory, remote, bytes + 4, 3, &target));
    MUST(doca_rdma_create(device, &rdma));
    MUST(doca_rdma_set_permissions(rdma, DOCA_ACCESS_FLAG_LOCAL_READ_WRITE | DOCA_ACCESS_FLAG_RDMA_WRITE));
    MUST(doca_pe_connect_ctx(engine, doca_rdma_as_ctx(rdma)));
    MUST(doca_rdma_task_receive_set_conf(rdma, on_receive, on_receive, 1));
    MUST(doca_rdma_task_write_imm_set_conf(rdma, on_write, on_write, 1));
    MUST(doca_ctx_start(doca_rdma_as_ctx(rdma)));
    MUST(doca_rdma_export(rdma, &descriptor, &size, &connection));
    MUST(doca_rdma_connect(rdma, descriptor, size, connection));
    MUST(doca_rdma_task_receive_allocate_init(rdma, NULL, NO_DATA, &receive));
    MUST(doca_rdma_task_write_imm_allocate_init(rdma, connection, source, target, 0, NO_DATA, &write));
    for (int round = 1; round <= 2; round++) {
        MUST(doca_buf_reset_data_len(target));
        doca_rdma_task_write_imm_set_immediate_data(write, round);
        MUST(doca_task_submit(doca_rdma_task_receive_as_task(receive)));
        MUST(doca_task_submit(doca_rdma_task_write_imm_as_task(write)));
        while (ended < 2 * round)
            doca_pe_progress(engine);
        printf("%s %u\n", bytes + 4, doca_rdma_task_receive_get_result_immediate_data(receive));
    }
}

static void notify_without_attributes(void) {
    struct doca_sync_event *done;
    struct doca_dpa_thread *thread;
    struct doca_dpa_notification_completion *notification;
    uint64_t event, handle, result;
    MUST(doca_sync_event_create(&done));
    MUST(doca_sync_event_add_publisher_location_dpa(done, dpa));
    MUST(doca_sync_event_add_subscriber_location_cpu(done, device));
    MUST(doca_sync_event_start(done));
    MUST(doca_sync_event_get_dpa_handle(done, dpa, &event));
    MUST(doca_dpa_thread_create(dpa, &thread));
    MUST(doca_dpa_thread_set_func_arg(thread, setting_thread, event));
    MUST(doca_dpa_thread_start(thread));
    MUST(doca_dpa_notification_completion_create(dpa, thread, &notification));
    MUST(doca_dpa_notification_completion_start(notification));
    MUST(doca_dpa_notification_completion_get_dpa_handle(notification, &handle));
    MUST(doca_dpa_thread_run(thread));
    MUST(doca_dpa_rpc(dpa, wake, &result, handle));
    MUST(doca_sync_event_wait_gt(done, 0, UINT64_MAX));
    puts("notified");
}

int main(void) {
    struct doca_devinfo **devices;
    uint32_t count;
    MUST(doca_devinfo_create_list(&devices, &count));
    MUST(doca_dev_open(devices[0], &device));
    MUST(doca_pe_create(&engine));
    MUST(doca_dpa_create(device, &dpa));
    MUST(doca_dpa_set_app(dpa, hazards));
    MUST(doca_dpa_start(dpa));
    use_engine_with_dpa(true);
    use_engine_with_dpa(false);
    reuse_task_and_buffer();
    notify_without_attributes();
    return EXIT_SUCCESS;
}
