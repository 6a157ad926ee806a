/* Capability and limit queries. */
#include "dpa.h"

#define REQUIRE_FEATURE(devinfo, feature)                                                                              \
    EMU_CALL(devinfo, EMU_DEVINFO);                                                                                    \
    EMU_TRY(emu_answer((devinfo)->function.profile->feature ? DOCA_SUCCESS : DOCA_ERROR_NOT_SUPPORTED))

static uint64_t whole_seconds(uint32_t watchdog_milliseconds) {
    return watchdog_milliseconds ? ((uint64_t)watchdog_milliseconds + 999) / 1000 : UINT32_MAX;
}

doca_error_t doca_dpa_cap_is_supported(const struct doca_devinfo *devinfo) {
    REQUIRE_FEATURE(devinfo, dpa_target);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_cap_get_max_kernel_time_alive_supported(const struct doca_devinfo *devinfo, uint64_t *value) {
    REQUIRE_FEATURE(devinfo, dpa_target);
    EMU_RETURN(value, whole_seconds(emu_watchdog_milliseconds()));
}

doca_error_t doca_dpa_cap_event_channel_is_supported(const struct doca_devinfo *devinfo) {
    REQUIRE_FEATURE(devinfo, has_event_channels);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_cap_get_max_num_event_channels(const struct doca_devinfo *devinfo, uint32_t *max_event_channels) {
    REQUIRE_FEATURE(devinfo, has_event_channels);
    EMU_RETURN(max_event_channels, MAX_EVENT_CHANNELS);
}

doca_error_t doca_dpa_cap_get_max_num_completions_per_event_channel(const struct doca_devinfo *devinfo,
                                                                    uint32_t *max_completions) {
    REQUIRE_FEATURE(devinfo, has_event_channels);
    EMU_RETURN(max_completions, MAX_COMPLETIONS_PER_CHANNEL);
}

doca_error_t doca_dpa_get_max_threads_per_kernel(const struct doca_dpa *dpa, unsigned int *value) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(value, is_strict(dpa) ? EMU_DEVICE_THREADS_PER_LAUNCH : EMU_MAX_THREADS_PER_LAUNCH);
}

doca_error_t doca_dpa_get_kernel_max_run_time(const struct doca_dpa *dpa, unsigned long long *value) {
    EMU_CALL(dpa, EMU_DPA);
    const struct emu_process *process = dpa->base->process;
    EMU_RETURN(value, whole_seconds(process ? process->watchdog_milliseconds : emu_watchdog_milliseconds()));
}

doca_error_t doca_dpa_get_core_num(struct doca_dpa *dpa, unsigned int *num_cores) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(num_cores, CORES);
}

doca_error_t doca_dpa_get_num_eus_per_core(struct doca_dpa *dpa, unsigned int *eus_per_core) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(eus_per_core, EUS_PER_CORE);
}

doca_error_t doca_dpa_get_total_num_eus_available(struct doca_dpa *dpa, unsigned int *total_num_eus) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(total_num_eus, EMU_DEVICE_UNITS);
}
