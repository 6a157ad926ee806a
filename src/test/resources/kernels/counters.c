/* Shows the counters in the completion elements of a queue pair that is connected to itself. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>

/* Sends one message, and returns the counters of its two elements in 32 bits each. */
__dpa_rpc__ uint64_t next_counters(doca_dpa_dev_verbs_qp_t pair, doca_dpa_dev_completion_t completion,
                                   doca_dpa_dev_mmap_t memory, uint64_t address) {
    struct doca_dpa_dev_verbs_sge source = {address, 8, memory}, target = {address + 8, 8, memory};
    struct doca_dpa_dev_verbs_recv_wr receive;
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&receive, &target);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&receive, 1);
    doca_dpa_dev_verbs_qp_post_recv_wr(pair, &receive);
    doca_dpa_dev_verbs_qp_commit_recv(pair);

    struct doca_dpa_dev_verbs_send_wr send = {0};
    doca_dpa_dev_verbs_send_wr_set_sg_list(&send, &source);
    doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&send, 1);
    doca_dpa_dev_verbs_send_wr_set_opcode(&send, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
    doca_dpa_dev_verbs_send_wr_set_send_flags(&send, DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED);
    doca_dpa_dev_verbs_qp_post_send_wr(pair, &send);
    doca_dpa_dev_verbs_qp_commit_send(pair);

    uint64_t counters = 0;
    for (int i = 0; i < 2; i++) {
        doca_dpa_dev_completion_element_t element;
        while (!doca_dpa_dev_get_completion(completion, &element))
            continue;
        counters = counters << 32 | doca_dpa_dev_completion_element_get_wqe_counter(element);
    }
    doca_dpa_dev_completion_ack(completion, 2);
    return counters;
}
