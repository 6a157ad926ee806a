/* What the files of libdoca_gpi share. DOCA publishes no limits or defaults, so all of them are the emulator's own. */
#ifndef EMU_GPI_H_
#define EMU_GPI_H_

#include <doca_gpi.h>

#include "core/fabric/endpoint.h"

/* From 3.6, doca_gpi_gpu_channel_get gives a handle that must be exported before a kernel can use it. */
#define CPU_SIDE_BIT (EMU_RELEASE_NUMBER >= 306 ? 1ull << 63 : 0)
#define MAX_COUNT UINT16_MAX

struct doca_gpi {
    struct emu_object object;
    struct doca_dev *dev;
    struct doca_dpa *dpa;
    bool started;
    uint64_t num_domains, enable_err_monitor, gid_index, port_num;
};

struct doca_gpi_domain_attr {
    struct emu_object object;
    uint64_t num_ep, num_binds, bind_size, enable_ro, num_channels;
};

struct bind {
    struct doca_mmap *local;
    /* One for each endpoint. */
    struct doca_mmap **remote;
};

struct doca_gpi_domain {
    struct emu_object object;
    struct doca_gpi *gpi;
    struct doca_gpi_domain_attr settings;
    struct bind *binds;
};

struct doca_gpi_channel_attr {
    struct emu_object object;
    uint64_t sq_wqe_num, srq_wqe_num, gpu_wqe_num, num_counters, num_signals, low_latency,
        pending_credits_writeback_shift, srq_repost_mask;
};

struct doca_gpi_channel {
    struct emu_object object;
    struct doca_gpi_domain *domain;
    struct doca_gpi_channel_attr settings;
    uint64_t *counters, *signals;
    uint64_t pending;
    /* Why the first operation to fail did so, or 0. */
    uint32_t syndrome;
    struct gpi_endpoint {
        struct emu_endpoint endpoint;
        struct doca_gpi_channel *channel;
    } endpoints[];
};

#define REQUIRE_COUNT(value, least)                                                                                    \
    EMU_REQUIRE((value) - (least) <= MAX_COUNT - (least), INVALID_VALUE, #value " must be %d to %d", least, MAX_COUNT)
#define REQUIRE_ENDPOINT(domain, index)                                                                                \
    EMU_REQUIRE((index) < (domain)->settings.num_ep, INVALID_VALUE, "the domain has %lu endpoints",                    \
                (domain)->settings.num_ep)

#endif
