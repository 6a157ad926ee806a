/* The part of FlexIO that DOCA DPA programs call directly. The types are inferred from how NVIDIA's samples use them.
 */
#ifndef FLEXIO_H_
#define FLEXIO_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    FLEXIO_STATUS_SUCCESS,
    FLEXIO_STATUS_FAILED
} flexio_status;

/* One application's share of the execution units, as a DPA resources file gives it. */
struct flexio_resource;

flexio_status flexio_resources_create(const char *app_key, const char *text, size_t size,
                                      struct flexio_resource **resource);
flexio_status flexio_resources_destroy(struct flexio_resource *resource);
int flexio_resources_get_eugs_num(struct flexio_resource *resource);
int flexio_resources_get_eus_num(struct flexio_resource *resource);
uint32_t *flexio_resources_get_eus(struct flexio_resource *resource);

#ifdef __cplusplus
}
#endif

#endif
