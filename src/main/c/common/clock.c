/* The emulated devices stamp completions with a free-running clock, and have no real-time one. */
#include <doca_clock.h>

#include "core/model.h"

doca_error_t doca_clock_cap_nic_free_running_is_supported(const struct doca_devinfo *devinfo) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return DOCA_SUCCESS;
}

doca_error_t doca_clock_cap_nic_real_time_is_supported(const struct doca_devinfo *devinfo) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return emu_answer(DOCA_ERROR_NOT_SUPPORTED);
}
