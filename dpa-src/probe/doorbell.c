/* The probe's receives on a queue pair that is not connected, so that nothing ever arrives in them. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>

/* Returns how many of the posts were taken. */
__dpa_rpc__ uint64_t fill_receives(uint64_t queue_pair, doca_dpa_dev_mmap_t memory, uint64_t address, uint32_t depth) {
    struct doca_dpa_dev_verbs_sge sge = {address, sizeof(uint64_t), memory};
    struct doca_dpa_dev_verbs_recv_wr request;
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &sge);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
    uint64_t taken = 0;
    for (uint32_t i = 0; i < depth; i++)
        taken += doca_dpa_dev_verbs_qp_post_recv_wr(queue_pair, &request) != 0;
    doca_dpa_dev_verbs_qp_commit_recv(queue_pair);
    return taken;
}
