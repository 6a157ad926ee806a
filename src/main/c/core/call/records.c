/* The call trace and the list of violations, kept as text until a test takes them. */
#include "records.h"

#include <doca4j_emu.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "log.h"

/* A program that never looks must not grow without end. */
#define MAX_VIOLATION_BYTES (1 << 20)

struct journal {
    FILE *stream;
    char *text;
    size_t size;
};

/* Not the emulator's lock: a dying DPA process reports while a call may hold that. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct journal trace, violations;
static atomic_bool tracing;

static FILE *stream_of(struct journal *journal) {
    if (journal->stream == NULL && (journal->stream = open_memstream(&journal->text, &journal->size)) == NULL)
        abort();
    return journal->stream;
}

static char *take(struct journal *journal) {
    pthread_mutex_lock(&lock);
    fclose(stream_of(journal));
    char *text = journal->text;
    *journal = (struct journal){0};
    pthread_mutex_unlock(&lock);
    return text;
}

static void print_object(FILE *out, const struct emu_object *object, char separator) {
    if (object)
        fprintf(out, "%s#%" PRIu64, emu_kind_name(object->kind), object->id);
    fputc(separator, out);
}

void emu_trace_call(const struct emu_call *call) {
    if (!tracing)
        return;
    pthread_mutex_lock(&lock);
    FILE *out = stream_of(&trace);
    fprintf(out, "%s\t%d\t%d\t", call->function, call->status, call->injected);
    print_object(out, call->subject, '\t');
    print_object(out, call->created, '\t');
    print_object(out, call->destroyed, '\t');
    const struct emu_object *described = call->created ? call->created : call->subject;
    for (unsigned i = 0; described && i < described->need_count; i++)
        print_object(out, described->needs[i], ' ');
    fputc('\n', out);
    pthread_mutex_unlock(&lock);
}

void emu_violation(const char *where, const char *format, ...) {
    char text[600] = "violation: ";
    char *reason = text + sizeof("violation: ") - 1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(text) - (size_t)(reason - text), format, arguments);
    va_end(arguments);
    emu_log(true, DOCA_LOG_LEVEL_CRIT, "emulator", 0, where, text);
    pthread_mutex_lock(&lock);
    if (ftell(stream_of(&violations)) < MAX_VIOLATION_BYTES)
        fprintf(violations.stream, "%s: %s\n", where, reason);
    pthread_mutex_unlock(&lock);
}

void doca4j_emu_set_tracing(int enabled) {
    tracing = enabled;
}

char *doca4j_emu_take_trace(void) {
    return take(&trace);
}

char *doca4j_emu_take_violations(void) {
    return take(&violations);
}

void doca4j_emu_free(char *text) {
    free(text);
}
