/* Doorbell pages. */
#ifndef DOCA_UAR_H_
#define DOCA_UAR_H_

#include <doca_error.h>
#include <doca_types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dpa;
struct doca_uar;

doca_error_t doca_uar_dpa_create(struct doca_dpa *dpa, struct doca_uar **uar);
doca_error_t doca_uar_destroy(struct doca_uar *uar);
doca_error_t doca_uar_id_get(const struct doca_uar *uar, uint32_t *id);

#ifdef __cplusplus
}
#endif

#endif
