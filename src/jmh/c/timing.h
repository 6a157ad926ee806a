/* The measuring loop of the C baselines. */
#ifndef TIMING_H
#define TIMING_H

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* For a DOCA call, after whose failure there is nothing to measure. */
#define MUST(call) ((call) == DOCA_SUCCESS ? (void)0 : errx(EXIT_FAILURE, "%s failed", #call))

static inline double now_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Inlined with its operation, and the clock is read once in a batch. */
static inline __attribute__((always_inline)) double time_each(void (*operation)(void), int batch, double milliseconds) {
    double start = now_nanoseconds(), elapsed;
    uint64_t count = 0;
    do {
        for (int i = 0; i < batch; i++)
            operation();
        count += (uint64_t)batch;
        elapsed = now_nanoseconds() - start;
    } while (elapsed < milliseconds * 1e6);
    return elapsed / (double)count;
}

/* Warms up, then prints the name and the mean time of one operation in nanoseconds. */
#define MEASURE(name, operation, batch, milliseconds)                                                                  \
    (time_each(operation, batch, (milliseconds) / 4),                                                                  \
     printf("%s %f\n", name, time_each(operation, batch, milliseconds)))

#endif
