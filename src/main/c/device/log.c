/* Log lines and trace records of kernels. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "device.h"

#define TRACE_BUFFER_RECORDS 32

static uint64_t trace_buffer[TRACE_BUFFER_RECORDS][5];
static unsigned buffered_records;

void doca_dpa_dev_log(doca_dpa_dev_log_level_t log_level, const char *format, ...) {
    static const char *const tags[] = {"ERR", "WRN", "INF", "DBG"};
    if (log_level < DOCA_DPA_DEV_LOG_LEVEL_ERROR || (int)log_level > device.log_level)
        return;
    RUNTIME_CALL();
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    dprintf(EMU_FD_LOG, "/%3u/[DOCA][DPA DEVICE][%s] %.*s\n", self->rank,
            tags[(log_level - DOCA_DPA_DEV_LOG_LEVEL_ERROR) / 10], (int)length, text);
}

static void send_records(void) {
    for (unsigned i = 0; i < buffered_records; i++) {
        const uint64_t *record = trace_buffer[i];
        dprintf(EMU_FD_TRACE, "[DOCA][DPA DEVICE][TRC] %#lx %#lx %#lx %#lx %#lx\n", record[0], record[1], record[2],
                record[3], record[4]);
    }
    buffered_records = 0;
}

void doca_dpa_dev_trace(uint64_t arg1, uint64_t arg2, uint64_t arg3, uint64_t arg4, uint64_t arg5) {
    LOCKED_CALL();
    memcpy(trace_buffer[buffered_records++], (uint64_t[]){arg1, arg2, arg3, arg4, arg5}, sizeof(*trace_buffer));
    if (buffered_records == TRACE_BUFFER_RECORDS)
        send_records();
}

void doca_dpa_dev_trace_flush(void) {
    LOCKED_CALL();
    send_records();
}
