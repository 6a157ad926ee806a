/* Takes the hazards that the device's runtime has found, and hands them to the host program. */
#include <stdio.h>

#include "core/call/log.h"
#include "process.h"

static void read_hazard(const struct emu_process *process, uint32_t index, char text[EMU_HAZARD_BYTES]) {
    snprintf(text, EMU_HAZARD_BYTES, "%.*s", EMU_HAZARD_BYTES - 1, process->shared->hazards[index]);
}

static void warn_of_gap(const char *text) {
    emu_log(true, DOCA_LOG_LEVEL_WARNING, "emulator", 0, "strict", text);
}

void emu_process_list_hazards(struct emu_process *process) {
    if (process->checked && process->shared->checker_is_full && !process->full_checker_reported) {
        process->full_checker_reported = true;
        warn_of_gap("A context has more threads at once than the checker can tell apart, so some cannot be checked "
                    "for races and write-backs. Test with fewer than 2,000 threads.");
    }
    uint32_t count = process->shared->hazard_count;
    for (char text[EMU_HAZARD_BYTES]; process->hazards_listed < count && process->hazards_listed < EMU_MAX_HAZARDS;) {
        read_hazard(process, process->hazards_listed++, text);
        emu_list_hazard(text, !process->strict);
    }
}

doca_error_t emu_process_report_hazards(struct emu_process *process) {
    emu_process_list_hazards(process);
    doca_error_t status = DOCA_SUCCESS;
    for (char text[EMU_HAZARD_BYTES]; process->strict && process->hazards_reported < process->hazards_listed;) {
        read_hazard(process, process->hazards_reported++, text);
        /* A fault is already an error, and the context must still be destroyed. */
        if (process->faulted)
            emu_log(true, DOCA_LOG_LEVEL_WARNING, "emulator", 0, "hazard", text);
        else
            status = emu_fail(DOCA_ERROR_UNEXPECTED, "hazard: %s", text);
    }
    return status;
}

void emu_process_report_gaps(const struct emu_process *process) {
    struct doca_dpa_app *app = process->dpa->app;
    bool is_old = app->description->version < DOCA4J_EMU_APP_WITH_ATTRIBUTES;
    if (!process->strict || app->gaps_reported || (process->checked && !is_old))
        return;
    app->gaps_reported = true;
    char text[EMU_HAZARD_BYTES];
    const char *reason = is_old               ? "by an earlier doca4j, so its memory accesses and process attributes"
                         : process->sanitized ? "with ASan, so its races, write-backs, windows and stack"
                                              : "without instrumentation, so its memory accesses";
    snprintf(text, sizeof(text), "The app %s was built %s cannot be checked. Build it again in strict mode%s.",
             app->description->name, reason,
             process->sanitized ? ", without sanitizers" : ", which for Makefile.dpa is DPA_STRICT=true");
    warn_of_gap(text);
}
