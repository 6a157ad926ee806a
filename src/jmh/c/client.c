/* What a C program would do in place of the Java benchmarks. Usage: client NAME MILLISECONDS */
#include <doca_dev.h>
#include <doca_dpa.h>
#include <doca_sync_event.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "ring_host.h"
#include "timing.h"

#define COPY_BYTES (1 << 20)

extern struct doca_dpa_app *bench;
extern doca_dpa_func_t sum, nothing;

static struct doca_dev *device;
static struct doca_dpa *dpa;
static struct doca_sync_event *done;
static doca_dpa_dev_uintptr_t buffer;
static _Alignas(4096) unsigned char host[COPY_BYTES];

static void rpc(void) {
    uint64_t result;
    MUST(doca_dpa_rpc(dpa, sum, &result, buffer, (uint64_t)2, 3));
    if (result != buffer + 5)
        errx(EXIT_FAILURE, "the RPC's result is wrong");
}

static void round_trip(void) {
    static uint64_t launches;
    MUST(doca_dpa_kernel_launch_update_set(dpa, NULL, 0, done, launches + 1, 1, nothing, buffer, (uint64_t)2, 3));
    MUST(doca_sync_event_wait_gt(done, launches++, UINT64_MAX));
}

static void copy(void) {
    MUST(doca_dpa_h2d_memcpy(dpa, buffer, host, COPY_BYTES));
    MUST(doca_dpa_d2h_memcpy(dpa, host, buffer, COPY_BYTES));
}

/* The emulator's first device has a DPA, and the end of the process releases everything. */
static void start(void) {
    struct doca_devinfo **devices;
    uint32_t count;
    MUST(doca_devinfo_create_list(&devices, &count));
    MUST(doca_dev_open(devices[0], &device));
    MUST(doca_dpa_create(device, &dpa));
    MUST(doca_dpa_set_app(dpa, bench));
    MUST(doca_dpa_start(dpa));
    MUST(doca_dpa_mem_alloc(dpa, COPY_BYTES, &buffer));
    MUST(doca_sync_event_create(&done));
    MUST(doca_sync_event_add_subscriber_location_cpu(done, device));
    MUST(doca_sync_event_add_publisher_location_dpa(done, dpa));
    MUST(doca_sync_event_start(done));
}

int main(int count, char **arguments) {
    if (count != 3)
        errx(2, "usage: client NAME MILLISECONDS");
    const char *name = arguments[1];
    double milliseconds = atof(arguments[2]);
    start();
    if (strcmp(name, "stream.ringC") == 0) {
        open_ring(device, dpa);
        MEASURE(name, ring_request, RING_BATCH, milliseconds);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "rpc.c") == 0 || strcmp(name, "emulator.rpcC") == 0 || strcmp(name, "stream.rpcC") == 0)
        MEASURE(name, rpc, 1000, milliseconds);
    else if (strcmp(name, "emulator.roundTripC") == 0)
        MEASURE(name, round_trip, 100, milliseconds);
    else if (strcmp(name, "emulator.copyC") == 0)
        MEASURE(name, copy, 100, milliseconds);
    else
        errx(2, "there is no benchmark %s", name);
    return EXIT_SUCCESS;
}
