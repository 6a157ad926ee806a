/*
 * Linked into every app. The host can read only events that it subscribes to, so it learns of a launch that
 * completes on any other event by launching this kernel after it.
 */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>

__dpa_global__ void doca4j_relay(uint64_t event, uint64_t value, uint64_t adds) {
    if (event == 0)
        return;
    if (adds)
        doca_dpa_dev_sync_event_update_add(event, value);
    else
        doca_dpa_dev_sync_event_update_set(event, value);
}
