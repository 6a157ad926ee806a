/* Memory that a queue lives in. */
#ifndef DOCA_UMEM_H_
#define DOCA_UMEM_H_

#include <doca_error.h>
#include <doca_types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dpa;
struct doca_umem;

doca_error_t doca_umem_dpa_create(struct doca_dpa *dpa, uint64_t address, size_t size, uint32_t access_flags,
                                  struct doca_umem **umem_obj);
doca_error_t doca_umem_destroy(struct doca_umem *umem_obj);
doca_error_t doca_umem_get_id(const struct doca_umem *umem_obj, uint32_t *umem_id);

#ifdef __cplusplus
}
#endif

#endif
