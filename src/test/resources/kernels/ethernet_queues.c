/* Works on Ethernet queues by their raw handles. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>

__dpa_rpc__ uint64_t post_buffers(doca_dpa_dev_verbs_eth_rq_t queue, doca_dpa_dev_mmap_t key, uint64_t address,
                                  uint32_t bytes, uint32_t count) {
    struct doca_dpa_dev_verbs_sge buffer = {address, bytes, key};
    struct doca_dpa_dev_verbs_recv_wr request = {0};
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &buffer);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
    for (uint32_t i = 0; i < count; i++, buffer.addr += bytes)
        doca_dpa_dev_verbs_eth_rq_post_recv_wr(queue, &request);
    doca_dpa_dev_verbs_eth_rq_commit_recv(queue);
    return doca_dpa_dev_verbs_eth_rq_get_user_index(queue);
}

/* Returns the length of the next frame, 0 if there is none, and -1 for an error. */
__dpa_rpc__ uint64_t take_frame(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    if (!doca_dpa_dev_get_completion(completion, &element))
        return 0;
    uint64_t result = doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_RECV_ERR
                          ? UINT64_MAX
                          : doca_dpa_dev_completion_element_get_received_bytes(element);
    doca_dpa_dev_completion_ack(completion, 1);
    return result;
}

__dpa_rpc__ uint64_t send_frame(doca_dpa_dev_verbs_eth_sq_t queue, doca_dpa_dev_mmap_t key, uint64_t address,
                                uint32_t bytes) {
    struct doca_dpa_dev_verbs_sge frame = {address, bytes, key};
    struct doca_dpa_dev_verbs_send_wr request = {0};
    doca_dpa_dev_verbs_send_wr_set_opcode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
    doca_dpa_dev_verbs_send_wr_set_fence_mode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FM_NO_FENCE);
    doca_dpa_dev_verbs_send_wr_set_send_flags(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED);
    doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&request, 1);
    doca_dpa_dev_verbs_send_wr_set_sg_list(&request, &frame);
    doca_dpa_dev_verbs_eth_sq_post_send_wr(queue, &request);
    doca_dpa_dev_verbs_eth_sq_commit_send(queue);
    return 0;
}
