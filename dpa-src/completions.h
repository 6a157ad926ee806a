/* Waiting for the completions of RDMA and verbs. */
#ifndef COMPLETIONS_H_
#define COMPLETIONS_H_

#include <doca_dpa_dev.h>
#include <dpaintrin.h>

/* Returns 0, or the syndrome of an error. Errors are logged, because the host cannot read a completion. */
static inline uint32_t await_completion(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    doca_dpa_dev_completion_type_t type = doca_dpa_dev_get_completion_type(element);
    uint32_t syndrome = 0;
    if (type == DOCA_DPA_DEV_COMP_SEND_ERR || type == DOCA_DPA_DEV_COMP_RECV_ERR) {
        syndrome = doca_dpa_dev_completion_element_get_error_syndrome(element);
        DOCA_DPA_DEV_LOG_ERR("error completion with syndrome 0x%x\n", syndrome);
    }
    doca_dpa_dev_completion_ack(completion, 1);
    __dpa_thread_memory_fence(__DPA_RW, __DPA_RW);
    return syndrome;
}

#endif
