/* What every kernel can call. */
#ifndef DOCA_DPA_DEV_H_
#define DOCA_DPA_DEV_H_

#ifndef DOCA_DPA_DEVICE
#define DOCA_DPA_DEVICE
#endif

#include <stddef.h>
#include <stdint.h>

#ifndef __forceinline
#define __forceinline static inline __attribute__((__always_inline__))
#endif
#ifndef __always_inline
#define __always_inline inline __attribute__((__always_inline__))
#endif

enum doca_dpa_dev_log_level {
    DOCA_DPA_DEV_LOG_LEVEL_DISABLE = 10,
    DOCA_DPA_DEV_LOG_LEVEL_ERROR = 30,
    DOCA_DPA_DEV_LOG_LEVEL_WARNING = 40,
    DOCA_DPA_DEV_LOG_LEVEL_INFO = 50,
    DOCA_DPA_DEV_LOG_LEVEL_DEBUG = 60,
};

typedef enum {
    DOCA_DPA_DEV_COMP_SEND = 0,
    DOCA_DPA_DEV_COMP_RECV_RDMA_WRITE_IMM = 1,
    DOCA_DPA_DEV_COMP_RECV_SEND = 2,
    DOCA_DPA_DEV_COMP_RECV_SEND_IMM = 3,
    DOCA_DPA_DEV_COMP_SEND_ERR = 13,
    DOCA_DPA_DEV_COMP_RECV_ERR = 14,
} doca_dpa_dev_completion_type_t;

enum doca_dpa_dev_submit_flag {
    DOCA_DPA_DEV_SUBMIT_FLAG_NONE = 0,
    DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH = 1,
    DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS = 2,
};

typedef uint64_t doca_dpa_dev_t;
typedef uint64_t doca_dpa_dev_uintptr_t;
typedef uint64_t doca_dpa_dev_hash_table_t;
typedef uint64_t doca_dpa_dev_completion_t;
typedef uint64_t doca_dpa_dev_completion_element_t;
typedef uint64_t doca_dpa_dev_async_ops_t;
typedef uint64_t doca_dpa_dev_notification_completion_t;
typedef enum doca_dpa_dev_log_level doca_dpa_dev_log_level_t;

void doca_dpa_dev_device_set(doca_dpa_dev_t dpa_handle);
unsigned int doca_dpa_dev_thread_rank(void);
unsigned int doca_dpa_dev_num_threads(void);
doca_dpa_dev_uintptr_t doca_dpa_dev_thread_get_local_storage(void);
void doca_dpa_dev_yield(void);
void doca_dpa_dev_thread_reschedule(void);
void doca_dpa_dev_thread_finish(void);
void doca_dpa_dev_thread_notify(doca_dpa_dev_notification_completion_t comp_handle);
void doca_dpa_dev_log(doca_dpa_dev_log_level_t log_level, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void doca_dpa_dev_trace(uint64_t arg1, uint64_t arg2, uint64_t arg3, uint64_t arg4, uint64_t arg5);
void doca_dpa_dev_trace_flush(void);
void doca_dpa_dev_hash_table_add(doca_dpa_dev_hash_table_t ht_handle, uint32_t key, uint64_t value);
void doca_dpa_dev_hash_table_remove(doca_dpa_dev_hash_table_t ht_handle, uint32_t key);
int doca_dpa_dev_hash_table_find(doca_dpa_dev_hash_table_t ht_handle, uint32_t key, uint64_t *value);
int doca_dpa_dev_get_completion(doca_dpa_dev_completion_t dpa_comp_handle,
                                doca_dpa_dev_completion_element_t *comp_element);
doca_dpa_dev_completion_type_t doca_dpa_dev_get_completion_type(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_get_completion_user_data(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_get_completion_immediate(doca_dpa_dev_completion_element_t comp_element);
void doca_dpa_dev_completion_ack(doca_dpa_dev_completion_t dpa_comp_handle, uint64_t num_comp);
void doca_dpa_dev_completion_request_notification(doca_dpa_dev_completion_t dpa_comp_handle);
uint32_t doca_dpa_dev_completion_element_get_swqe_opcode(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_srqn(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_qpn(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_wqe_counter(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_received_bytes(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_error_syndrome(doca_dpa_dev_completion_element_t comp_element);
uint32_t doca_dpa_dev_completion_element_get_vendor_error_syndrome(doca_dpa_dev_completion_element_t comp_element);
uint64_t doca_dpa_dev_completion_element_get_timestamp(doca_dpa_dev_completion_element_t comp_element);
void doca_dpa_dev_thread_retrigger(void);
int doca_dpa_dev_thread_get_completion_id_from_event_channel(void);

#define DOCA_DPA_DEV_LOG_ERR(...) doca_dpa_dev_log(DOCA_DPA_DEV_LOG_LEVEL_ERROR, __VA_ARGS__)
#define DOCA_DPA_DEV_LOG_WARN(...) doca_dpa_dev_log(DOCA_DPA_DEV_LOG_LEVEL_WARNING, __VA_ARGS__)
#define DOCA_DPA_DEV_LOG_INFO(...) doca_dpa_dev_log(DOCA_DPA_DEV_LOG_LEVEL_INFO, __VA_ARGS__)
#define DOCA_DPA_DEV_LOG_DBG(...) doca_dpa_dev_log(DOCA_DPA_DEV_LOG_LEVEL_DEBUG, __VA_ARGS__)

#endif
