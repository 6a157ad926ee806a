#include "hazards.h"

#include <doca4j_emu.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "log.h"

#define MAX_LISTED 256
#define LIST_IS_FULL "emulator: there are too many hazards to list. Fix those before this line, and run again."

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char listed[MAX_LISTED][EMU_HAZARD_BYTES];
static unsigned listed_count;

/* Returns the line that it added, or NULL. */
static const char *add_if_new(const char *text) {
    if (listed_count == MAX_LISTED)
        return NULL;
    for (unsigned i = 0; i < listed_count; i++)
        if (strcmp(listed[i], text) == 0)
            return NULL;
    const char *line = listed_count == MAX_LISTED - 1 ? LIST_IS_FULL : text;
    snprintf(listed[listed_count++], sizeof(*listed), "%s", line);
    return line;
}

void emu_list_hazard(const char *text, bool warns) {
    pthread_mutex_lock(&lock);
    const char *line = add_if_new(text);
    pthread_mutex_unlock(&lock);
    /* Without a log, a call that fails for the hazard cannot say why. */
    if (line && (warns || !emu_has_sdk_backend()))
        emu_warn("hazard", line);
}

doca_error_t emu_call_hazard(bool strict, doca_error_t status, const char *format, ...) {
    char text[EMU_HAZARD_BYTES];
    char *rule = text + snprintf(text, sizeof(text), "%s: ", emu_current_call()->function);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rule, sizeof(text) - (size_t)(rule - text), format, arguments);
    va_end(arguments);
    emu_list_hazard(text, !strict);
    return strict ? emu_fail(status, "hazard: %s", rule) : DOCA_SUCCESS;
}

char *doca4j_emu_hazards(void) {
    pthread_mutex_lock(&lock);
    char *text = emu_alloc(listed_count * sizeof(*listed) + 1), *end = text;
    for (unsigned i = 0; i < listed_count; i++)
        end = stpcpy(stpcpy(end, listed[i]), "\n");
    pthread_mutex_unlock(&lock);
    return text;
}

void doca4j_emu_clear_hazards(void) {
    pthread_mutex_lock(&lock);
    listed_count = 0;
    pthread_mutex_unlock(&lock);
}
