/* Waiting for the completions of RDMA and verbs. */
#ifndef COMPLETIONS_H_
#define COMPLETIONS_H_

#include <doca_dpa_dev.h>

/* Returns 0, or 1 for an error. That is logged, because the host cannot read a completion. */
static inline uint32_t await_completion(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    doca_dpa_dev_completion_type_t type = doca_dpa_dev_get_completion_type(element);
    uint32_t failed = type == DOCA_DPA_DEV_COMP_SEND_ERR || type == DOCA_DPA_DEV_COMP_RECV_ERR;
    if (failed)
        DOCA_DPA_DEV_LOG_ERR("a %s ended with an error completion\n",
                             type == DOCA_DPA_DEV_COMP_SEND_ERR ? "request" : "receive");
    doca_dpa_dev_completion_ack(completion, 1);
    return failed;
}

#endif
