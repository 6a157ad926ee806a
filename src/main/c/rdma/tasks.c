/* The datapath on the CPU: each task becomes a request of an endpoint, or an entry of the ring of receives. */
#include <endian.h>

#include "core/process/region.h"
#include "rdma.h"

#define MAX_TASKS (1 << 20)

struct request {
    enum task_kind kind;
    struct doca_rdma_connection *connection;
    /* Either may be NULL where no bytes move. */
    struct doca_buf *local, *remote;
    doca_be32_t immediate;
    uint64_t operand, expected;
};

struct rdma_task {
    struct doca_task task;
    /* A receive that succeeds fills in the connection and the immediate. */
    struct request request;
    enum doca_rdma_opcode received_opcode;
};

#define TASK(pointer) ((struct rdma_task *)(pointer))

static const uint32_t opcodes[TASK_KINDS] = {
    [SEND] = EMU_OP_SEND,           [SEND_IMMEDIATE] = EMU_OP_SEND_IMMEDIATE,   [READ] = EMU_OP_READ,
    [WRITE] = EMU_OP_WRITE,         [WRITE_IMMEDIATE] = EMU_OP_WRITE_IMMEDIATE, [COMPARE_SWAP] = EMU_OP_COMPARE_SWAP,
    [FETCH_ADD] = EMU_OP_FETCH_ADD,
};

bool tasks_are_configured(const struct doca_rdma *rdma) {
    for (enum task_kind kind = 0; kind < TASK_KINDS; kind++)
        if (rdma->pools[kind].size > 0)
            return true;
    return false;
}

static void finish(struct rdma_task *task, doca_error_t status) {
    emu_drop_need(task, task->request.local);
    emu_drop_need(task, task->request.remote);
    emu_task_finish(&task->task, status);
}

/* The buffer whose data a task appends to, or NULL. */
static struct doca_buf *destination(const struct request *request) {
    if (request->kind == RECEIVE || request->kind == READ)
        return request->local;
    return request->kind == WRITE || request->kind == WRITE_IMMEDIATE ? request->remote : NULL;
}

static void on_sent(struct emu_endpoint *endpoint, const struct emu_send *send, uint32_t syndrome) {
    (void)endpoint;
    struct rdma_task *task = TASK(send->task);
    if (syndrome == 0 && destination(&task->request))
        destination(&task->request)->data_length += task->task.length;
    finish(task, syndrome == 0 ? DOCA_SUCCESS : DOCA_ERROR_IO_FAILED);
}

static void on_received(struct emu_endpoint *endpoint, const struct emu_element *element) {
    struct doca_rdma_connection *connection = (struct doca_rdma_connection *)endpoint;
    struct rdma_task *task = TASK(CONTAINER(connection->rdma->posted_receives.next, struct doca_task, link));
    list_remove(&task->task.link);
    task->task.length = element->received_bytes;
    task->request.connection = connection;
    task->request.immediate = htobe32(element->immediate);
    task->received_opcode = element->type == EMU_RECEIVED_WRITE_IMMEDIATE ? DOCA_RDMA_OPCODE_RECV_WRITE_WITH_IMM
                            : element->type == EMU_RECEIVED_IMMEDIATE     ? DOCA_RDMA_OPCODE_RECV_SEND_WITH_IMM
                                                                          : DOCA_RDMA_OPCODE_RECV_SEND;
    if (element->syndrome == 0 && element->type != EMU_RECEIVED_WRITE_IMMEDIATE && task->request.local)
        task->request.local->data_length += element->received_bytes;
    finish(task, element->syndrome == 0 ? DOCA_SUCCESS : DOCA_ERROR_IO_FAILED);
}

void tasks_attach(struct doca_rdma_connection *connection, struct doca_rdma *rdma) {
    connection->rdma = rdma;
    connection->endpoint.on_sent = on_sent;
    connection->endpoint.on_received = on_received;
}

void tasks_flush(struct doca_rdma *rdma) {
    for (unsigned i = 0; !rdma->ctx.dpa && i < rdma->connection_count; i++) {
        FOR_EACH (send, struct emu_send, link, &rdma->connections[i].endpoint.sends)
            finish(TASK(send->task), DOCA_ERROR_IO_FAILED);
    }
    FOR_EACH (task, struct doca_task, link, &rdma->posted_receives) {
        list_remove(&task->link);
        finish(TASK(task), DOCA_ERROR_IO_FAILED);
    }
}

/* The data of a buffer or, for one that is appended to, the room behind its data. */
static struct emu_segment part_of(const struct doca_buf *buf, bool appends) {
    if (buf == NULL)
        return (struct emu_segment){0};
    const unsigned char *start = appends ? buf->data + buf->data_length : buf->data;
    size_t length = appends ? (size_t)(buf->head + buf->length - start) : buf->data_length;
    return (struct emu_segment){(uintptr_t)start, length > UINT32_MAX ? UINT32_MAX : (uint32_t)length,
                                emu_region_key(buf->mmap)};
}

static doca_error_t check_buffer(const struct doca_buf *buf, bool is_local) {
    if (buf == NULL)
        return DOCA_SUCCESS;
    EMU_LIVE(buf, EMU_BUF);
    EMU_FORBID((buf->mmap->bytes != NULL) != is_local, INVALID_VALUE, "the %s",
               is_local ? "local buffer is of an imported mmap" : "remote buffer is of no imported mmap");
    return DOCA_SUCCESS;
}

static bool holds_word(const struct doca_buf *buf) {
    return buf && (size_t)(buf->head + buf->length - buf->data) >= sizeof(uint64_t);
}

static doca_error_t describe(const struct request *request, struct emu_work *work) {
    EMU_TRY(check_buffer(request->local, true));
    EMU_TRY(check_buffer(request->remote, false));
    struct emu_segment local = part_of(request->local, request->local == destination(request));
    struct emu_segment remote = part_of(request->remote, request->remote == destination(request));
    if (emu_is_atomic(opcodes[request->kind])) {
        EMU_FORBID(!holds_word(request->local) || !holds_word(request->remote), INVALID_VALUE,
                   "an atomic task needs two buffers of 8 bytes");
        local.length = sizeof(uint64_t);
    } else if (request->kind == READ && remote.length < local.length) {
        local.length = remote.length;
    } else if (request->kind == WRITE || request->kind == WRITE_IMMEDIATE) {
        EMU_FORBID(local.length > remote.length, INVALID_VALUE,
                   "the data does not fit behind that of the remote buffer");
    }
    *work = (struct emu_work){
        .opcode = opcodes[request->kind],
        .immediate = be32toh(request->immediate),
        .remote_key = remote.key,
        .remote_address = remote.address,
        .operand = request->operand,
        .segment_count = 1,
        .segments = {local},
    };
    return DOCA_SUCCESS;
}

static doca_error_t post_send(struct doca_rdma *rdma, struct rdma_task *task, const struct emu_work *work) {
    EMU_TRY(check_connection(rdma, task->request.connection));
    struct emu_endpoint *endpoint = &task->request.connection->endpoint;
    EMU_REQUIRE(endpoint->state != EMU_INIT, BAD_STATE, "the connection is not connected");
    struct emu_send *send = emu_endpoint_post(endpoint, work);
    EMU_REQUIRE(send != NULL, FULL, "the send queue is full");
    send->task = &task->task;
    send->expected = task->request.expected;
    task->task.length = work->segments[0].length;
    emu_endpoint_flush(endpoint);
    return DOCA_SUCCESS;
}

doca_error_t tasks_submit(struct doca_task *submitted) {
    struct doca_rdma *rdma = (struct doca_rdma *)submitted->ctx;
    struct rdma_task *task = TASK(submitted);
    struct emu_work work;
    EMU_TRY(describe(&task->request, &work));
    if (task->request.kind == RECEIVE) {
        /* The ring has room for the whole pool. */
        emu_receives_post(&rdma->receives, &work);
        emu_receives_commit(&rdma->receives);
        list_append(&rdma->posted_receives, &submitted->link);
    } else {
        EMU_TRY(post_send(rdma, task, &work));
    }
    emu_need(task, task->request.local);
    emu_need(task, task->request.remote);
    return DOCA_SUCCESS;
}

static doca_error_t allocate(struct doca_rdma *rdma, struct request request, union doca_data user_data, void *out) {
    EMU_TRY(emu_pool_take(&rdma->ctx, &rdma->pools[request.kind], sizeof(struct rdma_task), out));
    struct rdma_task *task = *(struct rdma_task **)out;
    task->request = request;
    task->task.user_data = user_data;
    return DOCA_SUCCESS;
}

/* The whole body of an allocate_init. The arguments are the fields of its request. */
#define ALLOCATE(...)                                                                                                  \
    EMU_CALL(rdma, EMU_RDMA);                                                                                          \
    return allocate(rdma, (struct request){__VA_ARGS__}, user_data, task)

/* A source is never written. */
#define SOURCE(buf) ((struct doca_buf *)(buf))

doca_error_t doca_rdma_task_receive_allocate_init(struct doca_rdma *rdma, struct doca_buf *dst_buf,
                                                  union doca_data user_data, struct doca_rdma_task_receive **task) {
    ALLOCATE(.kind = RECEIVE, .local = dst_buf);
}

doca_error_t doca_rdma_task_send_allocate_init(struct doca_rdma *rdma, struct doca_rdma_connection *connection,
                                               const struct doca_buf *src_buf, union doca_data user_data,
                                               struct doca_rdma_task_send **task) {
    ALLOCATE(SEND, connection, .local = SOURCE(src_buf));
}

doca_error_t doca_rdma_task_send_imm_allocate_init(struct doca_rdma *rdma, struct doca_rdma_connection *connection,
                                                   const struct doca_buf *src_buf, doca_be32_t immediate,
                                                   union doca_data user_data, struct doca_rdma_task_send_imm **task) {
    ALLOCATE(SEND_IMMEDIATE, connection, .local = SOURCE(src_buf), .immediate = immediate);
}

doca_error_t doca_rdma_task_read_allocate_init(struct doca_rdma *rdma, struct doca_rdma_connection *connection,
                                               const struct doca_buf *src_buf, struct doca_buf *dst_buf,
                                               union doca_data user_data, struct doca_rdma_task_read **task) {
    ALLOCATE(READ, connection, .local = dst_buf, .remote = SOURCE(src_buf));
}

doca_error_t doca_rdma_task_write_allocate_init(struct doca_rdma *rdma, struct doca_rdma_connection *connection,
                                                const struct doca_buf *src_buf, struct doca_buf *dst_buf,
                                                union doca_data user_data, struct doca_rdma_task_write **task) {
    ALLOCATE(WRITE, connection, .local = SOURCE(src_buf), .remote = dst_buf);
}

doca_error_t doca_rdma_task_write_imm_allocate_init(struct doca_rdma *rdma, struct doca_rdma_connection *connection,
                                                    const struct doca_buf *src_buf, struct doca_buf *dst_buf,
                                                    doca_be32_t immediate, union doca_data user_data,
                                                    struct doca_rdma_task_write_imm **task) {
    ALLOCATE(WRITE_IMMEDIATE, connection, .local = SOURCE(src_buf), .remote = dst_buf, .immediate = immediate);
}

doca_error_t doca_rdma_task_atomic_cmp_swp_allocate_init(struct doca_rdma *rdma,
                                                         struct doca_rdma_connection *connection,
                                                         struct doca_buf *dst_buf, struct doca_buf *result_buf,
                                                         uint64_t cmp_data, uint64_t swap_data,
                                                         union doca_data user_data,
                                                         struct doca_rdma_task_atomic_cmp_swp **task) {
    ALLOCATE(COMPARE_SWAP, connection, .local = result_buf, .remote = dst_buf, .operand = swap_data,
             .expected = cmp_data);
}

doca_error_t doca_rdma_task_atomic_fetch_add_allocate_init(struct doca_rdma *rdma,
                                                           struct doca_rdma_connection *connection,
                                                           struct doca_buf *dst_buf, struct doca_buf *result_buf,
                                                           uint64_t add_data, union doca_data user_data,
                                                           struct doca_rdma_task_atomic_fetch_add **task) {
    ALLOCATE(FETCH_ADD, connection, .local = result_buf, .remote = dst_buf, .operand = add_data);
}

#define DEFINE_KIND(type, kind, most)                                                                                  \
    doca_error_t type##_set_conf(struct doca_rdma *rdma, type##_completion_cb_t on_success,                            \
                                 type##_completion_cb_t on_error, uint32_t count) {                                    \
        EMU_CALL(rdma, EMU_RDMA);                                                                                      \
        return emu_pool_configure(&rdma->ctx, &rdma->pools[kind], (void (*)(void))on_success,                          \
                                  (void (*)(void))on_error, count, most);                                              \
    }                                                                                                                  \
    struct doca_task *type##_as_task(struct type *task) {                                                              \
        return (struct doca_task *)task;                                                                               \
    }

DEFINE_KIND(doca_rdma_task_receive, RECEIVE, EMU_MAX_QUEUE_DEPTH)
DEFINE_KIND(doca_rdma_task_send, SEND, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_send_imm, SEND_IMMEDIATE, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_read, READ, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_write, WRITE, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_write_imm, WRITE_IMMEDIATE, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_atomic_cmp_swp, COMPARE_SWAP, MAX_TASKS)
DEFINE_KIND(doca_rdma_task_atomic_fetch_add, FETCH_ADD, MAX_TASKS)

#define DEFINE_GETTER(type, result, name, field)                                                                       \
    result type##_get_##name(const struct type *task) {                                                                \
        return TASK(task)->field;                                                                                      \
    }

DEFINE_GETTER(doca_rdma_task_receive, struct doca_buf *, dst_buf, request.local)
DEFINE_GETTER(doca_rdma_task_receive, enum doca_rdma_opcode, result_opcode, received_opcode)
DEFINE_GETTER(doca_rdma_task_receive, uint32_t, result_len, task.length)
DEFINE_GETTER(doca_rdma_task_receive, doca_be32_t, result_immediate_data, request.immediate)
DEFINE_GETTER(doca_rdma_task_receive, const struct doca_rdma_connection *, result_rdma_connection, request.connection)
DEFINE_GETTER(doca_rdma_task_send, const struct doca_buf *, src_buf, request.local)
DEFINE_GETTER(doca_rdma_task_read, uint32_t, result_len, task.length)

void doca_rdma_task_send_imm_set_immediate_data(struct doca_rdma_task_send_imm *task, doca_be32_t immediate_data) {
    TASK(task)->request.immediate = immediate_data;
}

void doca_rdma_task_write_imm_set_immediate_data(struct doca_rdma_task_write_imm *task, doca_be32_t immediate_data) {
    TASK(task)->request.immediate = immediate_data;
}
