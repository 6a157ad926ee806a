#include "core/call/log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

#include "core/call/call.h"

#define REQUIRE_LEVEL(level) EMU_REQUIRE(is_level(level), INVALID_VALUE, "%u is no log level", level)

static _Atomic uint32_t sdk_limit = DOCA_LOG_LEVEL_INFO, application_limit = DOCA_LOG_LEVEL_INFO;
static atomic_int last_source;

static bool is_level(uint32_t level) {
    return level % 10 == 0 && level >= DOCA_LOG_LEVEL_DISABLE && level <= DOCA_LOG_LEVEL_TRACE;
}

static doca_error_t create(FILE *file, int fd, bool is_sdk, struct doca_log_backend **backend) {
    EMU_REQUIRE(file != NULL || fcntl(fd, F_GETFD) >= 0, INVALID_VALUE, "the file is not open");
    struct doca_log_backend settings = {.file = file,
                                        .fd = fd,
                                        .is_sdk = is_sdk,
                                        .most_severe = DOCA_LOG_LEVEL_CRIT,
                                        .least_severe = is_sdk ? sdk_limit : application_limit};
    EMU_RETURN(backend, emu_log_add_backend(&settings));
}

static doca_error_t set_limit(bool is_sdk, uint32_t level) {
    REQUIRE_LEVEL(level);
    *(is_sdk ? &sdk_limit : &application_limit) = level;
    for (struct doca_log_backend *backend = emu_log_backends(); backend; backend = backend->next)
        if (backend->is_sdk == is_sdk && backend->most_severe <= level)
            backend->least_severe = level;
    return DOCA_SUCCESS;
}

doca_error_t doca_log_backend_create_with_file(FILE *fptr, struct doca_log_backend **backend) {
    return create(fptr, -1, false, backend);
}

doca_error_t doca_log_backend_create_with_fd(int fd, struct doca_log_backend **backend) {
    return create(NULL, fd, false, backend);
}

doca_error_t doca_log_backend_create_with_file_sdk(FILE *fptr, struct doca_log_backend **backend) {
    return create(fptr, -1, true, backend);
}

doca_error_t doca_log_backend_create_with_fd_sdk(int fd, struct doca_log_backend **backend) {
    return create(NULL, fd, true, backend);
}

doca_error_t doca_log_backend_create_standard(void) {
    struct doca_log_backend *backend;
    return create(stdout, -1, false, &backend);
}

doca_error_t doca_log_backend_set_level_lower_limit(struct doca_log_backend *backend, uint32_t level) {
    EMU_NOT_NULL(backend);
    REQUIRE_LEVEL(level);
    backend->least_severe = level;
    return DOCA_SUCCESS;
}

doca_error_t doca_log_backend_set_sdk_level(struct doca_log_backend *backend, uint32_t level) {
    return doca_log_backend_set_level_lower_limit(backend, level);
}

doca_error_t doca_log_backend_set_level_upper_limit(struct doca_log_backend *backend, uint32_t upper_limit) {
    EMU_NOT_NULL(backend);
    REQUIRE_LEVEL(upper_limit);
    backend->most_severe = upper_limit < DOCA_LOG_LEVEL_CRIT ? DOCA_LOG_LEVEL_CRIT : upper_limit;
    return DOCA_SUCCESS;
}

doca_error_t doca_log_level_set_global_lower_limit(uint32_t level) {
    return set_limit(false, level);
}

uint32_t doca_log_level_get_global_lower_limit(void) {
    return application_limit;
}

doca_error_t doca_log_level_set_global_sdk_limit(uint32_t level) {
    return set_limit(true, level);
}

uint32_t doca_log_level_get_global_sdk_limit(void) {
    return sdk_limit;
}

doca_error_t doca_log_register_source(const char *source_name, int *source) {
    EMU_NOT_NULL(source_name);
    EMU_RETURN(source, ++last_source);
}

doca_error_t doca_log_unregister_source(int source) {
    EMU_REQUIRE(source > 0 && source <= last_source, INVALID_VALUE, "%d is no log source", source);
    return DOCA_SUCCESS;
}

doca_error_t doca_log(uint32_t level, int source, const char *fname, int line, const char *func, const char *format,
                      ...) {
    (void)source;
    REQUIRE_LEVEL(level);
    EMU_REQUIRE(fname && func && format, INVALID_VALUE, "a string is NULL");
    char text[900];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    emu_log(false, level, basename(fname), line, func, text);
    return DOCA_SUCCESS;
}
