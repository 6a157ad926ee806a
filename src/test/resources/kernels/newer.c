/* What DOCA 3.6 adds for kernels. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

#include "counting.h"

__dpa_global__ void count_to_five(doca_dpa_dev_sync_event_t event) {
    if (raise_by(event, 1) < 5)
        doca_dpa_dev_thread_retrigger();
    doca_dpa_dev_thread_finish();
}

__dpa_rpc__ uint64_t wake(doca_dpa_dev_notification_completion_t thread) {
    doca_dpa_dev_thread_notify(thread);
    return 0;
}

struct waits {
    doca_dpa_dev_async_ops_t ops[2];
    doca_dpa_dev_sync_event_t gates[2];
};

__dpa_global__ void post_waits(uint64_t argument) {
    const struct waits *waits = (const struct waits *)argument;
    doca_dpa_dev_sync_event_post_wait_gt(waits->ops[0], waits->gates[0], 2);
    doca_dpa_dev_sync_event_post_wait_ne(waits->ops[1], waits->gates[1], 0);
    doca_dpa_dev_thread_finish();
}

/* Publishes the id of each completion that fires. */
__dpa_global__ void report_ids(doca_dpa_dev_sync_event_t event) {
    for (int id; (id = doca_dpa_dev_thread_get_completion_id_from_event_channel()) >= 0;)
        raise_by(event, (uint64_t)id);
    doca_dpa_dev_thread_reschedule();
}

/* 1 if the next element is the first good one of its queue, with nothing that only receives have. */
__dpa_rpc__ uint64_t is_first_element(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    return doca_dpa_dev_get_completion(completion, &element) &&
           doca_dpa_dev_completion_element_get_wqe_counter(element) == 0 &&
           doca_dpa_dev_completion_element_get_timestamp(element) > 0 &&
           doca_dpa_dev_completion_element_get_qpn(element) > 0 &&
           !(doca_dpa_dev_get_completion_immediate(element) | doca_dpa_dev_completion_element_get_swqe_opcode(element) |
             doca_dpa_dev_completion_element_get_srqn(element) |
             doca_dpa_dev_completion_element_get_received_bytes(element) |
             doca_dpa_dev_completion_element_get_error_syndrome(element) |
             doca_dpa_dev_completion_element_get_vendor_error_syndrome(element));
}
