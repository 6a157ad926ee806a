#include <string.h>

#include "comch.h"

#define CONSUMER_CALL(consumer) EMU_CALL(consumer, EMU_CONSUMER)

struct doca_comch_consumer *find_consumer(const struct doca_comch_msgq *queue, uint64_t id) {
    FOR_EACH (end, struct end, link, &queue->consumers.ends) {
        if (end->id == id && end->ctx.state == DOCA_CTX_STATE_RUNNING)
            return (struct doca_comch_consumer *)end;
    }
    return NULL;
}

bool consumer_has_receive(const struct doca_comch_consumer *consumer) {
    return consumer->posted > 0 || !list_is_empty(&consumer->end.waiting);
}

void consumer_deliver(struct doca_comch_consumer *consumer, uint32_t producer_id, const uint8_t *message,
                      uint32_t length) {
    struct emu_element element = {.type = EMU_RECEIVED, .user_data = producer_id, .received_bytes = length};
    if (length > 0)
        memcpy(element.message, message, length);
    if (consumer->end.ctx.dpa) {
        consumer->posted--;
        emu_push_element(consumer->end.ctx.dpa, consumer->completion, &element);
        return;
    }
    struct doca_task *task = CONTAINER(consumer->end.waiting.next, struct doca_task, link);
    list_remove(&task->link);
    task->message = memcpy(task->received, element.message, sizeof(task->received));
    task->length = length;
    task->peer = producer_id;
    emu_task_finish(task, DOCA_SUCCESS);
}

static void report_status(const void *object, const struct doca_dpa *base, const struct emu_status *status) {
    const struct doca_comch_consumer *consumer = object;
    EMU_STALL_IF(
        status, emu_ctx_runs_on(&consumer->end.ctx, base) && consumer->posted == 0,
        "A message queue to the DPA has no receive posted. Have a kernel call doca_dpa_dev_comch_consumer_ack.");
}

static const char *serve(void *object, struct emu_message *request) {
    struct doca_comch_consumer *consumer = object;
    const char *broken_rule = emu_ctx_check_request(&consumer->end.ctx, request);
    if (broken_rule || request->op != EMU_REPOST_RECEIVES)
        return broken_rule ? broken_rule : "the handle is a consumer";
    if (request->arg[2] > consumer->end.depth - consumer->posted)
        return "more receives are posted than the consumer's queue holds";
    consumer->posted += (uint32_t)request->arg[2];
    producers_resume(consumer->end.queue);
    return NULL;
}

static doca_error_t submit(struct doca_task *task) {
    struct end *end = (struct end *)task->ctx;
    list_append(&end->waiting, &task->link);
    producers_resume(end->queue);
    return DOCA_SUCCESS;
}

static doca_error_t start(struct doca_ctx *ctx) {
    struct doca_comch_consumer *consumer = (struct doca_comch_consumer *)ctx;
    EMU_REQUIRE(consumer->completion == NULL || consumer->imm_data_len <= consumer->completion->imm_data_len,
                INITIALIZATION, "the completion has less room for a message than the consumer");
    return end_check_start(&consumer->end, consumer->completion);
}

static void stop(struct doca_ctx *ctx) {
    struct doca_comch_consumer *consumer = (struct doca_comch_consumer *)ctx;
    consumer->posted = 0;
    FOR_EACH (task, struct doca_task, link, &consumer->end.waiting) {
        list_remove(&task->link);
        emu_task_finish(task, DOCA_ERROR_IO_FAILED);
    }
}

doca_error_t doca_comch_msgq_consumer_create(struct doca_comch_msgq *msgq, struct doca_comch_consumer **consumer) {
    EMU_CALL(msgq, EMU_MSGQ);
    EMU_TRY(end_create(msgq, &msgq->consumers, EMU_CONSUMER, sizeof(**consumer), consumer));
    struct doca_ctx *ctx = &(*consumer)->end.ctx;
    ctx->object.serve = serve;
    ctx->object.report_status = report_status;
    ctx->start = start;
    ctx->stop = stop;
    ctx->submit = submit;
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_consumer_destroy(struct doca_comch_consumer *consumer) {
    CONSUMER_CALL(consumer);
    return end_destroy(&consumer->end);
}

struct doca_ctx *doca_comch_consumer_as_ctx(struct doca_comch_consumer *consumer) {
    return (struct doca_ctx *)consumer;
}

doca_error_t doca_comch_consumer_get_id(const struct doca_comch_consumer *consumer, uint32_t *id) {
    CONSUMER_CALL(consumer);
    EMU_RETURN(id, consumer->end.id);
}

doca_error_t doca_comch_consumer_cap_get_max_imm_data_len(const struct doca_devinfo *devinfo,
                                                          uint32_t *max_imm_data_len) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_RETURN(max_imm_data_len, EMU_MAX_MESSAGE_BYTES);
}

doca_error_t doca_comch_consumer_cap_get_max_num_tasks(const struct doca_devinfo *devinfo, uint32_t *max_num_tasks) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_RETURN(max_num_tasks, MAX_TASKS);
}

doca_error_t doca_comch_consumer_set_imm_data_len(struct doca_comch_consumer *consumer, uint32_t imm_data_len) {
    CONSUMER_CALL(consumer);
    EMU_IDLE(&consumer->end.ctx);
    EMU_REQUIRE(imm_data_len <= EMU_MAX_MESSAGE_BYTES, INVALID_VALUE, "a message has at most %d bytes",
                EMU_MAX_MESSAGE_BYTES);
    consumer->imm_data_len = imm_data_len;
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_consumer_set_dev_max_num_recv(struct doca_comch_consumer *consumer, uint32_t dev_num_recv) {
    CONSUMER_CALL(consumer);
    return end_set_depth(&consumer->end, dev_num_recv);
}

doca_error_t doca_comch_consumer_set_completion(struct doca_comch_consumer *consumer,
                                                struct doca_comch_consumer_completion *consumer_comp,
                                                uint32_t user_data) {
    CONSUMER_CALL(consumer);
    EMU_LIVE(consumer_comp, EMU_CONSUMER_COMPLETION);
    EMU_IDLE(&consumer->end.ctx);
    EMU_STARTED(consumer_comp);
    EMU_REQUIRE(consumer->end.ctx.dpa == consumer_comp->thread->dpa && consumer->completion == NULL, BAD_STATE,
                "the datapath must be on the completion's context, and have no completion yet");
    emu_need(consumer, consumer->completion = consumer_comp);
    consumer->user_data = user_data;
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_consumer_get_dpa_handle(struct doca_comch_consumer *consumer,
                                                doca_dpa_dev_comch_consumer_t *dpa_consumer) {
    CONSUMER_CALL(consumer);
    return emu_ctx_get_dpa_handle(&consumer->end.ctx, dpa_consumer);
}

doca_error_t doca_comch_consumer_task_post_recv_set_conf(struct doca_comch_consumer *consumer,
                                                         doca_comch_consumer_task_post_recv_completion_cb_t on_success,
                                                         doca_comch_consumer_task_post_recv_completion_cb_t on_error,
                                                         uint32_t count) {
    CONSUMER_CALL(consumer);
    return end_configure_tasks(&consumer->end, (void (*)(void))on_success, (void (*)(void))on_error, count);
}

doca_error_t doca_comch_consumer_task_post_recv_alloc_init(struct doca_comch_consumer *consumer, struct doca_buf *buf,
                                                           struct doca_comch_consumer_task_post_recv **task) {
    CONSUMER_CALL(consumer);
    return end_new_task(&consumer->end, buf, task);
}

uint32_t doca_comch_consumer_task_post_recv_get_producer_id(const struct doca_comch_consumer_task_post_recv *task) {
    return ((const struct doca_task *)task)->peer;
}

const uint8_t *doca_comch_consumer_task_post_recv_get_imm_data(const struct doca_comch_consumer_task_post_recv *task) {
    return ((const struct doca_task *)task)->message;
}

uint32_t doca_comch_consumer_task_post_recv_get_imm_data_len(const struct doca_comch_consumer_task_post_recv *task) {
    return ((const struct doca_task *)task)->length;
}

struct doca_task *doca_comch_consumer_task_post_recv_as_task(struct doca_comch_consumer_task_post_recv *task) {
    return (struct doca_task *)task;
}
