#include <doca_error.h>
#include <doca_version.h>
#include <stddef.h>

#define ERROR(name, description) [DOCA_ERROR_##name] = {"DOCA_ERROR_" #name, description}

static const struct {
    const char *name, *description;
} errors[] = {
    [DOCA_SUCCESS] = {"DOCA_SUCCESS", "The call succeeded"},
    ERROR(UNKNOWN, "The cause is not known"),
    ERROR(NOT_PERMITTED, "The call is not allowed on this object"),
    ERROR(IN_USE, "Something else still uses the object"),
    ERROR(NOT_SUPPORTED, "The device or release lacks this feature"),
    ERROR(AGAIN, "The call may succeed later"),
    ERROR(INVALID_VALUE, "An argument is not valid"),
    ERROR(NO_MEMORY, "Memory ran out"),
    ERROR(INITIALIZATION, "A resource could not be set up"),
    ERROR(TIME_OUT, "The wait ran out of time"),
    ERROR(SHUTDOWN, "The object is shutting down"),
    ERROR(CONNECTION_RESET, "The peer reset the connection"),
    ERROR(CONNECTION_ABORTED, "The connection was given up"),
    ERROR(CONNECTION_INPROGRESS, "The connection is still being made"),
    ERROR(NOT_CONNECTED, "There is no connection"),
    ERROR(NO_LOCK, "A lock could not be taken"),
    ERROR(NOT_FOUND, "No such resource exists"),
    ERROR(IO_FAILED, "A transfer failed"),
    ERROR(BAD_STATE, "The object is in the wrong state for this call"),
    ERROR(UNSUPPORTED_VERSION, "The versions do not fit together"),
    ERROR(OPERATING_SYSTEM, "A system call failed"),
    ERROR(DRIVER, "The driver reported a failure"),
    ERROR(UNEXPECTED, "Something happened that should not"),
    ERROR(ALREADY_EXIST, "The resource exists already"),
    ERROR(FULL, "No room is left"),
    ERROR(EMPTY, "Nothing is available"),
    ERROR(IN_PROGRESS, "The work has begun and is not finished"),
    ERROR(TOO_BIG, "The request is too large"),
    ERROR(AUTHENTICATION, "The credentials were refused"),
    ERROR(BAD_CONFIG, "The settings do not fit together"),
    ERROR(SKIPPED, "Some data was left out"),
    ERROR(DEVICE_FATAL_ERROR, "The device has failed"),
};

#define IS_KNOWN(error) ((size_t)(error) < sizeof(errors) / sizeof(*errors))

const char *doca_error_get_name(doca_error_t error) {
    return IS_KNOWN(error) ? errors[error].name : "No such error code";
}

const char *doca_error_get_descr(doca_error_t error) {
    return IS_KNOWN(error) ? errors[error].description : "No such error code";
}

const char *doca_version_runtime(void) {
    return EMU_RELEASE;
}
