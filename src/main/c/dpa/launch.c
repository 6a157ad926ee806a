/* Kernel launches. */
#include <doca4j_emu.h>
#include <stdarg.h>

#include "dpa.h"

static _Atomic uint32_t peak_threads;

doca_error_t find_function(const struct doca_dpa *dpa, doca_dpa_func_t *key, bool is_rpc,
                           const struct doca4j_emu_function **found) {
    EMU_NOT_NULL(key);
    EMU_REQUIRE(dpa->base->app != NULL, BAD_STATE, "the context has no app");
    const struct doca4j_emu_function *function = dpa->base->app->description->functions;
    while (function->name && function->key != key)
        function++;
    EMU_REQUIRE(function->name != NULL, DRIVER, "the function is not in the app of this context");
    EMU_FORBID(function->is_rpc != is_rpc, INVALID_VALUE, "%s is not a %s function", function->name,
               is_rpc ? "__dpa_rpc__" : "__dpa_global__");
    EMU_REQUIRE(function->packed_size <= EMU_MAX_ARGUMENT_BYTES, INVALID_VALUE, "%s takes over %d bytes of arguments",
                function->name, EMU_MAX_ARGUMENT_BYTES);
    EMU_RETURN(found, function);
}

static doca_error_t check_event(const struct doca_dpa *dpa, const struct doca_sync_event *event, bool is_wait) {
    if (event == NULL)
        return DOCA_SUCCESS;
    EMU_LIVE(event, EMU_SYNC_EVENT);
    EMU_FORBID(!event->started, BAD_STATE, "an event is not started");
    EMU_FORBID((is_wait ? event->subscriber : event->publisher) != EMU_ON_DPA || event->dpa->base != dpa->base,
               INVALID_VALUE, "this context is not the %s",
               is_wait ? "subscriber of the wait event" : "publisher of the completion event");
    return DOCA_SUCCESS;
}

static void count_threads(struct emu_process *process, unsigned threads) {
    process->launch_threads_submitted += threads;
    uint32_t unfinished = (uint32_t)(process->launch_threads_submitted - process->shared->launch_threads_finished);
    if (unfinished > peak_threads)
        peak_threads = unfinished;
}

static doca_error_t launch(struct doca_dpa *dpa, const struct doca_sync_event *wait_event, uint64_t threshold,
                           const struct doca_sync_event *done_event, uint64_t count, bool adds, unsigned threads,
                           doca_dpa_func_t *key, va_list arguments) {
    EMU_REQUIRE(threshold <= EMU_MAX_WAIT_THRESHOLD, INVALID_VALUE, "the wait threshold is over %d",
                EMU_MAX_WAIT_THRESHOLD);
    EMU_REQUIRE(threads >= 1 && threads <= EMU_MAX_THREADS_PER_LAUNCH, INVALID_VALUE, "a launch takes 1 to %d threads",
                EMU_MAX_THREADS_PER_LAUNCH);
    EMU_TRY(check_event(dpa, wait_event, true));
    EMU_TRY(check_event(dpa, done_event, false));
    const struct doca4j_emu_function *function = NULL;
    EMU_TRY(find_function(dpa, key, false, &function));
    EMU_HAZARD_IF(threads > EMU_DEVICE_THREADS_PER_LAUNCH, is_strict(dpa), INVALID_VALUE,
                  "%s is launched with more than %d threads, which is all that a BlueField-3 may allow. Use fewer, or "
                  "take the number from the context's limits.",
                  function->name, EMU_DEVICE_THREADS_PER_LAUNCH);
    struct emu_message message = {.op = EMU_LAUNCH,
                                  .length = function->packed_size,
                                  .arg = {
                                      [EMU_LAUNCH_FUNCTION] = function_index(dpa, function),
                                      [EMU_LAUNCH_THREADS] = threads,
                                      [EMU_LAUNCH_WAIT_EVENT] = emu_handle_of(wait_event),
                                      [EMU_LAUNCH_THRESHOLD] = threshold,
                                      [EMU_LAUNCH_DONE_EVENT] = emu_handle_of(done_event),
                                      [EMU_LAUNCH_COUNT] = count,
                                      [EMU_LAUNCH_ADDS] = adds,
                                  }};
    function->pack(message.data, arguments);
    count_threads(dpa->base->process, threads);
    return emu_process_tell(dpa->base->process, &message);
}

#define DEFINE_LAUNCH(name, adds)                                                                                      \
    doca_error_t name(struct doca_dpa *dpa, struct doca_sync_event *wait_event, uint64_t wait_threshold,               \
                      struct doca_sync_event *comp_event, uint64_t comp_count, unsigned int num_threads,               \
                      doca_dpa_func_t *func, ...) {                                                                    \
        REPORTING_CALL(dpa);                                                                                           \
        va_list arguments;                                                                                             \
        va_start(arguments, func);                                                                                     \
        doca_error_t status =                                                                                          \
            launch(dpa, wait_event, wait_threshold, comp_event, comp_count, adds, num_threads, func, arguments);       \
        va_end(arguments);                                                                                             \
        return status;                                                                                                 \
    }

DEFINE_LAUNCH(doca_dpa_kernel_launch_update_set, false)
DEFINE_LAUNCH(doca_dpa_kernel_launch_update_add, true)

uint32_t doca4j_emu_take_peak_launch_threads(void) {
    return atomic_exchange(&peak_threads, 0);
}
