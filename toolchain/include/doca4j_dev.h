/* Takes completions, in a thread that they trigger or by spinning. Makefile.dpa supplies this header. */
#ifndef DOCA4J_DEV_H_
#define DOCA4J_DEV_H_

#include <doca_dpa_dev.h>
#include <stdbool.h>

/* Elements that never stop arriving would otherwise keep one run going until the watchdog ends it. */
#define DOCA4J_MAX_ELEMENTS_PER_RUN 1024

/* One run's pass over a completion. Set `completion`, and leave the rest zero. */
struct doca4j_drain {
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_completion_element_t element;
    uint32_t taken;
};

/*
 * Acknowledges the last element, and takes the next. When it returns false it has re-armed the completion, so that what
 * is left or comes later triggers the thread again. A loop that stops earlier has done neither.
 */
static inline bool doca4j_drain_next(struct doca4j_drain *drain) {
    if (drain->taken > 0)
        doca_dpa_dev_completion_ack(drain->completion, 1);
    if (drain->taken < DOCA4J_MAX_ELEMENTS_PER_RUN && doca_dpa_dev_get_completion(drain->completion, &drain->element)) {
        drain->taken++;
        return true;
    }
    doca_dpa_dev_completion_request_notification(drain->completion);
    return false;
}

static inline bool doca4j_is_error(doca_dpa_dev_completion_element_t element) {
    doca_dpa_dev_completion_type_t type = doca_dpa_dev_get_completion_type(element);
    return type == DOCA_DPA_DEV_COMP_SEND_ERR || type == DOCA_DPA_DEV_COMP_RECV_ERR;
}

/* Spins for one element, acknowledges it, and tells whether it succeeded. It logs a failure for the host. */
static inline bool doca4j_await_completion(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    bool failed = doca4j_is_error(element);
    if (failed)
        DOCA_DPA_DEV_LOG_ERR("a %s ended with an error completion\n",
                             doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_SEND_ERR ? "request"
                                                                                                     : "receive");
    doca_dpa_dev_completion_ack(completion, 1);
    return !failed;
}

#endif
