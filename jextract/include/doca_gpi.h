/* The host side of DOCA GPI. Names and argument order are public; every C type here is inferred. */
#ifndef DOCA_GPI_H_
#define DOCA_GPI_H_

#include <doca_error.h>
#include <doca_types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dev;
struct doca_dpa;
struct doca_gpi;
struct doca_gpi_channel;
struct doca_gpi_channel_attr;
struct doca_gpi_domain;
struct doca_gpi_domain_attr;
struct doca_gpu;
struct doca_gpu_gpi_channel;
struct doca_mmap;

doca_error_t doca_gpi_create(struct doca_dev *dev, struct doca_gpi **gpi);
doca_error_t doca_gpi_set_num_domains(struct doca_gpi *gpi, uint64_t num_domains);
doca_error_t doca_gpi_set_enable_err_monitor(struct doca_gpi *gpi, uint64_t enable);
doca_error_t doca_gpi_set_gid_index(struct doca_gpi *gpi, uint64_t gid_index);
doca_error_t doca_gpi_set_port_num(struct doca_gpi *gpi, uint64_t port_num);
doca_error_t doca_gpi_get_dpa(struct doca_gpi *gpi, struct doca_dpa **dpa);
doca_error_t doca_gpi_start(struct doca_gpi *gpi);
doca_error_t doca_gpi_stop(struct doca_gpi *gpi);
doca_error_t doca_gpi_destroy(struct doca_gpi *gpi);
doca_error_t doca_gpi_domain_attr_create(struct doca_gpi_domain_attr **attr);
doca_error_t doca_gpi_domain_attr_destroy(struct doca_gpi_domain_attr *attr);
doca_error_t doca_gpi_domain_attr_set_num_ep(struct doca_gpi_domain_attr *attr, uint64_t num_ep);
doca_error_t doca_gpi_domain_attr_set_num_binds(struct doca_gpi_domain_attr *attr, uint64_t num_binds);
doca_error_t doca_gpi_domain_attr_set_bind_size(struct doca_gpi_domain_attr *attr, uint64_t bind_size);
doca_error_t doca_gpi_domain_attr_set_enable_ro(struct doca_gpi_domain_attr *attr, uint64_t enable_ro);
doca_error_t doca_gpi_domain_attr_set_num_channels(struct doca_gpi_domain_attr *attr, uint64_t num_channels);
doca_error_t doca_gpi_domain_create(struct doca_gpi *gpi, struct doca_gpi_domain_attr *attr,
                                    struct doca_gpi_domain **domain);
doca_error_t doca_gpi_domain_destroy(struct doca_gpi_domain *domain);
doca_error_t doca_gpi_domain_attach_local_mmap(struct doca_gpi_domain *domain, struct doca_mmap *mmap,
                                               uint64_t *bind_id);
doca_error_t doca_gpi_domain_attach_remote_mmap(struct doca_gpi_domain *domain, uint64_t ep, struct doca_mmap *mmap,
                                                uint64_t bind_id);
doca_error_t doca_gpi_domain_detach_mmap(struct doca_gpi_domain *domain, uint64_t bind_id);
doca_error_t doca_gpi_channel_attr_create(struct doca_gpi_channel_attr **attr);
doca_error_t doca_gpi_channel_attr_destroy(struct doca_gpi_channel_attr *attr);
doca_error_t doca_gpi_channel_attr_set_sq_wqe_num(struct doca_gpi_channel_attr *attr, uint64_t sq_wqe_num);
doca_error_t doca_gpi_channel_attr_set_srq_wqe_num(struct doca_gpi_channel_attr *attr, uint64_t srq_wqe_num);
doca_error_t doca_gpi_channel_attr_set_gpu_wqe_num(struct doca_gpi_channel_attr *attr, uint64_t gpu_wqe_num);
doca_error_t doca_gpi_channel_attr_set_num_counters(struct doca_gpi_channel_attr *attr, uint64_t num_counters);
doca_error_t doca_gpi_channel_attr_set_num_signals(struct doca_gpi_channel_attr *attr, uint64_t num_signals);
doca_error_t doca_gpi_channel_attr_set_low_latency(struct doca_gpi_channel_attr *attr, uint64_t low_latency);
doca_error_t doca_gpi_channel_attr_set_pending_credits_writeback_shift(struct doca_gpi_channel_attr *attr,
                                                                       uint64_t pending_credits_writeback_shift);
doca_error_t doca_gpi_channel_attr_set_srq_repost_mask(struct doca_gpi_channel_attr *attr, uint64_t srq_repost_mask);
doca_error_t doca_gpi_channel_create(struct doca_gpu *gpu_dev, struct doca_gpi_domain *domain,
                                     struct doca_gpi_channel_attr *attr, struct doca_gpi_channel **channel);
doca_error_t doca_gpi_channel_destroy(struct doca_gpi_channel *channel);
doca_error_t doca_gpi_gpu_channel_get(struct doca_gpi_channel *channel, struct doca_gpu_gpi_channel **gpu_channel);
doca_error_t doca_gpi_channel_ep_conn_info_create(struct doca_gpi_channel *channel, uint64_t ep_idx,
                                                  size_t *conn_info_size, void **conn_info);
doca_error_t doca_gpi_channel_ep_conn_info_destroy(void *conn_info);
doca_error_t doca_gpi_channel_ep_connect(struct doca_gpi_channel *channel, uint64_t ep_idx, const void *conn_info,
                                         size_t conn_info_size);
doca_error_t doca_gpi_channel_get_error_state(struct doca_gpi_channel *channel);

#ifdef __cplusplus
}
#endif

#endif
