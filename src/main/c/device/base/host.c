#include "host.h"

#include <errno.h>
#include <sys/socket.h>

#include "death.h"

/* The host has gone, and the main thread will end the process in good order. */
static _Noreturn void await_exit(void) {
    for (;;)
        pause();
}

uint64_t request_host(struct emu_message *request, const char *function) {
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    if (TEMP_FAILURE_RETRY(send(device.requests, request, sizeof(*request), MSG_NOSIGNAL)) <= 0 ||
        TEMP_FAILURE_RETRY(recv(device.requests, request, sizeof(*request), 0)) <= 0)
        await_exit();
    pthread_mutex_unlock(&one_at_a_time);
    RULE(request->length == 0, "%s: %s", function, request->data);
    return request->arg[0];
}
