/* Sends and receives single words, one step for each call. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_rdma.h>

__dpa_rpc__ uint64_t send_word(doca_dpa_dev_t dpa, doca_dpa_dev_rdma_t rdma, doca_dpa_dev_mmap_t mmap, uint64_t word) {
    doca_dpa_dev_device_set(dpa);
    doca_dpa_dev_rdma_post_send(rdma, 0, mmap, word, sizeof(uint64_t),
                                DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH | DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS);
    return 0;
}

__dpa_rpc__ uint64_t receive_word(doca_dpa_dev_t dpa, doca_dpa_dev_rdma_t rdma, doca_dpa_dev_completion_t completion,
                                  doca_dpa_dev_mmap_t mmap, uint64_t word) {
    doca_dpa_dev_completion_element_t element;
    doca_dpa_dev_device_set(dpa);
    doca_dpa_dev_rdma_post_receive(rdma, mmap, word, sizeof(uint64_t));
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    doca_dpa_dev_completion_ack(completion, 1);
    return *(volatile uint64_t *)word;
}
