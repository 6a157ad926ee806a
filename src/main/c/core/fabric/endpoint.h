/* One end of a reliable connection: what an RDMA connection, a verbs queue pair and a GPI endpoint have in common. */
#ifndef EMU_ENDPOINT_H_
#define EMU_ENDPOINT_H_

#include "descriptor.h"
#include "fabric.h"

#define EMU_MAX_QUEUE_DEPTH 32768
/* As a count of retries after "no receive posted". */
#define EMU_RETRY_FOR_EVER 7

/* The values of enum doca_verbs_qp_state. */
enum emu_state {
    EMU_RESET,
    EMU_INIT,
    EMU_READY_TO_RECEIVE,
    EMU_READY_TO_SEND,
    EMU_FAILED
};

/* A ring, which the connections of an RDMA context share. Entries stay in it, to be posted again. */
struct emu_receives {
    struct emu_work *entries;
    uint64_t size, posted, committed, used;
    /* The latest message found no receive. */
    bool keeps_peer_waiting;
};

struct emu_send {
    struct link link;
    struct emu_work work;
    uint64_t sequence;
    bool flushed;
    /* It brings data back, or was queued behind a request that does. */
    bool awaits_data;
    /* A copy of what it sends, or room for what comes back. */
    unsigned char *data;
    /* An adapter thread is waiting for its answer. */
    bool is_on_wire;
    /* When it was last refused, and for how long it has been, in nanoseconds. */
    uint64_t refused_at, refused_for;
    /* The enum emu_retry of its latest try, or 0. */
    uint32_t last_refusal;
    /* For GPI: a signal of the peer's and a counter of ours, each counted from 1, or 0. */
    uint64_t signal, signal_amount, counter;
    /* For the CPU's requests: the task, and what a compare-and-swap expects. */
    struct doca_task *task;
    uint64_t expected;
};

struct emu_endpoint {
    struct link link;
    uint32_t number;
    enum emu_state state;
    struct doca_dev *dev;
    uint32_t gid_index, remote_access, no_receive_retries;
    uint32_t peer_host, peer_number, peer_gid_index;

    struct link sends;
    uint64_t depth, posted, completed, retry_at;
    struct emu_receives *receives;

    /* Where results go: completions of a DPA context, or else the callbacks. */
    const struct doca_dpa *dpa;
    const void *send_completion, *receive_completion;
    uint32_t user_data;
    void (*on_sent)(struct emu_endpoint *endpoint, const struct emu_send *send, uint32_t syndrome);
    void (*on_received)(struct emu_endpoint *endpoint, const struct emu_element *element);
    /* For GPI, whose endpoints do not give up on a silent peer. */
    bool waits_for_ever;
    uint64_t *signals;
    uint64_t signal_count;
};

/* The caller has filled in the settings. Closing drops what is queued, without completions. */
void emu_endpoint_open(struct emu_endpoint *endpoint);
void emu_endpoint_close(struct emu_endpoint *endpoint);
void emu_endpoint_drop_sends(struct emu_endpoint *endpoint);
struct emu_endpoint *emu_endpoint_find(uint32_t number);

/* Queues a request, which waits for a flush. NULL if the queue is full. */
struct emu_send *emu_endpoint_post(struct emu_endpoint *endpoint, const struct emu_work *work);
void emu_endpoint_flush(struct emu_endpoint *endpoint);
/* Enters the failed state, in which every request ends with an error. */
void emu_endpoint_fail(struct emu_endpoint *endpoint);

/* False if the ring is full. */
bool emu_receives_post(struct emu_receives *receives, const struct emu_work *work);
void emu_receives_commit(struct emu_receives *receives);

doca_error_t emu_endpoint_describe(const struct emu_endpoint *endpoint, enum emu_kind kind,
                                   struct emu_descriptor *descriptor);
doca_error_t emu_endpoint_connect(struct emu_endpoint *endpoint, enum emu_kind kind, const void *blob, size_t size);

/* Moves bytes out of the segments or into them, all or none. Returns 0 or a syndrome. */
uint32_t emu_copy_segments(const struct doca_dev *dev, const struct emu_work *work, unsigned char *data,
                           uint64_t length, bool into_segments);
void emu_report_receive(struct emu_endpoint *endpoint, struct emu_element element);

void emu_endpoint_status(const struct emu_endpoint *endpoint, const struct emu_status *status);
void emu_receives_status(const struct emu_receives *receives, const struct emu_status *status);

#endif
