/* Both ends of message queues, stepped by the host. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_comch_msgq.h>

__dpa_global__ void idle(void) {
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t post_receives(doca_dpa_dev_comch_consumer_t consumer, uint32_t count) {
    doca_dpa_dev_comch_consumer_ack(consumer, count);
    return 0;
}

/* Passes the oldest message on to the host. Returns 0, 1 if there is none, or 2 if the host has no room. */
__dpa_rpc__ uint64_t echo_one(doca_dpa_dev_comch_consumer_completion_t arrivals, doca_dpa_dev_comch_producer_t producer,
                              doca_dpa_dev_completion_t sent, uint32_t host) {
    doca_dpa_dev_comch_consumer_completion_element_t arrival;
    if (doca_dpa_dev_comch_producer_is_consumer_empty(producer, host))
        return 2;
    if (!doca_dpa_dev_comch_consumer_get_completion(arrivals, &arrival))
        return 1;
    uint32_t length;
    const uint8_t *message = doca_dpa_dev_comch_consumer_get_completion_imm(arrival, &length);
    doca_dpa_dev_comch_producer_post_send_imm_only(producer, host, message, length, DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH);
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(sent, &element)) {
    }
    doca_dpa_dev_completion_ack(sent, 1);
    doca_dpa_dev_comch_consumer_completion_ack(arrivals, 1);
    return 0;
}

__dpa_rpc__ uint64_t crash(uint64_t address) {
    return *(volatile uint64_t *)address;
}
