/* How the tests' DPA threads count on an event of the host's. */
#include <doca_dpa_dev_sync_event.h>

/* An add would go through the NIC, which DPA threads should avoid. So an event must have only one such writer. */
static inline uint64_t raise_by(doca_dpa_dev_sync_event_t event, uint64_t amount) {
    uint64_t count;
    doca_dpa_dev_sync_event_get(event, &count);
    doca_dpa_dev_sync_event_update_set(event, count + amount);
    return count + amount;
}
