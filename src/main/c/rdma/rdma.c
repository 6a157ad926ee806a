/* RDMA contexts and their connections, and the requests of kernels. */
#include "rdma.h"

#include "dpa/dpa.h"

#define DEFAULT_QUEUE_SIZE 128

static const char *post_send(struct doca_rdma *rdma, const struct emu_message *request, struct emu_work work) {
    if (request->arg[2] >= rdma->connection_count || rdma->connections[request->arg[2]].endpoint.state == EMU_INIT)
        return "the connection id names no connected connection";
    struct emu_endpoint *endpoint = &rdma->connections[request->arg[2]].endpoint;
    if (work.opcode == EMU_OP_EVENT_SET || work.opcode == EMU_OP_EVENT_ADD) {
        const struct doca_sync_event_remote_net *event = emu_find_handle(work.remote_address);
        if (event == NULL || event->object.kind != EMU_REMOTE_EVENT)
            return "the handle is no live remote event";
        work.remote_address = event->descriptor.host == endpoint->peer_host ? event->descriptor.name : 0;
    }
    if (emu_endpoint_post(endpoint, &work) == NULL)
        return "the send queue overflowed";
    if (request->arg[3])
        emu_endpoint_flush(endpoint);
    return NULL;
}

/* As on a device, it writes no entry and offers whatever the next ones of the ring hold. False if the ring is full. */
static bool repost(struct emu_receives *receives, struct emu_message *request) {
    uint64_t count = request->arg[2];
    if (count > receives->size - (receives->posted - receives->used))
        return false;
    for (request->arg[0] = false; count > 0; count--)
        request->arg[0] |= receives->entries[receives->posted++ % receives->size].segment_count == 0;
    return true;
}

static void report_status(const void *object, const struct doca_dpa *base, const struct emu_status *status) {
    const struct doca_rdma *rdma = object;
    if (!emu_ctx_runs_on(&rdma->ctx, base))
        return;
    for (unsigned i = 0; i < rdma->connection_count; i++)
        emu_endpoint_status(&rdma->connections[i].endpoint, status);
    emu_receives_status(&rdma->receives, status);
}

static const char *serve(void *object, struct emu_message *request) {
    struct doca_rdma *rdma = object;
    struct emu_receives *receives = &rdma->receives;
    const struct emu_work *work = (const struct emu_work *)request->data;
    const char *broken_rule = emu_ctx_check_request(&rdma->ctx, request);
    if (broken_rule || work->segment_count > 1)
        return broken_rule ? broken_rule : "the handle is an RDMA context";
    if (request->op == EMU_POST_SEND)
        return post_send(rdma, request, *work);
    if (request->op != EMU_REPOST_RECEIVES && request->op != EMU_POST_RECEIVE)
        return "the handle is an RDMA context";
    if (request->op == EMU_POST_RECEIVE ? !emu_receives_post(receives, work) : !repost(receives, request))
        return "the receive queue overflowed; for each message, either post a receive or acknowledge one, not both";
    emu_receives_commit(receives);
    return NULL;
}

static doca_error_t start(struct doca_ctx *ctx) {
    struct doca_rdma *rdma = (struct doca_rdma *)ctx;
    EMU_REQUIRE(ctx->dpa == NULL || emu_same_domain(rdma->dev, ctx->dpa->dev), INITIALIZATION,
                "the DPA context is of another device; extend it to the RDMA device");
    EMU_REQUIRE(ctx->dpa == NULL || !tasks_are_configured(rdma), BAD_STATE, "a context on a DPA takes no tasks");
    EMU_REQUIRE(rdma->transport_type == DOCA_RDMA_TRANSPORT_TYPE_RC, NOT_SUPPORTED,
                "the emulator has only the RC transport");
    EMU_REQUIRE(rdma->gid_index < EMU_GID_COUNT, INITIALIZATION, "the device has no GID %u", rdma->gid_index);
    EMU_REQUIRE(rdma->completion == NULL || rdma->completion->started, INITIALIZATION, "the completion is not started");
    uint32_t receives = ctx->dpa ? rdma->recv_queue_size : rdma->pools[RECEIVE].size;
    rdma->receives = (struct emu_receives){.size = emu_power_of_two(receives)};
    rdma->receives.entries = emu_alloc(rdma->receives.size * sizeof(*rdma->receives.entries));
    /* The last run's were kept for the receives that ended before it stopped, whose callbacks can ask for them. */
    free(rdma->connections);
    rdma->connections = emu_alloc(rdma->max_num_connections * sizeof(*rdma->connections));
    return DOCA_SUCCESS;
}

static void stop(struct doca_ctx *ctx) {
    struct doca_rdma *rdma = (struct doca_rdma *)ctx;
    tasks_flush(rdma);
    while (rdma->connection_count > 0)
        emu_endpoint_close(&rdma->connections[--rdma->connection_count].endpoint);
    free(rdma->receives.entries);
}

doca_error_t doca_rdma_create(struct doca_dev *dev, struct doca_rdma **out) {
    EMU_CALL(dev, EMU_DEV);
    EMU_REQUIRE(emu_has_rdma(&dev->info->function), NOT_SUPPORTED, "on the Arm side RDMA needs an SF");
    EMU_NEW(out, EMU_RDMA);
    struct doca_rdma *rdma = *out;
    rdma->ctx.object.serve = serve;
    rdma->ctx.object.report_status = report_status;
    rdma->ctx.start = start;
    rdma->ctx.stop = stop;
    rdma->ctx.submit = tasks_submit;
    rdma->ctx.stops_when_a_task_fails = true;
    list_init(&rdma->posted_receives);
    rdma->mtu = DOCA_MTU_SIZE_1K_BYTES;
    rdma->send_queue_size = rdma->recv_queue_size = DEFAULT_QUEUE_SIZE;
    rdma->max_num_connections = 1;
    rdma->rnr_retry_count = EMU_RETRY_FOR_EVER;
    emu_need(rdma, rdma->dev = dev);
    return DOCA_SUCCESS;
}

doca_error_t doca_rdma_destroy(struct doca_rdma *rdma) {
    EMU_CALL(rdma, EMU_RDMA);
    EMU_IDLE(&rdma->ctx);
    EMU_TRY(emu_check_unused(rdma));
    free(rdma->connections);
    return emu_object_destroy(rdma);
}

struct doca_ctx *doca_rdma_as_ctx(struct doca_rdma *rdma) {
    return (struct doca_ctx *)rdma;
}

doca_error_t doca_rdma_dpa_completion_attach(struct doca_rdma *rdma, struct doca_dpa_completion *dpa_comp) {
    EMU_CALL(rdma, EMU_RDMA);
    return attach_completion(&rdma->ctx, &rdma->completion, dpa_comp);
}

doca_error_t doca_rdma_get_dpa_handle(struct doca_rdma *rdma, doca_dpa_dev_rdma_t *dpa_rdma) {
    EMU_CALL(rdma, EMU_RDMA);
    return emu_ctx_get_dpa_handle(&rdma->ctx, dpa_rdma);
}

doca_error_t doca_rdma_export(struct doca_rdma *rdma, const void **details, size_t *size,
                              struct doca_rdma_connection **rdma_connection) {
    EMU_CALL(rdma, EMU_RDMA);
    EMU_RUNNING(&rdma->ctx);
    EMU_REQUIRE(details && size && rdma_connection, INVALID_VALUE, "an output is NULL");
    EMU_REQUIRE(rdma->connection_count < rdma->max_num_connections, FULL, "all connections are in use");
    struct doca_rdma_connection *connection = *rdma_connection = &rdma->connections[rdma->connection_count];
    connection->endpoint = (struct emu_endpoint){
        .state = EMU_INIT,
        .dev = rdma->dev,
        .gid_index = rdma->gid_index,
        .remote_access = rdma->permissions,
        .no_receive_retries = rdma->rnr_retry_count,
        .depth = emu_power_of_two(rdma->send_queue_size),
        .receives = &rdma->receives,
        .dpa = rdma->ctx.dpa,
        .send_completion = rdma->completion,
        .receive_completion = rdma->completion,
        .user_data = rdma->connection_count++,
    };
    if (!rdma->ctx.dpa)
        tasks_attach(connection, rdma);
    emu_endpoint_open(&connection->endpoint);
    *details = &connection->details;
    *size = sizeof(connection->details);
    return emu_endpoint_describe(&connection->endpoint, EMU_RDMA, &connection->details);
}

doca_error_t doca_rdma_connect(struct doca_rdma *rdma, const void *details, size_t size,
                               struct doca_rdma_connection *rdma_connection) {
    EMU_CALL(rdma, EMU_RDMA);
    EMU_RUNNING(&rdma->ctx);
    EMU_TRY(check_connection(rdma, rdma_connection));
    return emu_endpoint_connect(&rdma_connection->endpoint, EMU_RDMA, details, size);
}

doca_error_t doca_rdma_connection_get_id(const struct doca_rdma_connection *rdma_connection, uint32_t *connection_id) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NOT_NULL(rdma_connection);
    EMU_RETURN(connection_id, rdma_connection->endpoint.user_data);
}

doca_error_t doca_rdma_set_recv_queue_size(struct doca_rdma *rdma, uint32_t size) {
    EMU_CALL(rdma, EMU_RDMA);
    EMU_IDLE(&rdma->ctx);
    EMU_REQUIRE(rdma->ctx.dpa || !rdma->ctx.pe, NOT_SUPPORTED,
                "on the CPU, the number of receive tasks sets the queue's size");
    EMU_REQUIRE(size >= 1 && size <= EMU_MAX_QUEUE_DEPTH, INVALID_VALUE, "recv_queue_size must be 1 to %d",
                EMU_MAX_QUEUE_DEPTH);
    rdma->recv_queue_size = size;
    return DOCA_SUCCESS;
}

doca_error_t doca_rdma_get_recv_queue_size(const struct doca_rdma *rdma, uint32_t *size) {
    EMU_CALL(rdma, EMU_RDMA);
    EMU_RETURN(size, rdma->recv_queue_size);
}

#define DEFINE_SETTING(prefix, type, name, least, most, getter_const)                                                  \
    doca_error_t prefix##_set_##name(struct doca_rdma *rdma, type value) {                                             \
        EMU_CALL(rdma, EMU_RDMA);                                                                                      \
        EMU_IDLE(&rdma->ctx);                                                                                          \
        EMU_REQUIRE((uint64_t)value - (least) <= (most) - (least), INVALID_VALUE, #name " must be %d to %d", least,    \
                    most);                                                                                             \
        rdma->name = value;                                                                                            \
        return DOCA_SUCCESS;                                                                                           \
    }                                                                                                                  \
    doca_error_t prefix##_get_##name(getter_const struct doca_rdma *rdma, type *value) {                               \
        EMU_CALL(rdma, EMU_RDMA);                                                                                      \
        EMU_RETURN(value, rdma->name);                                                                                 \
    }

DEFINE_SETTING(doca_rdma, uint32_t, send_queue_size, 1, EMU_MAX_QUEUE_DEPTH, const)
DEFINE_SETTING(doca_rdma, enum doca_rdma_transport_type, transport_type, 0, DOCA_RDMA_TRANSPORT_TYPE_DC, const)
DEFINE_SETTING(doca_rdma, enum doca_mtu_size, mtu, 0, DOCA_MTU_SIZE_4K_BYTES, const)
DEFINE_SETTING(doca_rdma, uint32_t, sl, 0, 15, const)
DEFINE_SETTING(doca_rdma, uint32_t, permissions, 0, 15, )
DEFINE_SETTING(doca_rdma, uint32_t, gid_index, 0, UINT8_MAX, const)
DEFINE_SETTING(doca_rdma, uint8_t, grh_enabled, 0, 1, const)
DEFINE_SETTING(doca_rdma, uint8_t, rnr_retry_count, 0, EMU_RETRY_FOR_EVER, const)
DEFINE_SETTING(doca_rdma, uint16_t, max_num_connections, 1, UINT16_MAX, )
DEFINE_SETTING(doca_rdma_task_receive, uint32_t, dst_buf_list_len, 1, EMU_MAX_SEGMENTS, const)
