/* The entry points that doca4j adds to every app, for what the host cannot do by itself. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>

/* The host can read only events that it subscribes to, so this follows a launch that completes on any other. */
__dpa_global__ void doca4j_relay(uint64_t event, uint64_t value, uint64_t adds) {
    if (event == 0)
        return;
    if (adds)
        doca_dpa_dev_sync_event_update_add(event, value);
    else
        doca_dpa_dev_sync_event_update_set(event, value);
}

/* Only device code can notify a thread. `extension` is 0 for a base context. */
__dpa_rpc__ uint64_t doca4j_wake(doca_dpa_dev_t extension, doca_dpa_dev_notification_completion_t thread) {
    if (extension)
        doca_dpa_dev_device_set(extension);
    doca_dpa_dev_thread_notify(thread);
    return 0;
}
