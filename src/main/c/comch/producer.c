#include <string.h>

#include "comch.h"
#include "core/process/region.h"

#define PRODUCER_CALL(producer) EMU_CALL(producer, EMU_PRODUCER)

/* A kernel's message that has not gone out yet. */
struct unsent {
    struct link link;
    uint64_t consumer_id;
    bool flushed;
    struct emu_work work;
};

static void forget(struct doca_comch_producer *producer, struct unsent *unsent) {
    list_remove(&unsent->link);
    free(unsent);
    producer->unsent--;
}

/* A message may follow a copy from the first segment to the remote range. */
static uint32_t send_now(struct doca_comch_producer *producer, struct doca_comch_consumer *consumer,
                         const struct emu_work *work) {
    if (consumer == NULL || work->message_length > consumer->imm_data_len)
        return consumer ? EMU_SYNDROME_REMOTE_INVALID : EMU_SYNDROME_NO_ANSWER;
    if (work->segment_count > 0) {
        const struct emu_process *process = producer->end.ctx.dpa->base->process;
        const struct emu_segment *from = work->segments;
        unsigned char *source = emu_region_bytes(process, from->key, from->address, from->length, 0);
        unsigned char *target = emu_region_bytes(process, work->remote_key, work->remote_address, from->length,
                                                 DOCA_ACCESS_FLAG_LOCAL_READ_WRITE);
        if (source == NULL || target == NULL)
            return EMU_SYNDROME_LOCAL_PROTECTION;
        memmove(target, source, from->length);
    }
    consumer_deliver(consumer, producer->end.id, work->message, work->message_length);
    return 0;
}

static void resume(struct doca_comch_producer *producer) {
    FOR_EACH (unsent, struct unsent, link, &producer->end.waiting) {
        struct doca_comch_consumer *consumer = find_consumer(producer->end.queue, unsent->consumer_id);
        if (!unsent->flushed || (consumer && !consumer_has_receive(consumer)))
            return;
        uint32_t syndrome = send_now(producer, consumer, &unsent->work);
        if (syndrome != 0 || unsent->work.signaled)
            emu_push_element(producer->end.ctx.dpa, producer->completion,
                             &(struct emu_element){.type = syndrome ? EMU_SEND_ERROR : EMU_SENT, .syndrome = syndrome});
        forget(producer, unsent);
    }
}

void producers_resume(struct doca_comch_msgq *queue) {
    FOR_EACH (end, struct end, link, &queue->producers.ends)
        resume((struct doca_comch_producer *)end);
}

static void report_status(const void *object, const struct doca_dpa *base, const struct emu_status *status) {
    const struct doca_comch_producer *producer = object;
    if (!emu_ctx_runs_on(&producer->end.ctx, base))
        return;
    uint64_t unflushed = 0;
    FOR_EACH (unsent, struct unsent, link, &producer->end.waiting)
        unflushed += !unsent->flushed;
    EMU_STALL_IF(status, unflushed > 0, "A message queue " EMU_UNFLUSHED ".");
    EMU_STALL_IF(status, producer->unsent > unflushed,
                 "A kernel's message waits because the host has no receive posted. Take the earlier messages.");
}

static const char *serve(void *object, struct emu_message *request) {
    struct doca_comch_producer *producer = object;
    const struct emu_work *work = (const struct emu_work *)request->data;
    const char *broken_rule = emu_ctx_check_request(&producer->end.ctx, request);
    if (broken_rule)
        return broken_rule;
    if (request->op == EMU_QUERY) {
        const struct doca_comch_consumer *consumer = find_consumer(producer->end.queue, request->arg[2]);
        request->arg[0] = consumer == NULL || !consumer_has_receive(consumer);
        return NULL;
    }
    if (request->op != EMU_POST_SEND || producer->unsent == producer->end.depth)
        return request->op != EMU_POST_SEND ? "the handle is a producer" : "the producer's queue overflowed";
    struct unsent *added = emu_alloc(sizeof(*added));
    *added = (struct unsent){.consumer_id = request->arg[2], .work = *work};
    list_append(&producer->end.waiting, &added->link);
    producer->unsent++;
    FOR_EACH (unsent, struct unsent, link, &producer->end.waiting)
        unsent->flushed |= request->arg[3] != 0;
    resume(producer);
    return NULL;
}

static doca_error_t submit(struct doca_task *task) {
    const struct end *end = (const struct end *)task->ctx;
    struct doca_comch_consumer *consumer = find_consumer(end->queue, task->peer);
    EMU_REQUIRE(consumer && task->length <= consumer->imm_data_len, INVALID_VALUE,
                "there is no such consumer, or the message is too long for it");
    if (!consumer_has_receive(consumer))
        return emu_answer(DOCA_ERROR_AGAIN);
    consumer_deliver(consumer, end->id, task->message, task->length);
    emu_task_finish(task, DOCA_SUCCESS);
    return DOCA_SUCCESS;
}

static doca_error_t start(struct doca_ctx *ctx) {
    const struct doca_comch_producer *producer = (struct doca_comch_producer *)ctx;
    return end_check_start(&producer->end, producer->completion);
}

static void stop(struct doca_ctx *ctx) {
    struct doca_comch_producer *producer = (struct doca_comch_producer *)ctx;
    FOR_EACH (unsent, struct unsent, link, &producer->end.waiting)
        forget(producer, unsent);
}

doca_error_t doca_comch_msgq_producer_create(struct doca_comch_msgq *msgq, struct doca_comch_producer **producer) {
    EMU_CALL(msgq, EMU_MSGQ);
    EMU_TRY(end_create(msgq, &msgq->producers, EMU_PRODUCER, sizeof(**producer), producer));
    struct doca_ctx *ctx = &(*producer)->end.ctx;
    ctx->object.serve = serve;
    ctx->object.report_status = report_status;
    ctx->start = start;
    ctx->stop = stop;
    ctx->submit = submit;
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_producer_destroy(struct doca_comch_producer *producer) {
    PRODUCER_CALL(producer);
    return end_destroy(&producer->end);
}

struct doca_ctx *doca_comch_producer_as_ctx(struct doca_comch_producer *producer) {
    return (struct doca_ctx *)producer;
}

doca_error_t doca_comch_producer_get_id(const struct doca_comch_producer *producer, uint32_t *id) {
    PRODUCER_CALL(producer);
    EMU_RETURN(id, producer->end.id);
}

doca_error_t doca_comch_producer_set_dev_max_num_send(struct doca_comch_producer *producer, uint32_t dev_num_send) {
    PRODUCER_CALL(producer);
    return end_set_depth(&producer->end, dev_num_send);
}

doca_error_t doca_comch_producer_dpa_completion_attach(struct doca_comch_producer *producer,
                                                       struct doca_dpa_completion *dpa_comp) {
    PRODUCER_CALL(producer);
    return attach_completion(&producer->end.ctx, &producer->completion, dpa_comp);
}

doca_error_t doca_comch_producer_get_dpa_handle(struct doca_comch_producer *producer,
                                                doca_dpa_dev_comch_producer_t *dpa_producer) {
    PRODUCER_CALL(producer);
    return emu_ctx_get_dpa_handle(&producer->end.ctx, dpa_producer);
}

doca_error_t doca_comch_producer_task_send_set_conf(struct doca_comch_producer *producer,
                                                    doca_comch_producer_task_send_completion_cb_t on_success,
                                                    doca_comch_producer_task_send_completion_cb_t on_error,
                                                    uint32_t count) {
    PRODUCER_CALL(producer);
    return end_configure_tasks(&producer->end, (void (*)(void))on_success, (void (*)(void))on_error, count);
}

doca_error_t doca_comch_producer_task_send_alloc_init(struct doca_comch_producer *producer, const struct doca_buf *buf,
                                                      uint8_t *imm_data, uint32_t imm_data_len, uint32_t consumer_id,
                                                      struct doca_comch_producer_task_send **task) {
    PRODUCER_CALL(producer);
    EMU_TRY(end_new_task(&producer->end, buf, task));
    doca_comch_producer_task_send_set_imm_data(*task, imm_data, imm_data_len);
    ((struct doca_task *)*task)->peer = consumer_id;
    return DOCA_SUCCESS;
}

void doca_comch_producer_task_send_set_imm_data(struct doca_comch_producer_task_send *task, uint8_t *imm_data,
                                                uint32_t imm_data_len) {
    ((struct doca_task *)task)->message = imm_data;
    ((struct doca_task *)task)->length = imm_data_len;
}

struct doca_task *doca_comch_producer_task_send_as_task(struct doca_comch_producer_task_send *task) {
    return (struct doca_task *)task;
}
