/* The host side of DOCA DPA: the union of releases 3.0 and 3.6. */
#ifndef DOCA_DPA_H_
#define DOCA_DPA_H_

#include <doca_error.h>
#include <doca_types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_buf;
struct doca_dev;
struct doca_devinfo;
struct doca_dpa;
struct doca_dpa_app;
struct doca_dpa_async_ops;
struct doca_dpa_completion;
struct doca_dpa_eu_affinity;
struct doca_dpa_eu_group_affinity;
struct doca_dpa_hash_table;
struct doca_dpa_notification_completion;
struct doca_dpa_resources;
struct doca_dpa_tg;
struct doca_dpa_thread;
struct doca_sync_event;

#define DOCA_DPA_COMPLETION_LOG_MAX_USER_DATA 24

enum doca_dpa_dev_log_level {
    DOCA_DPA_DEV_LOG_LEVEL_DISABLE = 10,
    DOCA_DPA_DEV_LOG_LEVEL_ERROR = 30,
    DOCA_DPA_DEV_LOG_LEVEL_WARNING = 40,
    DOCA_DPA_DEV_LOG_LEVEL_INFO = 50,
    DOCA_DPA_DEV_LOG_LEVEL_DEBUG = 60,
};

typedef enum doca_dpa_dev_log_level doca_dpa_dev_log_level_t;
typedef uint64_t doca_dpa_dev_t;
typedef uint64_t doca_dpa_dev_uintptr_t;
typedef uint64_t doca_dpa_dev_hash_table_t;
typedef uint64_t doca_dpa_dev_completion_t;
typedef uint64_t doca_dpa_dev_async_ops_t;
typedef uint64_t doca_dpa_dev_notification_completion_t;
typedef void doca_dpa_func_t(void);

doca_error_t doca_dpa_cap_is_supported(const struct doca_devinfo *devinfo);
doca_error_t doca_dpa_create(struct doca_dev *dev, struct doca_dpa **dpa);
doca_error_t doca_dpa_destroy(struct doca_dpa *dpa);
doca_error_t doca_dpa_start(struct doca_dpa *dpa);
doca_error_t doca_dpa_stop(struct doca_dpa *dpa);
doca_error_t doca_dpa_set_app(struct doca_dpa *dpa, struct doca_dpa_app *app);
doca_error_t doca_dpa_get_app(struct doca_dpa *dpa, struct doca_dpa_app **app);
doca_error_t doca_dpa_app_get_name(struct doca_dpa_app *app, char *app_name, uint32_t *app_name_len);
doca_error_t doca_dpa_set_log_level(struct doca_dpa *dpa, doca_dpa_dev_log_level_t log_level);
doca_error_t doca_dpa_get_log_level(struct doca_dpa *dpa, doca_dpa_dev_log_level_t *log_level);
doca_error_t doca_dpa_log_file_set_path(struct doca_dpa *dpa, const char *file_path);
doca_error_t doca_dpa_log_file_get_path(struct doca_dpa *dpa, char *file_path, uint32_t *file_path_len);
doca_error_t doca_dpa_trace_file_set_path(struct doca_dpa *dpa, const char *file_path);
doca_error_t doca_dpa_trace_file_get_path(struct doca_dpa *dpa, char *file_path, uint32_t *file_path_len);
doca_error_t doca_dpa_get_max_threads_per_kernel(const struct doca_dpa *dpa, unsigned int *value);
doca_error_t doca_dpa_get_kernel_max_run_time(const struct doca_dpa *dpa, unsigned long long *value);
doca_error_t doca_dpa_device_extend(struct doca_dpa *dpa, struct doca_dev *other_dev, struct doca_dpa **extended_dpa);
doca_error_t doca_dpa_get_dpa_handle(struct doca_dpa *dpa, doca_dpa_dev_t *handle);
doca_error_t doca_dpa_get_uar_id(const struct doca_dpa *dpa, uint32_t *uar_id);
doca_error_t doca_dpa_kernel_launch_update_set(struct doca_dpa *dpa, struct doca_sync_event *wait_event,
                                               uint64_t wait_threshold, struct doca_sync_event *comp_event,
                                               uint64_t comp_count, unsigned int num_threads, doca_dpa_func_t *func,
                                               ...);
doca_error_t doca_dpa_kernel_launch_update_add(struct doca_dpa *dpa, struct doca_sync_event *wait_event,
                                               uint64_t wait_threshold, struct doca_sync_event *comp_event,
                                               uint64_t comp_count, unsigned int num_threads, doca_dpa_func_t *func,
                                               ...);
doca_error_t doca_dpa_rpc(struct doca_dpa *dpa, doca_dpa_func_t *func, uint64_t *retval, ...);
doca_error_t doca_dpa_peek_at_last_error(const struct doca_dpa *dpa);
doca_error_t doca_dpa_mem_alloc(struct doca_dpa *dpa, size_t size, doca_dpa_dev_uintptr_t *dev_ptr);
doca_error_t doca_dpa_mem_free(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dev_ptr);
doca_error_t doca_dpa_h2d_memcpy(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dst_ptr, void *src_ptr, size_t size);
doca_error_t doca_dpa_h2d_buf_memcpy(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dst_ptr, struct doca_buf *buf,
                                     size_t size);
doca_error_t doca_dpa_d2h_memcpy(struct doca_dpa *dpa, void *dst_ptr, doca_dpa_dev_uintptr_t src_ptr, size_t size);
doca_error_t doca_dpa_d2h_buf_memcpy(struct doca_dpa *dpa, struct doca_buf *buf, doca_dpa_dev_uintptr_t src_ptr,
                                     size_t size);
doca_error_t doca_dpa_memset(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dev_ptr, int value, size_t size);
doca_error_t doca_dpa_hash_table_create(struct doca_dpa *dpa, unsigned int num_entries,
                                        struct doca_dpa_hash_table **ht);
doca_error_t doca_dpa_hash_table_destroy(struct doca_dpa_hash_table *ht);
doca_error_t doca_dpa_hash_table_get_dpa_handle(struct doca_dpa_hash_table *ht, doca_dpa_dev_hash_table_t *ht_handle);
doca_error_t doca_dpa_get_core_num(struct doca_dpa *dpa, unsigned int *num_cores);
doca_error_t doca_dpa_get_num_eus_per_core(struct doca_dpa *dpa, unsigned int *eus_per_core);
doca_error_t doca_dpa_get_total_num_eus_available(struct doca_dpa *dpa, unsigned int *total_num_eus);
doca_error_t doca_dpa_eu_affinity_create(struct doca_dpa *dpa, struct doca_dpa_eu_affinity **affinity);
doca_error_t doca_dpa_eu_affinity_destroy(struct doca_dpa_eu_affinity *affinity);
doca_error_t doca_dpa_eu_affinity_set(struct doca_dpa_eu_affinity *affinity, unsigned int eu_id);
doca_error_t doca_dpa_eu_affinity_clear(struct doca_dpa_eu_affinity *affinity);
doca_error_t doca_dpa_eu_affinity_get(struct doca_dpa_eu_affinity *affinity, unsigned int *eu_id);
doca_error_t doca_dpa_thread_create(struct doca_dpa *dpa, struct doca_dpa_thread **dpa_thread);
doca_error_t doca_dpa_thread_destroy(struct doca_dpa_thread *dpa_thread);
doca_error_t doca_dpa_thread_set_func_arg(struct doca_dpa_thread *dpa_thread, doca_dpa_func_t *func, uint64_t arg);
doca_error_t doca_dpa_thread_get_func_arg(struct doca_dpa_thread *dpa_thread, doca_dpa_func_t **func, uint64_t *arg);
doca_error_t doca_dpa_thread_set_local_storage(struct doca_dpa_thread *dpa_thread, doca_dpa_dev_uintptr_t dev_ptr);
doca_error_t doca_dpa_thread_get_local_storage(struct doca_dpa_thread *dpa_thread, doca_dpa_dev_uintptr_t *dev_ptr);
doca_error_t doca_dpa_thread_set_affinity(struct doca_dpa_thread *dpa_thread,
                                          const struct doca_dpa_eu_affinity *affinity);
doca_error_t doca_dpa_thread_get_affinity(struct doca_dpa_thread *dpa_thread,
                                          const struct doca_dpa_eu_affinity **affinity);
doca_error_t doca_dpa_thread_start(struct doca_dpa_thread *dpa_thread);
doca_error_t doca_dpa_thread_stop(struct doca_dpa_thread *dpa_thread);
doca_error_t doca_dpa_thread_run(struct doca_dpa_thread *dpa_thread);
doca_error_t doca_dpa_thread_get_id(struct doca_dpa_thread *dpa_thread, uint32_t *dpa_thread_id);
doca_error_t doca_dpa_thread_group_create(struct doca_dpa *dpa, unsigned int num_threads, struct doca_dpa_tg **tg);
doca_error_t doca_dpa_thread_group_destroy(struct doca_dpa_tg *tg);
doca_error_t doca_dpa_thread_group_get_num_threads(struct doca_dpa_tg *tg, unsigned int *num_threads);
doca_error_t doca_dpa_thread_group_set_thread(struct doca_dpa_tg *tg, struct doca_dpa_thread *thread,
                                              unsigned int rank);
doca_error_t doca_dpa_thread_group_start(struct doca_dpa_tg *tg);
doca_error_t doca_dpa_thread_group_stop(struct doca_dpa_tg *tg);
doca_error_t doca_dpa_completion_create(struct doca_dpa *dpa, unsigned int queue_size,
                                        struct doca_dpa_completion **dpa_comp);
doca_error_t doca_dpa_completion_destroy(struct doca_dpa_completion *dpa_comp);
doca_error_t doca_dpa_completion_get_queue_size(struct doca_dpa_completion *dpa_comp, unsigned int *queue_size);
doca_error_t doca_dpa_completion_set_thread(struct doca_dpa_completion *dpa_comp, struct doca_dpa_thread *dpa_thread);
doca_error_t doca_dpa_completion_get_thread(struct doca_dpa_completion *dpa_comp, struct doca_dpa_thread **dpa_thread);
doca_error_t doca_dpa_completion_start(struct doca_dpa_completion *dpa_comp);
doca_error_t doca_dpa_completion_stop(struct doca_dpa_completion *dpa_comp);
doca_error_t doca_dpa_completion_get_dpa_handle(struct doca_dpa_completion *dpa_comp,
                                                doca_dpa_dev_completion_t *handle);
doca_error_t doca_dpa_async_ops_create(struct doca_dpa *dpa, unsigned int queue_size, uint64_t user_data,
                                       struct doca_dpa_async_ops **async_ops);
doca_error_t doca_dpa_async_ops_destroy(struct doca_dpa_async_ops *async_ops);
doca_error_t doca_dpa_async_ops_get_queue_size(struct doca_dpa_async_ops *async_ops, unsigned int *queue_size);
doca_error_t doca_dpa_async_ops_get_user_data(struct doca_dpa_async_ops *async_ops, uint64_t *user_data);
doca_error_t doca_dpa_async_ops_attach(struct doca_dpa_async_ops *async_ops, struct doca_dpa_completion *dpa_comp);
doca_error_t doca_dpa_async_ops_start(struct doca_dpa_async_ops *async_ops);
doca_error_t doca_dpa_async_ops_stop(struct doca_dpa_async_ops *async_ops);
doca_error_t doca_dpa_async_ops_get_dpa_handle(struct doca_dpa_async_ops *async_ops, doca_dpa_dev_async_ops_t *handle);
doca_error_t doca_dpa_notification_completion_create(struct doca_dpa *dpa, struct doca_dpa_thread *dpa_thread,
                                                     struct doca_dpa_notification_completion **notify_comp);
doca_error_t doca_dpa_notification_completion_destroy(struct doca_dpa_notification_completion *notify_comp);
doca_error_t doca_dpa_notification_completion_get_thread(struct doca_dpa_notification_completion *notify_comp,
                                                         struct doca_dpa_thread **dpa_thread);
doca_error_t doca_dpa_notification_completion_start(struct doca_dpa_notification_completion *notify_comp);
doca_error_t doca_dpa_notification_completion_stop(struct doca_dpa_notification_completion *notify_comp);
doca_error_t doca_dpa_notification_completion_get_dpa_handle(struct doca_dpa_notification_completion *notify_comp,
                                                             doca_dpa_dev_notification_completion_t *handle);
doca_error_t doca_dpa_cap_get_max_kernel_time_alive_supported(const struct doca_devinfo *devinfo, uint64_t *value);
doca_error_t doca_dpa_cap_event_channel_is_supported(const struct doca_devinfo *devinfo);
doca_error_t doca_dpa_cap_get_max_num_event_channels(const struct doca_devinfo *devinfo, uint32_t *max_event_channels);
doca_error_t doca_dpa_cap_get_max_num_completions_per_event_channel(const struct doca_devinfo *devinfo,
                                                                    uint32_t *max_completions);
doca_error_t doca_dpa_completion_get_id(const struct doca_dpa_completion *dpa_comp, uint32_t *id);
doca_error_t doca_dpa_eu_group_affinity_create(struct doca_dpa *dpa, struct doca_dpa_eu_group_affinity **affinity);
doca_error_t doca_dpa_eu_group_affinity_destroy(struct doca_dpa_eu_group_affinity *affinity);
doca_error_t doca_dpa_eu_group_affinity_set(struct doca_dpa_eu_group_affinity *affinity, uint32_t eu_group_id);
doca_error_t doca_dpa_eu_group_affinity_get(const struct doca_dpa_eu_group_affinity *affinity, uint32_t *eu_group_id);
doca_error_t doca_dpa_eu_group_affinity_clear(struct doca_dpa_eu_group_affinity *affinity);
doca_error_t doca_dpa_thread_set_group_affinity(struct doca_dpa_thread *dpa_thread,
                                                const struct doca_dpa_eu_group_affinity *affinity);
doca_error_t doca_dpa_thread_get_group_affinity(const struct doca_dpa_thread *dpa_thread,
                                                const struct doca_dpa_eu_group_affinity **affinity);
doca_error_t doca_dpa_thread_set_event_channel_enabled(struct doca_dpa_thread *dpa_thread, uint8_t enabled);
doca_error_t doca_dpa_thread_get_event_channel_enabled(const struct doca_dpa_thread *dpa_thread, uint8_t *enabled);
doca_error_t doca_dpa_thread_set_max_num_completions_per_event_channel(struct doca_dpa_thread *dpa_thread,
                                                                       uint32_t max_completions);
doca_error_t doca_dpa_thread_get_max_num_completions_per_event_channel(const struct doca_dpa_thread *dpa_thread,
                                                                       uint32_t *max_completions);
doca_error_t doca_dpa_set_validation_resources(struct doca_dpa *dpa, struct doca_dpa_resources *resources);
doca_error_t doca_dpa_get_validation_resources(const struct doca_dpa *dpa, struct doca_dpa_resources **resources);
doca_error_t doca_dpa_resources_destroy(struct doca_dpa_resources *resources);
doca_error_t doca_dpa_resources_get_num_eus(const struct doca_dpa_resources *resources, uint32_t *num_eus);
doca_error_t doca_dpa_resources_get_eus(const struct doca_dpa_resources *resources, uint32_t num_eus, uint32_t *eus);
doca_error_t doca_dpa_resources_get_num_eu_groups(const struct doca_dpa_resources *resources, uint32_t *num_eu_groups);
doca_error_t doca_dpa_resources_get_eu_groups(const struct doca_dpa_resources *resources, uint32_t num_eu_groups,
                                              uint32_t *eu_groups);

#ifdef __cplusplus
}
#endif

#endif
