/*
 * The requester's side of endpoints. One thread stands for the adapter, and works through all flushed requests. When a
 * peer keeps that thread waiting, a new one takes over, so that a stopped peer delays no other.
 */
#include "endpoint.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "core/call/log.h"
#include "core/process/region.h"

#define YIELDS_WHEN_IDLE 16
#define RETRY_NANOSECONDS EMU_MILLISECOND
#define SILENCE_NANOSECONDS (2000 * EMU_MILLISECOND)
#define NO_RECEIVE_NANOSECONDS (100 * EMU_MILLISECOND)
#define LONGEST_COUNTED_GAP (100 * EMU_MILLISECOND)
#define SMALL_BYTES 4096

static struct link endpoints = LIST_INIT(endpoints);
static struct emu_signal doorbell;
static _Thread_local bool is_relieved;

static void *run_adapter(void *unused);

static void relieve_adapter(void) {
    if (!is_relieved)
        emu_start_thread(run_adapter, NULL);
    is_relieved = true;
}

static void ring(void) {
    emu_signal_post(&doorbell, doorbell.sequence + 1);
}

static uint64_t length_of(const struct emu_work *work) {
    uint64_t length = 0;
    for (uint32_t i = 0; i < work->segment_count; i++)
        length += work->segments[i].length;
    return length;
}

uint32_t emu_copy_segments(const struct doca_dev *dev, const struct emu_work *work, unsigned char *data,
                           uint64_t length, bool into_segments) {
    unsigned char *places[EMU_MAX_SEGMENTS];
    for (uint32_t i = 0; i < work->segment_count; i++) {
        const struct emu_segment *segment = &work->segments[i];
        places[i] = emu_domain_bytes(dev, segment->key, segment->address, segment->length,
                                     into_segments ? DOCA_ACCESS_FLAG_LOCAL_READ_WRITE : 0);
        if (places[i] == NULL && segment->length > 0)
            return EMU_SYNDROME_LOCAL_PROTECTION;
    }
    if (length > length_of(work))
        return EMU_SYNDROME_LOCAL_LENGTH;
    for (uint32_t i = 0; i < work->segment_count; i++) {
        size_t piece = length < work->segments[i].length ? length : work->segments[i].length;
        if (piece > 0)
            memcpy(into_segments ? places[i] : data, into_segments ? data : places[i], piece);
        data += piece;
        length -= piece;
    }
    return 0;
}

static uint32_t wire_length(const struct emu_work *work) {
    return emu_is_atomic(work->opcode) ? sizeof(uint64_t) : (uint32_t)length_of(work);
}

static uint32_t take_data(const struct emu_endpoint *endpoint, struct emu_send *send) {
    if (send->data)
        return 0;
    if (length_of(&send->work) > EMU_MAX_TRANSFER_BYTES)
        return EMU_SYNDROME_LOCAL_LENGTH;
    unsigned char *data = emu_alloc(wire_length(&send->work) + 1);
    bool returns = emu_returns_data(send->work.opcode);
    /* For data that comes back, this only checks the target, before the peer does anything. */
    uint32_t syndrome =
        emu_copy_segments(endpoint->dev, &send->work, data, returns ? 0 : wire_length(&send->work), returns);
    if (syndrome == 0)
        send->data = data;
    else
        free(data);
    return syndrome;
}

static void discard(struct emu_endpoint *endpoint, struct emu_send *send) {
    list_remove(&send->link);
    free(send->data);
    free(send);
    endpoint->completed++;
}

static void complete(struct emu_endpoint *endpoint, struct emu_send *send, uint32_t syndrome) {
    if (syndrome != 0 && endpoint->state != EMU_FAILED)
        emu_log(true, DOCA_LOG_LEVEL_WARNING, "emulator", 0, "rdma", emu_syndrome_text(syndrome));
    if (endpoint->on_sent)
        endpoint->on_sent(endpoint, send, syndrome);
    else if (syndrome != 0 || send->work.signaled)
        emu_push_element(endpoint->dpa, endpoint->send_completion,
                         &(struct emu_element){
                             .type = syndrome ? EMU_SEND_ERROR : EMU_SENT,
                             .user_data = endpoint->user_data,
                             .opcode = send->work.opcode,
                             .queue_number = endpoint->number,
                             .wqe_counter = (uint16_t)(send->sequence - 1),
                             .syndrome = syndrome,
                         });
    discard(endpoint, send);
    if (syndrome != 0)
        emu_endpoint_fail(endpoint);
}

void emu_report_receive(struct emu_endpoint *endpoint, struct emu_element element) {
    element.wqe_counter = (uint16_t)endpoint->receives->used;
    element.receive_index = (uint32_t)(endpoint->receives->used++ % endpoint->receives->size);
    element.user_data = endpoint->user_data;
    element.queue_number = endpoint->number;
    if (endpoint->on_received)
        endpoint->on_received(endpoint, &element);
    else
        emu_push_element(endpoint->dpa, endpoint->receive_completion, &element);
}

void emu_endpoint_fail(struct emu_endpoint *endpoint) {
    endpoint->state = EMU_FAILED;
    endpoint->retry_at = 0;
    ring();
}

static struct emu_send *first_send(const struct emu_endpoint *endpoint) {
    return list_is_empty(&endpoint->sends) ? NULL : CONTAINER(endpoint->sends.next, struct emu_send, link);
}

/* Returns the syndrome once patience has run out, and 0 until then. */
static uint32_t postpone(struct emu_endpoint *endpoint, struct emu_send *send, enum emu_retry reason) {
    uint64_t now = emu_clock(CLOCK_MONOTONIC);
    /* A longer gap is a pause of this process, which is not the peer's fault. */
    uint64_t gap = send->refused_at ? now - send->refused_at : 0;
    send->refused_for += gap < LONGEST_COUNTED_GAP ? gap : LONGEST_COUNTED_GAP;
    send->refused_at = now;
    send->last_refusal = reason;
    endpoint->retry_at = now + RETRY_NANOSECONDS;
    if (reason == EMU_NOT_LISTENING)
        return !endpoint->waits_for_ever && send->refused_for > SILENCE_NANOSECONDS ? EMU_SYNDROME_NO_ANSWER : 0;
    uint32_t retries = endpoint->no_receive_retries;
    return retries != EMU_RETRY_FOR_EVER && send->refused_for >= retries * NO_RECEIVE_NANOSECONDS
               ? EMU_SYNDROME_NO_RECEIVE
               : 0;
}

static void transmit(struct emu_endpoint *endpoint) {
    struct emu_send *send = first_send(endpoint);
    uint32_t outcome = endpoint->state == EMU_FAILED ? EMU_SYNDROME_FLUSHED : take_data(endpoint, send);
    if (outcome != 0) {
        complete(endpoint, send, outcome);
        return;
    }
    const struct emu_work *work = &send->work;
    struct emu_packet packet = {
        .opcode = work->opcode,
        .key = work->remote_key,
        .immediate = work->immediate,
        .length = wire_length(work),
        .source = endpoint->number,
        .target = endpoint->peer_number,
        .gid_index = endpoint->gid_index,
        .address = work->remote_address,
        .operand = work->operand,
        .signal = send->signal,
        .signal_amount = send->signal_amount,
    };
    if (work->opcode == EMU_OP_COMPARE_SWAP)
        packet.expected = send->expected;
    emu_fabric_join(&packet.source_host);
    /* The endpoint may be closed or reset while the lock is released, so the data is ours until it is found again. */
    uint64_t sequence = send->sequence;
    unsigned char *data = send->data;
    send->data = NULL;
    send->is_on_wire = true;
    outcome = endpoint->peer_gid_index == endpoint->gid_index
                  ? emu_fabric_exchange(endpoint->peer_host, &packet, data, relieve_adapter)
                  : EMU_NOT_LISTENING;
    endpoint = emu_endpoint_find(packet.source);
    if (endpoint == NULL || (send = first_send(endpoint)) == NULL || send->sequence != sequence) {
        free(data);
        return;
    }
    send->data = data;
    send->is_on_wire = false;
    if (outcome >= EMU_NOT_LISTENING && (outcome = postpone(endpoint, send, outcome)) == 0)
        return;
    if (outcome == 0 && emu_returns_data(packet.opcode) && send->work.segment_count > 0)
        outcome = emu_copy_segments(endpoint->dev, &send->work, data, packet.length, true);
    complete(endpoint, send, outcome);
}

/* The endpoint to serve now, which goes to the back of the list; *has_retries says whether any must wait. */
static struct emu_endpoint *next_due(bool *has_retries) {
    uint64_t now = emu_clock(CLOCK_MONOTONIC);
    FOR_EACH (endpoint, struct emu_endpoint, link, &endpoints) {
        const struct emu_send *send = first_send(endpoint);
        if (send == NULL || !send->flushed || send->is_on_wire)
            continue;
        if (endpoint->retry_at <= now) {
            list_remove(&endpoint->link);
            list_append(&endpoints, &endpoint->link);
            return endpoint;
        }
        *has_retries = true;
    }
    return NULL;
}

/* It yields before it spins, since the thread that will ring next may be waiting for this core. */
static void await_doorbell(uint32_t rings, bool has_retries) {
    for (int i = 0; i < YIELDS_WHEN_IDLE && doorbell.sequence == rings; i++)
        sched_yield();
    emu_signal_await(&doorbell, rings, has_retries ? &(struct timespec){.tv_nsec = RETRY_NANOSECONDS} : NULL);
}

static void *run_adapter(void *unused) {
    while (!is_relieved) {
        bool has_retries = false;
        emu_lock();
        uint32_t rings = doorbell.sequence;
        struct emu_endpoint *endpoint = next_due(&has_retries);
        if (endpoint)
            transmit(endpoint);
        /* The thread that has taken over has skipped this endpoint's further requests. */
        if (is_relieved)
            ring();
        emu_unlock();
        if (endpoint == NULL)
            await_doorbell(rings, has_retries);
    }
    return unused;
}

struct emu_endpoint *emu_endpoint_find(uint32_t number) {
    FOR_EACH (endpoint, struct emu_endpoint, link, &endpoints) {
        if (endpoint->number == number)
            return endpoint;
    }
    return NULL;
}

bool emu_is_peer(uint32_t host) {
    FOR_EACH (endpoint, struct emu_endpoint, link, &endpoints) {
        if (endpoint->peer_host == host)
            return true;
    }
    return false;
}

void emu_endpoint_open(struct emu_endpoint *endpoint) {
    static uint32_t last_number;
    if (last_number == 0)
        emu_start_thread(run_adapter, NULL);
    /* Queue pair numbers have 24 bits. */
    endpoint->number = last_number = last_number % 0xffffff + 1;
    list_init(&endpoint->sends);
    list_append(&endpoints, &endpoint->link);
}

void emu_endpoint_drop_sends(struct emu_endpoint *endpoint) {
    FOR_EACH (send, struct emu_send, link, &endpoint->sends)
        discard(endpoint, send);
}

void emu_endpoint_close(struct emu_endpoint *endpoint) {
    emu_endpoint_drop_sends(endpoint);
    list_remove(&endpoint->link);
    emu_fabric_hang_up_unused();
}

struct emu_send *emu_endpoint_post(struct emu_endpoint *endpoint, const struct emu_work *work) {
    if (endpoint->posted - endpoint->completed >= endpoint->depth)
        return NULL;
    struct emu_send *send = emu_alloc(sizeof(*send));
    send->work = *work;
    send->sequence = ++endpoint->posted;
    list_append(&endpoint->sends, &send->link);
    return send;
}

void emu_endpoint_flush(struct emu_endpoint *endpoint) {
    struct link *first_new = &endpoint->sends;
    while (first_new->previous != &endpoint->sends && !CONTAINER(first_new->previous, struct emu_send, link)->flushed)
        first_new = first_new->previous;
    /*
     * An adapter reads the data within microseconds, and NVIDIA's samples count on that; this thread may not run for
     * far longer. So the data is taken now, unless an earlier request may still change it. Behind a backlog only small
     * data is taken, to bound the memory that the copies hold.
     */
    bool is_idle = first_new == endpoint->sends.next;
    bool awaits_data = !is_idle && CONTAINER(first_new->previous, struct emu_send, link)->awaits_data;
    for (struct link *link = first_new; link != &endpoint->sends; link = link->next) {
        struct emu_send *send = CONTAINER(link, struct emu_send, link);
        send->flushed = true;
        send->awaits_data = awaits_data = awaits_data || emu_returns_data(send->work.opcode);
        if (!awaits_data && (is_idle || length_of(&send->work) <= SMALL_BYTES))
            take_data(endpoint, send);
    }
    ring();
}

void emu_endpoint_status(const struct emu_endpoint *endpoint, const struct emu_status *status) {
    uint64_t unflushed = 0;
    FOR_EACH (send, struct emu_send, link, &endpoint->sends)
        unflushed += !send->flushed;
    emu_count(status, "posted", endpoint->posted);
    emu_count(status, "unflushed", unflushed);
    emu_count(status, "completed", endpoint->completed);
    const struct emu_send *oldest = first_send(endpoint);
    EMU_STALL_IF(status, unflushed > 0, "A connection " EMU_UNFLUSHED ", or commit the queue pair's sends.");
    EMU_STALL_IF(status, oldest && oldest->last_refusal == EMU_NO_RECEIVE_YET,
                 "A send waits because its peer has no receive posted. Have a kernel there post one.");
    EMU_STALL_IF(status, oldest && oldest->last_refusal == EMU_NOT_LISTENING, "A request waits because %s.",
                 emu_syndrome_text(EMU_SYNDROME_NO_ANSWER));
}

void emu_receives_status(const struct emu_receives *receives, const struct emu_status *status) {
    emu_count(status, "receives", receives->committed - receives->used);
    EMU_STALL_IF(
        status, receives->posted > receives->committed,
        "A queue pair has receives that were posted and not committed. Call doca_dpa_dev_verbs_qp_commit_recv.");
    EMU_STALL_IF(status, receives->keeps_peer_waiting && receives->used == receives->committed,
                 "A peer's message waits because this context has no receive posted. Have a kernel post one.");
}

bool emu_receives_post(struct emu_receives *receives, const struct emu_work *work) {
    if (receives->posted - receives->used >= receives->size)
        return false;
    receives->entries[receives->posted++ % receives->size] = *work;
    return true;
}

void emu_receives_commit(struct emu_receives *receives) {
    receives->committed = receives->posted;
}

doca_error_t emu_endpoint_describe(const struct emu_endpoint *endpoint, enum emu_kind kind,
                                   struct emu_descriptor *descriptor) {
    *descriptor = (struct emu_descriptor){.kind = kind, .name = endpoint->number, .gid_index = endpoint->gid_index};
    return emu_descriptor_seal(descriptor);
}

doca_error_t emu_endpoint_connect(struct emu_endpoint *endpoint, enum emu_kind kind, const void *blob, size_t size) {
    EMU_REQUIRE(endpoint->state < EMU_READY_TO_RECEIVE, BAD_STATE, "it is connected already");
    struct emu_descriptor peer;
    EMU_TRY(emu_descriptor_open(&peer, kind, blob, size));
    endpoint->peer_host = peer.host;
    endpoint->peer_number = (uint32_t)peer.name;
    endpoint->peer_gid_index = peer.gid_index;
    endpoint->state = EMU_READY_TO_SEND;
    return DOCA_SUCCESS;
}
