#include <doca_dev.h>
#include <stdio.h>
#include <string.h>

#include "core/wire/port.h"

#define MAX_FUNCTIONS 4

struct devinfo_list {
    struct emu_object object;
    struct doca_devinfo *entries[MAX_FUNCTIONS + 1];
};

doca_error_t doca_devinfo_create_list(struct doca_devinfo ***dev_list, uint32_t *nb_devs) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NOT_NULL(dev_list);
    EMU_NOT_NULL(nb_devs);
    const struct emu_profile *profile = emu_current_profile();
    EMU_REQUIRE(profile != NULL, INVALID_VALUE, "DOCA4J_EMULATOR_PROFILE names no device profile");
    if (profile->ports == 0)
        return emu_answer(DOCA_ERROR_NOT_FOUND);
    struct doca_devinfo *entries[MAX_FUNCTIONS] = {0};
    *nb_devs = 2 * profile->ports;
    for (unsigned i = 0; i < *nb_devs; i++)
        entries[i] = emu_new_devinfo((struct emu_function){
            profile, i < profile->ports ? DOCA_PCI_FUNC_TYPE_PF : profile->child_type, i % profile->ports, i});
    struct devinfo_list *list = emu_object_new(EMU_DEVINFO_LIST, sizeof(*list));
    *dev_list = memcpy(list->entries, entries, sizeof(entries));
    for (unsigned i = 0; i < *nb_devs; i++)
        emu_need(list, entries[i]);
    return DOCA_SUCCESS;
}

doca_error_t doca_devinfo_destroy_list(struct doca_devinfo **dev_list) {
    struct devinfo_list *list = dev_list ? CONTAINER(dev_list, struct devinfo_list, entries) : NULL;
    EMU_CALL(list, EMU_DEVINFO_LIST);
    for (struct doca_devinfo **entry = list->entries; *entry; entry++) {
        emu_drop_need(list, *entry);
        emu_object_free(*entry);
    }
    return emu_object_destroy(list);
}

doca_error_t doca_dev_open(struct doca_devinfo *devinfo, struct doca_dev **dev) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_RETURN(dev, emu_new_dev(devinfo->function, NULL));
}

doca_error_t doca_dev_close(struct doca_dev *dev) {
    if (dev == NULL)
        return DOCA_SUCCESS;
    EMU_CALL(dev, EMU_DEV);
    EMU_TRY(emu_check_unused(dev));
    emu_drop_need(dev, dev->info);
    emu_object_free(dev->info);
    return emu_object_destroy(dev);
}

struct doca_devinfo *doca_dev_as_devinfo(const struct doca_dev *dev) {
    emu_lock();
    struct doca_devinfo *info = dev && emu_check_live(dev, EMU_DEV) == DOCA_SUCCESS ? dev->info : NULL;
    emu_unlock();
    return info;
}

/* An SF has the address of its PF. */
static void format_pci_address(const struct emu_function *function, char out[DOCA_DEVINFO_PCI_ADDR_SIZE]) {
    unsigned number = function->type == DOCA_PCI_FUNC_TYPE_VF ? function->index : function->port;
    snprintf(out, DOCA_DEVINFO_PCI_ADDR_SIZE, "0000:%s:00.%u", function->profile->is_arm_side ? "03" : "3b",
             number % 8);
}

doca_error_t doca_devinfo_get_pci_addr_str(const struct doca_devinfo *devinfo, char *pci_addr_str) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_NOT_NULL(pci_addr_str);
    format_pci_address(&devinfo->function, pci_addr_str);
    return DOCA_SUCCESS;
}

doca_error_t doca_devinfo_is_equal_pci_addr(const struct doca_devinfo *devinfo, const char *pci_addr_str,
                                            uint8_t *is_equal) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_NOT_NULL(pci_addr_str);
    char own[DOCA_DEVINFO_PCI_ADDR_SIZE];
    format_pci_address(&devinfo->function, own);
    EMU_RETURN(is_equal, strcasecmp(own, pci_addr_str) == 0 || strcasecmp(strchr(own, ':') + 1, pci_addr_str) == 0);
}

static doca_error_t format_name(const struct doca_devinfo *devinfo, const char *prefix, char *name, uint32_t size,
                                uint32_t needed) {
    EMU_NOT_NULL(name);
    EMU_REQUIRE(size >= needed, INVALID_VALUE, "the name needs a buffer of %u bytes", needed);
    snprintf(name, size, "%s%u", prefix, devinfo->function.index);
    return DOCA_SUCCESS;
}

doca_error_t doca_devinfo_get_iface_name(const struct doca_devinfo *devinfo, char *iface_name, uint32_t size) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return format_name(devinfo, "emu", iface_name, size, DOCA_DEVINFO_IFACE_NAME_SIZE);
}

doca_error_t doca_devinfo_get_ibdev_name(const struct doca_devinfo *devinfo, char *ibdev_name, uint32_t size) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return format_name(devinfo, "mlx5_", ibdev_name, size, DOCA_DEVINFO_IBDEV_NAME_SIZE);
}

static doca_error_t copy_address(uint8_t *target, uint32_t size, const uint8_t *address, uint32_t needed) {
    EMU_NOT_NULL(target);
    EMU_REQUIRE(size >= needed, INVALID_VALUE, "the address needs a buffer of %u bytes", needed);
    if (address == NULL)
        return emu_answer(DOCA_ERROR_NOT_FOUND);
    memcpy(target, address, needed);
    return DOCA_SUCCESS;
}

/* It is locally administered, so no real device has it. */
doca_error_t doca_devinfo_get_mac_addr(const struct doca_devinfo *devinfo, uint8_t *mac_addr, uint32_t size) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    const uint8_t own[] = {0x02, 0xd0, 0xca, 0, 0, (uint8_t)devinfo->function.index};
    return copy_address(mac_addr, size, own, DOCA_DEVINFO_MAC_ADDR_SIZE);
}

/* It is from a range that is kept for examples. */
doca_error_t doca_devinfo_get_ipv4_addr(const struct doca_devinfo *devinfo, uint8_t *ipv4_addr, uint32_t size) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    const uint8_t own[] = {192, 0, 2, (uint8_t)(devinfo->function.index + 1)};
    return copy_address(ipv4_addr, size, emu_port_of(&devinfo->function)->has_address ? own : NULL,
                        DOCA_DEVINFO_IPV4_ADDR_SIZE);
}

doca_error_t doca_devinfo_get_ipv6_addr(const struct doca_devinfo *devinfo, uint8_t *ipv6_addr, uint32_t size) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return copy_address(ipv6_addr, size, NULL, DOCA_DEVINFO_IPV6_ADDR_SIZE);
}

doca_error_t doca_devinfo_get_pci_func_type(const struct doca_devinfo *devinfo,
                                            enum doca_pci_func_type *pci_func_type) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_RETURN(pci_func_type, devinfo->function.type);
}

doca_error_t doca_devinfo_get_sf_index(const struct doca_devinfo *devinfo, uint32_t *sf_index) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    if (devinfo->function.type != DOCA_PCI_FUNC_TYPE_SF)
        return emu_answer(DOCA_ERROR_NOT_SUPPORTED);
    EMU_RETURN(sf_index, 0);
}

doca_error_t doca_devinfo_rep_cap_is_filter_net_supported(const struct doca_devinfo *devinfo,
                                                          uint8_t *filter_net_supported) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_RETURN(filter_net_supported,
               devinfo->function.profile->is_arm_side && devinfo->function.type == DOCA_PCI_FUNC_TYPE_PF);
}
