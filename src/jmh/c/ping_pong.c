/* The floor of an emulated RPC: two processes that spin on shared memory. Usage: ping_pong NAME MILLISECONDS */
#include <err.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "timing.h"

static struct {
    _Alignas(64) _Atomic uint64_t ping;
    _Alignas(64) _Atomic uint64_t pong;
} * shared;

static void await(_Atomic uint64_t *word, uint64_t value) {
    while (atomic_load_explicit(word, memory_order_acquire) != value)
        continue;
}

static void exchange(void) {
    static uint64_t sent;
    atomic_store_explicit(&shared->ping, ++sent, memory_order_release);
    await(&shared->pong, sent);
}

int main(int count, char **arguments) {
    if (count != 3)
        errx(2, "usage: ping_pong NAME MILLISECONDS");
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot start the second process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (uint64_t next = 1;; next++) {
            await(&shared->ping, next);
            atomic_store_explicit(&shared->pong, next, memory_order_release);
        }
    }
    MEASURE(arguments[1], exchange, 100, atof(arguments[2]));
    return EXIT_SUCCESS;
}
