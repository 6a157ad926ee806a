/* The probe's message queues, one step for each call. Byte n of a message holds n + 1. */
#include <doca4j_dev.h>
#include <doca_dpa_dev_comch_msgq.h>

#define MAX_MESSAGE_BYTES 1024

/* A queue to the DPA needs a thread. The probe never lets it run, and reads the messages by RPC. */
__dpa_global__ void await_messages(void) {
    doca_dpa_dev_thread_finish();
}

__dpa_rpc__ uint64_t post_message_receive(doca_dpa_dev_comch_consumer_t consumer) {
    doca_dpa_dev_comch_consumer_ack(consumer, 1);
    return 0;
}

/* Returns how many bytes at the start of the next message are right, or all ones if there is no message. */
__dpa_rpc__ uint64_t count_intact_bytes(doca_dpa_dev_comch_consumer_completion_t arrivals) {
    doca_dpa_dev_comch_consumer_completion_element_t arrival;
    if (!doca_dpa_dev_comch_consumer_get_completion(arrivals, &arrival))
        return UINT64_MAX;
    uint32_t length, intact = 0;
    const uint8_t *message = doca_dpa_dev_comch_consumer_get_completion_imm(arrival, &length);
    while (intact < length && message[intact] == (uint8_t)(intact + 1))
        intact++;
    doca_dpa_dev_comch_consumer_completion_ack(arrivals, 1);
    return intact;
}

/* Returns whether the host had room, and so whether a message was sent. */
__dpa_rpc__ uint64_t send_message(doca_dpa_dev_comch_producer_t producer, doca_dpa_dev_completion_t sent, uint32_t host,
                                  uint32_t length) {
    uint8_t message[MAX_MESSAGE_BYTES];
    if (length > sizeof(message) || doca_dpa_dev_comch_producer_is_consumer_empty(producer, host))
        return 0;
    for (uint32_t i = 0; i < length; i++)
        message[i] = (uint8_t)(i + 1);
    doca_dpa_dev_comch_producer_post_send_imm_only(producer, host, message, length, DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH);
    doca4j_await_completion(sent);
    return 1;
}
