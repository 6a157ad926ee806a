/* Takes the hazards that the device's runtime has found, and hands them to the host program. */
#include <stdio.h>

#include "core/call/log.h"
#include "process.h"

/* Kernels can write to the shared memory, so a text there may lack its end. */
static void read_notice(const struct emu_notices *notices, uint32_t index, char text[EMU_HAZARD_BYTES]) {
    snprintf(text, EMU_HAZARD_BYTES, "%.*s", EMU_HAZARD_BYTES - 1, notices->texts[index]);
}

static uint32_t count_of(const struct emu_notices *notices) {
    uint32_t count = notices->count;
    return count < EMU_MAX_HAZARDS ? count : EMU_MAX_HAZARDS;
}

static void warn_of_gap(const char *text) {
    emu_warn("strict", text);
}

/* A program that only uses a stream or a packet handler makes no call that could fail, until it closes. */
static bool is_of_handler(const char *text) {
    return strstr(text, ", in doca4j_handler_") != NULL || strstr(text, ", in doca4j_packet_handler_") != NULL;
}

void emu_process_list_hazards(struct emu_process *process) {
    if (process->checked && process->shared->checker_is_full && !process->full_checker_reported) {
        process->full_checker_reported = true;
        warn_of_gap("A context has more threads at once than the checker can tell apart, so some cannot be checked "
                    "for races and write-backs. Test with fewer than 2,000 threads.");
    }
    char text[EMU_HAZARD_BYTES];
    while (process->hazards_listed < count_of(&process->shared->hazards)) {
        read_notice(&process->shared->hazards, process->hazards_listed++, text);
        emu_list_hazard(text, !process->strict || is_of_handler(text));
    }
    while (process->doubts_logged < count_of(&process->shared->doubts)) {
        read_notice(&process->shared->doubts, process->doubts_logged++, text);
        emu_warn("doubt", text);
    }
}

doca_error_t emu_process_report_hazards(struct emu_process *process) {
    emu_process_list_hazards(process);
    doca_error_t status = DOCA_SUCCESS;
    for (char text[EMU_HAZARD_BYTES]; process->strict && process->hazards_reported < process->hazards_listed;) {
        read_notice(&process->shared->hazards, process->hazards_reported++, text);
        /* A fault is already an error, and the context must still be destroyed. */
        if (process->faulted)
            emu_warn("hazard", text);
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
    const char *fix = process->sanitized ? "A build without sanitizers checks those."
                                         : "Build it again, without DPA_STRICT=false or --no-strict.";
    snprintf(text, sizeof(text), "The app %s was built %s cannot be checked. %s", app->description->name, reason, fix);
    warn_of_gap(text);
}
