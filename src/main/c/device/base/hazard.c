#include "hazard.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "image.h"
#include "source.h"

/* The compiler may make several calls of one line. */
#define MAX_PLACES (4 * EMU_MAX_HAZARDS)
#define TOO_MANY "emulator: a context has too many hazards to list. Fix those before this line, and run again."

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_new(const void *place, const char *rule) {
    static struct { const void *place, *rule; } known[MAX_PLACES];
    static unsigned count;
    for (unsigned i = 0; i < count; i++)
        if (known[i].place == place && known[i].rule == rule)
            return false;
    if (count == MAX_PLACES)
        return false;
    known[count].place = place;
    known[count++].rule = rule;
    return true;
}

/* Looking the line up takes milliseconds, which the watchdog must not count against the kernel. */
bool hazard_find_line(const void *caller, char *line, size_t size) {
    if (self == NULL)
        return source_find_line(caller, line, size);
    uint64_t started_at = self->started_at, paused_at = emu_clock(CLOCK_MONOTONIC_COARSE);
    self->started_at = 0;
    bool found = source_find_line(caller, line, size);
    self->started_at = started_at ? started_at + emu_clock(CLOCK_MONOTONIC_COARSE) - paused_at : 0;
    return found;
}

static int write_place(char *text, const void *caller, const char *kernel) {
    char line[128];
    if (caller && hazard_find_line(caller, line, sizeof(line)))
        return sprintf(text, "%s, in %.100s: ", line, kernel);
    return sprintf(text, "%.100s: ", kernel ? kernel : "launches");
}

static void publish(struct emu_notices *notices, const char *text) {
    uint32_t count = notices->count;
    if (count >= EMU_MAX_HAZARDS)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(notices->texts[i], text) == 0)
            return;
    strcpy(notices->texts[count], count == EMU_MAX_HAZARDS - 1 ? TOO_MANY : text);
    notices->count++;
    /* This only hurries the warning, so it may be lost. */
    struct emu_message notice = {.op = EMU_HAZARD_ADDED};
    send(device.requests, &notice, offsetof(struct emu_message, data), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void hazard_publish(const char *text) {
    pthread_mutex_lock(&lock);
    publish(&device.shared->hazards, text);
    pthread_mutex_unlock(&lock);
}

static void notice(struct emu_notices *notices, const void *caller, const char *kernel, const char *format,
                   va_list arguments) {
    if (image_is_unchecked(caller))
        return;
    pthread_mutex_lock(&lock);
    if (notices->count < EMU_MAX_HAZARDS && is_new(caller ? caller : kernel, format)) {
        char text[EMU_HAZARD_BYTES];
        int length = write_place(text, caller, kernel);
        vsnprintf(text + length, sizeof(text) - (size_t)length, format, arguments);
        publish(notices, text);
    }
    pthread_mutex_unlock(&lock);
}

void device_hazard(const void *caller, const char *kernel, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    notice(&device.shared->hazards, caller, kernel, format, arguments);
    va_end(arguments);
}

void device_doubt(const void *caller, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    notice(&device.shared->doubts, caller, self->entry->name, format, arguments);
    va_end(arguments);
}
