/* A thread that counts the completions of its work, with a mistake of the host's choosing. */
#include <doca_dpa_dev_rdma.h>
#include <dpaintrin.h>

enum mistake {
    NONE,
    NOT_REARMED,
    FINISHED,
    NOT_FLUSHED,
    NO_RECEIVE,
    BAD_RANGE
};

struct job {
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_rdma_t rdma;
    doca_dpa_dev_sync_event_t counted;
    uint64_t address;
    doca_dpa_dev_mmap_t local, remote;
    uint32_t mistake;
};

static uint64_t count;

__dpa_global__ void count_work(uint64_t address) {
    const struct job *job = (const struct job *)address;
    doca_dpa_dev_completion_element_t element;
    while (doca_dpa_dev_get_completion(job->completion, &element)) {
        count += doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_SEND;
        doca_dpa_dev_completion_ack(job->completion, 1);
    }
    if (job->mistake != NOT_REARMED)
        doca_dpa_dev_completion_request_notification(job->completion);
    doca_dpa_dev_sync_event_update_set(job->counted, count);
    if (job->mistake == FINISHED)
        doca_dpa_dev_thread_finish();
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t post(uint64_t address) {
    const struct job *job = (const struct job *)address;
    uint32_t flags = job->mistake == NOT_FLUSHED ? DOCA_DPA_DEV_SUBMIT_FLAG_NONE : DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH;
    uint64_t target = job->address + (job->mistake == BAD_RANGE ? 4096 : 8);
    if (job->mistake == NO_RECEIVE)
        doca_dpa_dev_rdma_post_send(job->rdma, 0, job->local, job->address, 8, flags);
    else
        doca_dpa_dev_rdma_post_write(job->rdma, 0, job->remote, target, job->local, job->address, 8, flags);
    return 0;
}

__dpa_global__ void idle(void) {
}
