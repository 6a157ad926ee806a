/* Writes log lines in DOCA's format to the backends. */
#include "log.h"

#include "call.h"

/* Backends are never destroyed, so the list needs no lock. */
static _Atomic(struct doca_log_backend *) backends;

struct doca_log_backend *emu_log_add_backend(const struct doca_log_backend *settings) {
    struct doca_log_backend *backend = emu_alloc(sizeof(*backend));
    *backend = *settings;
    while (!atomic_compare_exchange_weak(&backends, &backend->next, backend))
        continue;
    return backend;
}

struct doca_log_backend *emu_log_backends(void) {
    return backends;
}

void emu_log(bool is_sdk, uint32_t level, const char *file, int line, const char *function, const char *text) {
    static const char *const tags[] = {"CRT", "ERR", "WRN", "INF", "DBG", "TRC"};
    struct timespec now;
    struct tm local;
    char record[1024];
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &local);
    for (struct doca_log_backend *backend = backends; backend; backend = backend->next) {
        if (backend->is_sdk != is_sdk || level < backend->most_severe || level > backend->least_severe)
            continue;
        snprintf(record, sizeof(record), "[%02d:%02d:%02d:%06ld][%d][DOCA][%s][%s:%d][%s] %s", local.tm_hour,
                 local.tm_min, local.tm_sec, now.tv_nsec / 1000, gettid(), tags[(level - DOCA_LOG_LEVEL_CRIT) / 10],
                 file, line, function, text);
        if (backend->file) {
            fprintf(backend->file, "%s\n", record);
            fflush(backend->file);
        } else {
            dprintf(backend->fd, "%s\n", record);
        }
    }
}

bool emu_has_sdk_backend(void) {
    for (struct doca_log_backend *backend = backends; backend; backend = backend->next)
        if (backend->is_sdk)
            return true;
    return false;
}

void emu_warn(const char *topic, const char *text) {
    if (emu_has_sdk_backend())
        emu_log(true, DOCA_LOG_LEVEL_WARNING, "emulator", 0, topic, text);
    else
        fprintf(stderr, "doca4j emulator: %s: %s\n", topic, text);
}
