#include "log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "device/base/hazard.h"
#include "device/base/runtime_call.h"

#define MAX_RECORD_BYTES 2048
#define TRACE_BUFFER_RECORDS 32

static uint64_t trace_buffer[TRACE_BUFFER_RECORDS][5];
static unsigned buffered_records;

static void send_line(void) {
    size_t length = self->log_length - (self->log_line[self->log_length - 1] == '\n');
    dprintf(EMU_FD_LOG, "%.*s\n", (int)length, self->log_line);
    self->log_length = 0;
}

static void append_to_line(const char *text) {
    for (; *text; text++) {
        self->log_line[self->log_length++] = *text;
        if (*text == '\n' || self->log_length == LOG_LINE_BYTES)
            send_line();
    }
}

/* The record holds a prefix already. Returns the length of the whole text, as printf does. */
static int print(char record[MAX_RECORD_BYTES], const char *format, va_list arguments, const void *caller) {
    size_t prefix = strlen(record);
    int wanted = vsnprintf(record + prefix, MAX_RECORD_BYTES - prefix, format, arguments);
    size_t length = strlen(record);
    if (length == 0)
        return wanted;
    if (prefix + (size_t)wanted >= MAX_RECORD_BYTES)
        record[length - 1] = '\n';
    bool ends_line = record[length - 1] == '\n';
    self->unfinished_log = ends_line ? NULL : caller;
    /* Outside strict mode each call is a line, so that no text is lost to a crash. */
    if (device.strict)
        append_to_line(record);
    else
        dprintf(EMU_FD_LOG, "%.*s\n", (int)(length - ends_line), record);
    return wanted;
}

void doca_dpa_dev_log(doca_dpa_dev_log_level_t log_level, const char *format, ...) {
    static const char *const tags[] = {"ERR", "WRN", "INF", "DBG"};
    if (log_level < DOCA_DPA_DEV_LOG_LEVEL_ERROR || (int)log_level > device.log_level)
        return;
    RUNTIME_CALL();
    char record[MAX_RECORD_BYTES];
    sprintf(record, "/%3x/[DOCA][DPA DEVICE][%s] ", self->id, tags[(log_level - DOCA_DPA_DEV_LOG_LEVEL_ERROR) / 10]);
    va_list arguments;
    va_start(arguments, format);
    print(record, format, arguments, CALLER);
    va_end(arguments);
}

int doca4j_emu_vprintf(const char *format, va_list arguments) {
    RUNTIME_CALL();
    return print((char[MAX_RECORD_BYTES]){0}, format, arguments, CALLER);
}

int doca4j_emu_printf(const char *format, ...) {
    RUNTIME_CALL();
    va_list arguments;
    va_start(arguments, format);
    int length = print((char[MAX_RECORD_BYTES]){0}, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

void log_end_run(void) {
    if (self->unfinished_log == NULL)
        return;
    KERNEL_HAZARD(self->unfinished_log,
                  "the kernel ends in the middle of a log line. A device sends a line only at its "
                  "newline, and adds none. End the text with \\n.");
    self->unfinished_log = NULL;
    if (self->log_length > 0)
        send_line();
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
