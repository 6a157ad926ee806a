/*
 * The emulated devices have no representors. The code that all of NVIDIA's samples share names these functions, so a
 * sample links only if they exist.
 */
#include <doca_dev.h>

#include "core/model.h"

static doca_error_t refuse(const void *representor) {
    return emu_misuse(DOCA_ERROR_INVALID_VALUE, "%p is no representor, since the emulator lists none", representor);
}

doca_error_t doca_devinfo_rep_create_list(struct doca_dev *dev, int filter, struct doca_devinfo_rep ***dev_list_rep,
                                          uint32_t *nb_devs_rep) {
    (void)filter, (void)dev_list_rep, (void)nb_devs_rep;
    EMU_CALL(dev, EMU_DEV);
    return emu_fail(DOCA_ERROR_NOT_SUPPORTED, "the emulator has no representors");
}

doca_error_t doca_devinfo_rep_destroy_list(struct doca_devinfo_rep **dev_list_rep) {
    EMU_CALL(NULL, EMU_NOTHING);
    return refuse(dev_list_rep);
}

doca_error_t doca_dev_rep_open(struct doca_devinfo_rep *devinfo, struct doca_dev_rep **dev_rep) {
    (void)dev_rep;
    EMU_CALL(NULL, EMU_NOTHING);
    return refuse(devinfo);
}

doca_error_t doca_devinfo_rep_get_vuid(const struct doca_devinfo_rep *devinfo_rep, char *rep_vuid, uint32_t size) {
    (void)rep_vuid, (void)size;
    EMU_CALL(NULL, EMU_NOTHING);
    return refuse(devinfo_rep);
}

doca_error_t doca_devinfo_rep_is_equal_pci_addr(const struct doca_devinfo_rep *devinfo_rep, const char *pci_addr_str,
                                                uint8_t *is_equal) {
    (void)pci_addr_str, (void)is_equal;
    EMU_CALL(NULL, EMU_NOTHING);
    return refuse(devinfo_rep);
}
