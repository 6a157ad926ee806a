/* Verbs, as far as queue pairs and Ethernet queues on the DPA need them. */
#ifndef DOCA_VERBS_H_
#define DOCA_VERBS_H_

#include <doca_error.h>
#include <doca_types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dev;
struct doca_devinfo;
struct doca_dpa;
struct doca_dpa_completion;
struct doca_uar;
struct doca_umem;
struct doca_verbs_ah_attr;
struct doca_verbs_context;
struct doca_verbs_device_attr;
struct doca_verbs_eth_rq;
struct doca_verbs_eth_rq_init_attr;
struct doca_verbs_eth_sq;
struct doca_verbs_eth_sq_init_attr;
struct doca_verbs_pd;
struct doca_verbs_qp;
struct doca_verbs_qp_attr;
struct doca_verbs_qp_init_attr;

#define DOCA_VERBS_CONTEXT_CREATE_FLAGS_NONE 0
#define DOCA_VERBS_QP_TYPE_RC 0
#define DOCA_VERBS_QP_TYPE_UC 1
#define DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_WRITE 1
#define DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_READ 2
#define DOCA_VERBS_QP_ATTR_PKEY_INDEX 4
#define DOCA_VERBS_QP_ATTR_MIN_RNR_TIMER 8
#define DOCA_VERBS_QP_ATTR_PORT_NUM 16
#define DOCA_VERBS_QP_ATTR_NEXT_STATE 32
#define DOCA_VERBS_QP_ATTR_CURRENT_STATE 64
#define DOCA_VERBS_QP_ATTR_PATH_MTU 128
#define DOCA_VERBS_QP_ATTR_RQ_PSN 256
#define DOCA_VERBS_QP_ATTR_SQ_PSN 512
#define DOCA_VERBS_QP_ATTR_DEST_QP_NUM 1024
#define DOCA_VERBS_QP_ATTR_ACK_TIMEOUT 2048
#define DOCA_VERBS_QP_ATTR_RETRY_CNT 4096
#define DOCA_VERBS_QP_ATTR_RNR_RETRY 8192
#define DOCA_VERBS_QP_ATTR_AH_ATTR 16384
#define DOCA_VERBS_QP_ATTR_ATOMIC_MODE 32768
#define DOCA_VERBS_QP_ATTR_MAX_QP_RD_ATOMIC 65536
#define DOCA_VERBS_QP_ATTR_MAX_DEST_RD_ATOMIC 131072
#define DOCA_VERBS_QP_ATTR_CC_GROUP 262144
#define DOCA_VERBS_TS_SOURCE_DEFAULT 0
#define DOCA_VERBS_TS_SOURCE_FREE_RUNNING 1
#define DOCA_VERBS_TS_SOURCE_REAL_TIME 2

enum doca_verbs_qp_state {
    DOCA_VERBS_QP_STATE_RST = 0,
    DOCA_VERBS_QP_STATE_INIT = 1,
    DOCA_VERBS_QP_STATE_RTR = 2,
    DOCA_VERBS_QP_STATE_RTS = 3,
    DOCA_VERBS_QP_STATE_ERR = 4,
};

enum doca_verbs_addr_type {
    DOCA_VERBS_ADDR_TYPE_IPv4 = 0,
    DOCA_VERBS_ADDR_TYPE_IPv6 = 1,
    DOCA_VERBS_ADDR_TYPE_IB_GRH = 2,
    DOCA_VERBS_ADDR_TYPE_IB_NO_GRH = 3,
};

enum doca_verbs_qp_atomic_mode {
    DOCA_VERBS_QP_ATOMIC_MODE_NONE = 0,
    DOCA_VERBS_QP_ATOMIC_MODE_IB_SPEC = 1,
    DOCA_VERBS_QP_ATOMIC_MODE_ONLY_8BYTES = 2,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_8BYTES = 3,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_16BYTES = 4,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_32BYTES = 5,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_64BYTES = 6,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_128BYTES = 7,
    DOCA_VERBS_QP_ATOMIC_MODE_UP_TO_256BYTES = 8,
};

enum doca_verbs_eth_sq_state {
    DOCA_VERBS_ETH_SQ_STATE_RST = 0,
    DOCA_VERBS_ETH_SQ_STATE_RDY = 1,
    DOCA_VERBS_ETH_SQ_STATE_ERR = 2,
};

enum doca_verbs_eth_rq_state {
    DOCA_VERBS_ETH_RQ_STATE_RST = 0,
    DOCA_VERBS_ETH_RQ_STATE_RDY = 1,
    DOCA_VERBS_ETH_RQ_STATE_ERR = 2,
};

struct doca_verbs_gid {
    uint8_t raw[16];
};

typedef uint64_t doca_dpa_dev_verbs_qp_t;
typedef uint64_t doca_dpa_dev_verbs_eth_sq_t;
typedef uint64_t doca_dpa_dev_verbs_eth_rq_t;

doca_error_t doca_verbs_context_create(struct doca_devinfo *devinfo, uint32_t flags,
                                       struct doca_verbs_context **verbs_context);
doca_error_t doca_verbs_context_destroy(struct doca_verbs_context *verbs_context);
doca_error_t doca_verbs_pd_create(struct doca_verbs_context *verbs_context, struct doca_verbs_pd **verbs_pd);
doca_error_t doca_verbs_pd_destroy(struct doca_verbs_pd *verbs_pd);
doca_error_t doca_verbs_pd_as_doca_dev(struct doca_verbs_pd *verbs_pd, struct doca_dev **dev);
doca_error_t doca_verbs_qp_init_attr_create(struct doca_verbs_qp_init_attr **verbs_qp_init_attr);
doca_error_t doca_verbs_qp_init_attr_destroy(struct doca_verbs_qp_init_attr *verbs_qp_init_attr);
doca_error_t doca_verbs_qp_init_attr_set_pd(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                            struct doca_verbs_pd *pd);
doca_error_t doca_verbs_qp_init_attr_set_sq_sig_all(struct doca_verbs_qp_init_attr *verbs_qp_init_attr, int sq_sig_all);
doca_error_t doca_verbs_qp_init_attr_set_sq_wr(struct doca_verbs_qp_init_attr *verbs_qp_init_attr, uint32_t sq_wr);
doca_error_t doca_verbs_qp_init_attr_set_rq_wr(struct doca_verbs_qp_init_attr *verbs_qp_init_attr, uint32_t rq_wr);
doca_error_t doca_verbs_qp_init_attr_set_send_max_sges(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                       uint32_t send_max_sges);
doca_error_t doca_verbs_qp_init_attr_set_receive_max_sges(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                          uint32_t receive_max_sges);
doca_error_t doca_verbs_qp_init_attr_set_user_index(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                    uint32_t user_index);
doca_error_t doca_verbs_qp_init_attr_set_qp_type(struct doca_verbs_qp_init_attr *verbs_qp_init_attr, uint32_t qp_type);
doca_error_t doca_verbs_qp_init_attr_set_external_umem(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                       struct doca_umem *external_umem, uint64_t external_umem_offset);
doca_error_t doca_verbs_qp_init_attr_set_external_dbr_umem(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                           struct doca_umem *external_dbr_umem,
                                                           uint64_t external_dbr_umem_offset);
doca_error_t doca_verbs_qp_init_attr_set_external_uar(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                      struct doca_uar *external_uar);
doca_error_t doca_verbs_qp_init_attr_set_dpa(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                             struct doca_dpa *dpa_ctx);
doca_error_t doca_verbs_qp_init_attr_set_send_dpa_completion(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                             struct doca_dpa_completion *send_dpa_completion);
doca_error_t doca_verbs_qp_init_attr_set_receive_dpa_completion(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                                struct doca_dpa_completion *receive_dpa_completion);
doca_error_t doca_verbs_qp_init_attr_set_external_datapath_en(struct doca_verbs_qp_init_attr *verbs_qp_init_attr,
                                                              uint8_t external_datapath_en);
doca_error_t doca_verbs_qp_attr_create(struct doca_verbs_qp_attr **verbs_qp_attr);
doca_error_t doca_verbs_qp_attr_destroy(struct doca_verbs_qp_attr *verbs_qp_attr);
doca_error_t doca_verbs_qp_attr_set_next_state(struct doca_verbs_qp_attr *verbs_qp_attr,
                                               enum doca_verbs_qp_state next_state);
doca_error_t doca_verbs_qp_attr_set_current_state(struct doca_verbs_qp_attr *verbs_qp_attr,
                                                  enum doca_verbs_qp_state current_state);
doca_error_t doca_verbs_qp_attr_set_path_mtu(struct doca_verbs_qp_attr *verbs_qp_attr, enum doca_mtu_size path_mtu);
doca_error_t doca_verbs_qp_attr_set_rq_psn(struct doca_verbs_qp_attr *verbs_qp_attr, uint32_t rq_psn);
doca_error_t doca_verbs_qp_attr_set_sq_psn(struct doca_verbs_qp_attr *verbs_qp_attr, uint32_t sq_psn);
doca_error_t doca_verbs_qp_attr_set_dest_qp_num(struct doca_verbs_qp_attr *verbs_qp_attr, uint32_t dest_qp_num);
doca_error_t doca_verbs_qp_attr_set_allow_remote_write(struct doca_verbs_qp_attr *verbs_qp_attr,
                                                       int allow_remote_write);
doca_error_t doca_verbs_qp_attr_set_allow_remote_read(struct doca_verbs_qp_attr *verbs_qp_attr, int allow_remote_read);
doca_error_t doca_verbs_qp_attr_set_atomic_mode(struct doca_verbs_qp_attr *verbs_qp_attr,
                                                enum doca_verbs_qp_atomic_mode atomic_mode);
doca_error_t doca_verbs_qp_attr_set_max_rd_atomic(struct doca_verbs_qp_attr *verbs_qp_attr, uint8_t max_rd_atomic);
doca_error_t doca_verbs_qp_attr_set_max_dest_rd_atomic(struct doca_verbs_qp_attr *verbs_qp_attr,
                                                       uint8_t max_dest_rd_atomic);
doca_error_t doca_verbs_qp_attr_set_ah_attr(struct doca_verbs_qp_attr *verbs_qp_attr,
                                            struct doca_verbs_ah_attr *ah_attr);
doca_error_t doca_verbs_qp_attr_set_pkey_index(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t pkey_index);
doca_error_t doca_verbs_qp_attr_set_port_num(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t port_num);
doca_error_t doca_verbs_qp_attr_set_ack_timeout(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t ack_timeout);
doca_error_t doca_verbs_qp_attr_set_retry_cnt(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t retry_cnt);
doca_error_t doca_verbs_qp_attr_set_rnr_retry(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t rnr_retry);
doca_error_t doca_verbs_qp_attr_set_min_rnr_timer(struct doca_verbs_qp_attr *verbs_qp_attr, uint16_t min_rnr_timer);
doca_error_t doca_verbs_ah_attr_create(struct doca_verbs_context *verbs_context,
                                       struct doca_verbs_ah_attr **verbs_ah_attr);
doca_error_t doca_verbs_ah_attr_destroy(struct doca_verbs_ah_attr *verbs_ah_attr);
doca_error_t doca_verbs_ah_attr_set_gid(struct doca_verbs_ah_attr *verbs_ah_attr, struct doca_verbs_gid gid);
doca_error_t doca_verbs_ah_attr_set_addr_type(struct doca_verbs_ah_attr *verbs_ah_attr,
                                              enum doca_verbs_addr_type addr_type);
doca_error_t doca_verbs_ah_attr_set_dlid(struct doca_verbs_ah_attr *verbs_ah_attr, uint32_t dlid);
doca_error_t doca_verbs_ah_attr_set_sl(struct doca_verbs_ah_attr *verbs_ah_attr, uint8_t sl);
doca_error_t doca_verbs_ah_attr_set_sgid_index(struct doca_verbs_ah_attr *verbs_ah_attr, uint8_t sgid_index);
doca_error_t doca_verbs_ah_attr_set_hop_limit(struct doca_verbs_ah_attr *verbs_ah_attr, uint8_t hop_limit);
doca_error_t doca_verbs_ah_attr_set_traffic_class(struct doca_verbs_ah_attr *verbs_ah_attr, uint8_t traffic_class);
doca_error_t doca_verbs_qp_create(struct doca_verbs_context *verbs_context,
                                  struct doca_verbs_qp_init_attr *verbs_qp_init_attr, struct doca_verbs_qp **verbs_qp);
doca_error_t doca_verbs_qp_modify(struct doca_verbs_qp *verbs_qp, struct doca_verbs_qp_attr *verbs_qp_attr,
                                  int attr_mask);
doca_error_t doca_verbs_qp_destroy(struct doca_verbs_qp *verbs_qp);
uint32_t doca_verbs_qp_get_qpn(const struct doca_verbs_qp *verbs_qp);
doca_error_t doca_verbs_qp_get_dpa_handle(struct doca_verbs_qp *verbs_qp, struct doca_dpa *dpa_ctx,
                                          doca_dpa_dev_verbs_qp_t *dpa_qp_handle);
doca_error_t doca_verbs_query_device(struct doca_verbs_context *context,
                                     struct doca_verbs_device_attr **verbs_device_attr);
doca_error_t doca_verbs_device_attr_free(struct doca_verbs_device_attr *verbs_device_attr);
doca_error_t
doca_verbs_device_attr_get_is_dpa_external_datapath_supported(const struct doca_verbs_device_attr *verbs_device_attr);
uint32_t doca_verbs_device_attr_get_max_eth_sq_wr_num(const struct doca_verbs_device_attr *verbs_device_attr);
uint32_t doca_verbs_device_attr_get_max_eth_rq_wr_num(const struct doca_verbs_device_attr *verbs_device_attr);
uint32_t doca_verbs_device_attr_get_max_sge(const struct doca_verbs_device_attr *verbs_device_attr);
doca_error_t
doca_verbs_device_attr_get_is_eth_sq_ts_source_type_supported(const struct doca_verbs_device_attr *verbs_device_attr,
                                                              uint8_t ts_source_type);
doca_error_t
doca_verbs_device_attr_get_is_eth_rq_ts_source_type_supported(const struct doca_verbs_device_attr *verbs_device_attr,
                                                              uint8_t ts_source_type);
uint32_t
doca_verbs_device_attr_get_ts_free_running_clock_frequency(const struct doca_verbs_device_attr *verbs_device_attr);
doca_error_t doca_verbs_eth_sq_init_attr_create(struct doca_verbs_eth_sq_init_attr **verbs_eth_sq_init_attr);
doca_error_t doca_verbs_eth_sq_init_attr_destroy(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr);
doca_error_t doca_verbs_eth_sq_init_attr_set_pd(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                struct doca_verbs_pd *pd);
doca_error_t doca_verbs_eth_sq_init_attr_set_wr_num(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                    uint32_t wr_num);
doca_error_t doca_verbs_eth_sq_init_attr_set_max_sges(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                      uint32_t max_sges);
doca_error_t doca_verbs_eth_sq_init_attr_set_queue_id(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                      uint16_t queue_id);
doca_error_t doca_verbs_eth_sq_init_attr_set_dpa(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                 struct doca_dpa *dpa_ctx);
doca_error_t doca_verbs_eth_sq_init_attr_set_dpa_completion(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                            struct doca_dpa_completion *dpa_completion);
doca_error_t doca_verbs_eth_sq_init_attr_set_ts_source_type(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                            uint8_t ts_source_type);
doca_error_t
doca_verbs_eth_sq_init_attr_set_external_datapath_en(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                     uint8_t external_datapath_en);
doca_error_t doca_verbs_eth_sq_init_attr_set_user_index(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                        uint32_t user_index);
doca_error_t doca_verbs_eth_sq_init_attr_set_sig_all(struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                                     int sig_all);
uint32_t doca_verbs_eth_sq_init_attr_get_wr_num(const struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr);
enum doca_verbs_eth_sq_state
doca_verbs_eth_sq_init_attr_get_state(const struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr);
doca_error_t doca_verbs_eth_sq_create(struct doca_verbs_context *verbs_context,
                                      struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr,
                                      struct doca_verbs_eth_sq **verbs_eth_sq);
doca_error_t doca_verbs_eth_sq_destroy(struct doca_verbs_eth_sq *verbs_eth_sq);
doca_error_t doca_verbs_eth_sq_get_dpa_handle(struct doca_verbs_eth_sq *verbs_eth_sq, struct doca_dpa *dpa_ctx,
                                              doca_dpa_dev_verbs_eth_sq_t *dpa_eth_sq_handle);
doca_error_t doca_verbs_eth_sq_query(struct doca_verbs_eth_sq *verbs_eth_sq,
                                     struct doca_verbs_eth_sq_init_attr *verbs_eth_sq_init_attr);
doca_error_t doca_verbs_eth_sq_recover_from_error(struct doca_verbs_eth_sq *verbs_eth_sq);
doca_error_t doca_verbs_eth_rq_init_attr_create(struct doca_verbs_eth_rq_init_attr **verbs_eth_rq_init_attr);
doca_error_t doca_verbs_eth_rq_init_attr_destroy(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr);
doca_error_t doca_verbs_eth_rq_init_attr_set_pd(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                struct doca_verbs_pd *pd);
doca_error_t doca_verbs_eth_rq_init_attr_set_wr_num(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                    uint32_t wr_num);
doca_error_t doca_verbs_eth_rq_init_attr_set_max_sges(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                      uint32_t max_sges);
doca_error_t doca_verbs_eth_rq_init_attr_set_queue_id(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                      uint16_t queue_id);
doca_error_t doca_verbs_eth_rq_init_attr_set_dpa(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                 struct doca_dpa *dpa_ctx);
doca_error_t doca_verbs_eth_rq_init_attr_set_dpa_completion(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                            struct doca_dpa_completion *dpa_completion);
doca_error_t doca_verbs_eth_rq_init_attr_set_ts_source_type(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                            uint8_t ts_source_type);
doca_error_t
doca_verbs_eth_rq_init_attr_set_external_datapath_en(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                     uint8_t external_datapath_en);
doca_error_t doca_verbs_eth_rq_init_attr_set_user_index(struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                                        uint32_t user_index);
uint32_t doca_verbs_eth_rq_init_attr_get_wr_num(const struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr);
enum doca_verbs_eth_rq_state
doca_verbs_eth_rq_init_attr_get_state(const struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr);
doca_error_t doca_verbs_eth_rq_create(struct doca_verbs_context *verbs_context,
                                      struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr,
                                      struct doca_verbs_eth_rq **verbs_eth_rq);
doca_error_t doca_verbs_eth_rq_destroy(struct doca_verbs_eth_rq *verbs_eth_rq);
doca_error_t doca_verbs_eth_rq_get_dpa_handle(struct doca_verbs_eth_rq *verbs_eth_rq, struct doca_dpa *dpa_ctx,
                                              doca_dpa_dev_verbs_eth_rq_t *dpa_eth_rq_handle);
doca_error_t doca_verbs_eth_rq_query(struct doca_verbs_eth_rq *verbs_eth_rq,
                                     struct doca_verbs_eth_rq_init_attr *verbs_eth_rq_init_attr);
doca_error_t doca_verbs_eth_rq_recover_from_error(struct doca_verbs_eth_rq *verbs_eth_rq);

#ifdef __cplusplus
}
#endif

#endif
