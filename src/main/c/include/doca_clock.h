/* Which clocks a device can stamp completions with. */
#ifndef DOCA_CLOCK_H_
#define DOCA_CLOCK_H_

#include <doca_error.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_devinfo;

doca_error_t doca_clock_cap_nic_free_running_is_supported(const struct doca_devinfo *devinfo);
doca_error_t doca_clock_cap_nic_real_time_is_supported(const struct doca_devinfo *devinfo);

#ifdef __cplusplus
}
#endif

#endif
