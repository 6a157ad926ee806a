#ifndef EMU_LOG_H_
#define EMU_LOG_H_

#include <doca_log.h>
#include <stdbool.h>

struct doca_log_backend {
    struct doca_log_backend *next;
    FILE *file;
    int fd;
    /* A backend takes either the library's messages or the application's. */
    bool is_sdk;
    /* It takes the levels from most_severe to least_severe. */
    _Atomic uint32_t most_severe, least_severe;
};

struct doca_log_backend *emu_log_add_backend(const struct doca_log_backend *settings);
struct doca_log_backend *emu_log_backends(void);
void emu_log(bool is_sdk, uint32_t level, const char *file, int line, const char *function, const char *text);

bool emu_has_sdk_backend(void);

/* Logs a warning of the emulator's own. It goes to stderr if the program has set up no log for the SDK. */
void emu_warn(const char *topic, const char *text);

#endif
