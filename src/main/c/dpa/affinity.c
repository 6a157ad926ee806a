/* Where threads may run: EU affinities, EU-group affinities, and the validation resources that bound them. */
#include <doca4j_emu.h>
#include <string.h>

#include "dpa.h"

struct id_list {
    uint32_t count;
    uint32_t ids[EU_COUNT];
};

struct doca_dpa_resources {
    struct emu_object object;
    struct id_list eus, groups;
};

static doca_error_t set(struct affinity *affinity, bool is_set, uint32_t id) {
    affinity->is_set = is_set;
    affinity->id = id;
    return DOCA_SUCCESS;
}

static doca_error_t get(const struct affinity *affinity, uint32_t *id) {
    EMU_REQUIRE(affinity->is_set, INVALID_VALUE, "the affinity is not set");
    EMU_RETURN(id, affinity->id);
}

#define DEFINE_AFFINITY(type, kind, getter_const)                                                                      \
    doca_error_t type##_create(struct doca_dpa *dpa, struct type **affinity) {                                         \
        EMU_CALL(dpa, EMU_DPA);                                                                                        \
        EMU_NEW(affinity, kind);                                                                                       \
        emu_need(*affinity, (*affinity)->affinity.dpa = dpa);                                                          \
        return DOCA_SUCCESS;                                                                                           \
    }                                                                                                                  \
    doca_error_t type##_destroy(struct type *affinity) {                                                               \
        EMU_CALL(affinity, kind);                                                                                      \
        return emu_object_destroy(affinity);                                                                           \
    }                                                                                                                  \
    doca_error_t type##_set(struct type *affinity, uint32_t id) {                                                      \
        EMU_CALL(affinity, kind);                                                                                      \
        return set(&affinity->affinity, true, id);                                                                     \
    }                                                                                                                  \
    doca_error_t type##_clear(struct type *affinity) {                                                                 \
        EMU_CALL(affinity, kind);                                                                                      \
        return set(&affinity->affinity, false, 0);                                                                     \
    }                                                                                                                  \
    doca_error_t type##_get(getter_const struct type *affinity, uint32_t *id) {                                        \
        EMU_CALL(affinity, kind);                                                                                      \
        return get(&affinity->affinity, id);                                                                           \
    }

DEFINE_AFFINITY(doca_dpa_eu_affinity, EMU_EU_AFFINITY, )
DEFINE_AFFINITY(doca_dpa_eu_group_affinity, EMU_EU_GROUP_AFFINITY, const)

static bool contains(const struct id_list *list, uint32_t id) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->ids[i] == id)
            return true;
    return false;
}

doca_error_t check_affinity(const struct doca_dpa *dpa, const struct affinity *affinity) {
    if (affinity == NULL || !affinity->is_set)
        return DOCA_SUCCESS;
    bool is_eu = affinity->object.kind == EMU_EU_AFFINITY;
    const char *what = is_eu ? "EU" : "EU group";
    const struct doca_dpa_resources *allowed = dpa->base->resources;
    EMU_REQUIRE(allowed == NULL || contains(is_eu ? &allowed->eus : &allowed->groups, affinity->id), INVALID_VALUE,
                "%s %u is outside the validation resources", what, affinity->id);
    EMU_REQUIRE(affinity->id < (is_eu ? EU_COUNT : EU_GROUPS), DRIVER, "%s %u is not available", what, affinity->id);
    EMU_HAZARD_IF(is_eu && affinity->id >= EMU_DEVICE_UNITS, is_strict(dpa), DRIVER,
                  "a BlueField-3 has no usable execution unit %u. Pin threads to the units 0 to %d.", affinity->id,
                  EMU_DEVICE_UNITS - 1);
    return DOCA_SUCCESS;
}

static void fill(struct id_list *list, const uint32_t *ids, uint32_t count) {
    for (list->count = 0; list->count < count; list->count++)
        list->ids[list->count] = ids[list->count];
}

struct doca_dpa_resources *doca4j_emu_resources_create(const uint32_t *eus, uint32_t num_eus, const uint32_t *groups,
                                                       uint32_t num_groups) {
    __attribute__((cleanup(emu_call_end))) struct emu_call call = {.function = __func__};
    if (emu_call_begin(&call, NULL, EMU_NOTHING) != DOCA_SUCCESS || num_eus > EU_COUNT || num_groups > EU_GROUPS)
        return NULL;
    struct doca_dpa_resources *resources = emu_object_new(EMU_RESOURCES, sizeof(*resources));
    fill(&resources->eus, eus, num_eus);
    fill(&resources->groups, groups, num_groups);
    return resources;
}

doca_error_t doca_dpa_resources_destroy(struct doca_dpa_resources *resources) {
    EMU_CALL(resources, EMU_RESOURCES);
    return emu_object_destroy(resources);
}

doca_error_t doca_dpa_set_validation_resources(struct doca_dpa *dpa, struct doca_dpa_resources *resources) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_LIVE(resources, EMU_RESOURCES);
    EMU_NOT_STARTED(dpa);
    emu_drop_need(dpa, dpa->resources);
    emu_need(dpa, dpa->resources = resources);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_get_validation_resources(const struct doca_dpa *dpa, struct doca_dpa_resources **resources) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(resources, dpa->base->resources);
}

static doca_error_t copy_ids(const struct id_list *list, uint32_t capacity, uint32_t *out) {
    EMU_NOT_NULL(out);
    EMU_REQUIRE(capacity >= list->count, INVALID_VALUE, "the array needs room for %u ids", list->count);
    memcpy(out, list->ids, list->count * sizeof(*out));
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_resources_get_num_eus(const struct doca_dpa_resources *resources, uint32_t *num_eus) {
    EMU_CALL(resources, EMU_RESOURCES);
    EMU_RETURN(num_eus, resources->eus.count);
}

doca_error_t doca_dpa_resources_get_eus(const struct doca_dpa_resources *resources, uint32_t num_eus, uint32_t *eus) {
    EMU_CALL(resources, EMU_RESOURCES);
    return copy_ids(&resources->eus, num_eus, eus);
}

doca_error_t doca_dpa_resources_get_num_eu_groups(const struct doca_dpa_resources *resources, uint32_t *num_eu_groups) {
    EMU_CALL(resources, EMU_RESOURCES);
    EMU_RETURN(num_eu_groups, resources->groups.count);
}

doca_error_t doca_dpa_resources_get_eu_groups(const struct doca_dpa_resources *resources, uint32_t num_eu_groups,
                                              uint32_t *eu_groups) {
    EMU_CALL(resources, EMU_RESOURCES);
    return copy_ids(&resources->groups, num_eu_groups, eu_groups);
}
