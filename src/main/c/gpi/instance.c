/* GPI instances and their domains. */
#include "gpi.h"

#include "core/process/region.h"

doca_error_t doca_gpi_create(struct doca_dev *dev, struct doca_gpi **gpi) {
    EMU_CALL(dev, EMU_DEV);
    const struct emu_function *function = &dev->info->function;
    EMU_REQUIRE(function->profile->dpa_target && emu_has_rdma(function), INITIALIZATION,
                "GPI needs a device with a DPA and RDMA");
    EMU_NEW(gpi, EMU_GPI);
    emu_need(*gpi, (*gpi)->dev = dev);
    (*gpi)->num_domains = (*gpi)->port_num = 1;
    return DOCA_SUCCESS;
}

#define DEFINE_INSTANCE_SETTER(name)                                                                                   \
    doca_error_t doca_gpi_set_##name(struct doca_gpi *gpi, uint64_t value) {                                           \
        EMU_CALL(gpi, EMU_GPI);                                                                                        \
        EMU_NOT_STARTED(gpi);                                                                                          \
        gpi->name = value;                                                                                             \
        return DOCA_SUCCESS;                                                                                           \
    }

DEFINE_INSTANCE_SETTER(num_domains)
DEFINE_INSTANCE_SETTER(enable_err_monitor)
DEFINE_INSTANCE_SETTER(gid_index)
DEFINE_INSTANCE_SETTER(port_num)

/* The inner context takes settings, but the emulator runs nothing on it. */
doca_error_t doca_gpi_get_dpa(struct doca_gpi *gpi, struct doca_dpa **dpa) {
    EMU_CALL(gpi, EMU_GPI);
    EMU_NOT_STARTED(gpi);
    if (gpi->dpa == NULL) {
        struct doca_dpa *inner = emu_object_new(EMU_DPA, sizeof(*inner));
        inner->dev = gpi->dev;
        inner->base = inner;
        inner->log_level = DOCA_DPA_DEV_LOG_LEVEL_INFO;
        emu_need(gpi, gpi->dpa = inner);
        /* It lives and dies inside the instance, so the trace does not follow it. */
        call_.created = NULL;
    }
    EMU_RETURN(dpa, gpi->dpa);
}

doca_error_t doca_gpi_start(struct doca_gpi *gpi) {
    EMU_CALL(gpi, EMU_GPI);
    EMU_NOT_STARTED(gpi);
    REQUIRE_COUNT(gpi->num_domains, 1);
    EMU_REQUIRE(gpi->gid_index < EMU_GID_COUNT && gpi->port_num == 1 && gpi->enable_err_monitor <= 1, INVALID_VALUE,
                "the device has port 1 and GIDs 0 to %d, and a flag is 0 or 1", EMU_GID_COUNT - 1);
    gpi->started = true;
    return DOCA_SUCCESS;
}

doca_error_t doca_gpi_stop(struct doca_gpi *gpi) {
    EMU_CALL(gpi, EMU_GPI);
    EMU_STARTED(gpi);
    EMU_TRY(emu_check_unused(gpi));
    gpi->started = false;
    return DOCA_SUCCESS;
}

doca_error_t doca_gpi_destroy(struct doca_gpi *gpi) {
    EMU_CALL(gpi, EMU_GPI);
    EMU_TRY(emu_check_unused(gpi));
    EMU_NOT_STARTED(gpi);
    if (gpi->dpa) {
        emu_drop_need(gpi, gpi->dpa);
        free(gpi->dpa->log_path);
        free(gpi->dpa->trace_path);
        emu_object_free(gpi->dpa);
    }
    return emu_object_destroy(gpi);
}

EMU_DEFINE_SETTINGS(doca_gpi_domain_attr, EMU_GPI_DOMAIN_ATTR)

#define DEFINE_DOMAIN_SETTER(name)                                                                                     \
    doca_error_t doca_gpi_domain_attr_set_##name(struct doca_gpi_domain_attr *attr, uint64_t value) {                  \
        EMU_STORE(attr, EMU_GPI_DOMAIN_ATTR, name, value);                                                             \
    }

DEFINE_DOMAIN_SETTER(num_ep)
DEFINE_DOMAIN_SETTER(num_binds)
DEFINE_DOMAIN_SETTER(bind_size)
DEFINE_DOMAIN_SETTER(enable_ro)
DEFINE_DOMAIN_SETTER(num_channels)

doca_error_t doca_gpi_domain_create(struct doca_gpi *gpi, struct doca_gpi_domain_attr *attr,
                                    struct doca_gpi_domain **domain) {
    EMU_CALL(gpi, EMU_GPI);
    EMU_LIVE(attr, EMU_GPI_DOMAIN_ATTR);
    EMU_STARTED(gpi);
    REQUIRE_COUNT(attr->num_ep, 1);
    REQUIRE_COUNT(attr->num_binds, 1);
    REQUIRE_COUNT(attr->num_channels, 1);
    EMU_REQUIRE(attr->bind_size > 0 && attr->enable_ro <= 1, INVALID_VALUE,
                "the bind size is 0, or a flag is not 0 or 1");
    EMU_REQUIRE(gpi->object.users < gpi->num_domains, INVALID_VALUE, "the instance has all its %lu domains",
                gpi->num_domains);
    EMU_NEW(domain, EMU_GPI_DOMAIN);
    emu_need(*domain, (*domain)->gpi = gpi);
    (*domain)->settings = *attr;
    (*domain)->binds = emu_alloc(attr->num_binds * sizeof(struct bind));
    return DOCA_SUCCESS;
}

static void detach(struct doca_gpi_domain *domain, struct bind *bind) {
    for (uint64_t ep = 0; bind->local && ep < domain->settings.num_ep; ep++)
        emu_drop_need(domain, bind->remote[ep]);
    emu_drop_need(domain, bind->local);
    free(bind->remote);
    *bind = (struct bind){0};
}

doca_error_t doca_gpi_domain_destroy(struct doca_gpi_domain *domain) {
    EMU_CALL(domain, EMU_GPI_DOMAIN);
    EMU_TRY(emu_check_unused(domain));
    for (uint64_t id = 0; id < domain->settings.num_binds; id++)
        detach(domain, &domain->binds[id]);
    free(domain->binds);
    return emu_object_destroy(domain);
}

static doca_error_t check_mmap(const struct doca_gpi_domain *domain, const struct doca_mmap *mmap, bool is_local) {
    EMU_LIVE(mmap, EMU_MMAP);
    EMU_REQUIRE(mmap->started && (mmap->bytes != NULL) == is_local && emu_mmap_is_on(mmap, domain->gpi->dev),
                INVALID_VALUE, "the mmap must be started, %s, and on the instance's device",
                is_local ? "local" : "imported");
    EMU_REQUIRE(mmap->length <= domain->settings.bind_size, INVALID_VALUE,
                "the mmap is larger than the bind size of %lu bytes", domain->settings.bind_size);
    return DOCA_SUCCESS;
}

#define REQUIRE_BIND(domain, id)                                                                                       \
    EMU_REQUIRE((id) < (domain)->settings.num_binds && (domain)->binds[id].local, INVALID_VALUE,                       \
                "the domain has no bind %lu", id)

doca_error_t doca_gpi_domain_attach_local_mmap(struct doca_gpi_domain *domain, struct doca_mmap *mmap,
                                               uint64_t *bind_id) {
    EMU_CALL(domain, EMU_GPI_DOMAIN);
    EMU_NOT_NULL(bind_id);
    EMU_TRY(check_mmap(domain, mmap, true));
    uint64_t id = 0;
    while (id < domain->settings.num_binds && domain->binds[id].local)
        id++;
    EMU_REQUIRE(id < domain->settings.num_binds, INVALID_VALUE, "the domain has all its %lu binds", id);
    domain->binds[id] = (struct bind){mmap, emu_alloc(domain->settings.num_ep * sizeof(struct doca_mmap *))};
    emu_need(domain, mmap);
    EMU_RETURN(bind_id, id);
}

doca_error_t doca_gpi_domain_attach_remote_mmap(struct doca_gpi_domain *domain, uint64_t ep, struct doca_mmap *mmap,
                                                uint64_t bind_id) {
    EMU_CALL(domain, EMU_GPI_DOMAIN);
    EMU_TRY(check_mmap(domain, mmap, false));
    REQUIRE_ENDPOINT(domain, ep);
    REQUIRE_BIND(domain, bind_id);
    EMU_REQUIRE(domain->binds[bind_id].remote[ep] == NULL, INVALID_VALUE,
                "the bind has memory for this endpoint already");
    emu_need(domain, domain->binds[bind_id].remote[ep] = mmap);
    return DOCA_SUCCESS;
}

doca_error_t doca_gpi_domain_detach_mmap(struct doca_gpi_domain *domain, uint64_t bind_id) {
    EMU_CALL(domain, EMU_GPI_DOMAIN);
    REQUIRE_BIND(domain, bind_id);
    detach(domain, &domain->binds[bind_id]);
    return DOCA_SUCCESS;
}
