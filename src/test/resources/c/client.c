/* A host program that knows only DOCA's API. It runs kernels/basics.c, built as the app "basics". */
#include <doca_dev.h>
#include <doca_dpa.h>
#include <doca_sync_event.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        doca_error_t status = (call);                                                                                  \
        if (status != DOCA_SUCCESS) {                                                                                  \
            fprintf(stderr, "%s: %s\n", #call, doca_error_get_name(status));                                           \
            exit(EXIT_FAILURE);                                                                                        \
        }                                                                                                              \
    } while (0)

extern struct doca_dpa_app *basics;
extern doca_dpa_func_t square, total;

static struct doca_dev *open_device(void) {
    struct doca_devinfo **list;
    struct doca_dev *dev = NULL;
    uint32_t count;
    CHECK(doca_devinfo_create_list(&list, &count));
    for (uint32_t i = 0; i < count && dev == NULL; i++)
        if (doca_dpa_cap_is_supported(list[i]) == DOCA_SUCCESS)
            CHECK(doca_dev_open(list[i], &dev));
    CHECK(doca_devinfo_destroy_list(list));
    return dev;
}

int main(void) {
    struct doca_dev *dev = open_device();
    struct doca_dpa *dpa;
    CHECK(doca_dpa_create(dev, &dpa));
    CHECK(doca_dpa_set_app(dpa, basics));
    CHECK(doca_dpa_start(dpa));

    struct doca_sync_event *done;
    CHECK(doca_sync_event_create(&done));
    CHECK(doca_sync_event_add_publisher_location_dpa(done, dpa));
    CHECK(doca_sync_event_add_subscriber_location_cpu(done, dev));
    CHECK(doca_sync_event_start(done));

    uint64_t values[] = {1, 2, 3, 4}, sum;
    doca_dpa_dev_uintptr_t buffer;
    CHECK(doca_dpa_mem_alloc(dpa, sizeof(values), &buffer));
    CHECK(doca_dpa_h2d_memcpy(dpa, buffer, values, sizeof(values)));
    CHECK(doca_dpa_kernel_launch_update_set(dpa, NULL, 0, done, 7, 4, square, buffer));
    CHECK(doca_sync_event_wait_gt(done, 6, UINT64_MAX));
    CHECK(doca_dpa_rpc(dpa, total, &sum, buffer, 4));
    printf("%" PRIu64 "\n", sum);

    CHECK(doca_dpa_mem_free(dpa, buffer));
    CHECK(doca_sync_event_destroy(done));
    CHECK(doca_dpa_destroy(dpa));
    CHECK(doca_dev_close(dev));
    return EXIT_SUCCESS;
}
