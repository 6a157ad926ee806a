/* DPA resources files. The emulator reads none, so these calls serve programs that take such a file as an option. */
#include <libflexio/flexio.h>
#include <stdio.h>

flexio_status flexio_resources_create(const char *app_key, const char *text, size_t size,
                                      struct flexio_resource **resource) {
    (void)app_key, (void)text, (void)size;
    if (resource != NULL)
        *resource = NULL;
    fputs("doca4j emulator: DPA resources files are not supported. Run without one.\n", stderr);
    return FLEXIO_STATUS_FAILED;
}

flexio_status flexio_resources_destroy(struct flexio_resource *resource) {
    return resource == NULL ? FLEXIO_STATUS_SUCCESS : FLEXIO_STATUS_FAILED;
}

int flexio_resources_get_eugs_num(struct flexio_resource *resource) {
    (void)resource;
    return 0;
}

int flexio_resources_get_eus_num(struct flexio_resource *resource) {
    (void)resource;
    return 0;
}

uint32_t *flexio_resources_get_eus(struct flexio_resource *resource) {
    (void)resource;
    return NULL;
}
