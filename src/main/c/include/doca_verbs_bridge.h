/* The libibverbs objects behind those of DOCA Verbs. */
#ifndef DOCA_VERBS_BRIDGE_H_
#define DOCA_VERBS_BRIDGE_H_

#include <doca_verbs.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ibv_pd;

struct ibv_pd *doca_verbs_bridge_verbs_pd_get_ibv_pd(const struct doca_verbs_pd *verbs_pd);

#ifdef __cplusplus
}
#endif

#endif
