/* The memory and doorbell page that a verbs queue pair on the DPA is built from. */
#include <doca_uar.h>
#include <doca_umem.h>

#include "core/process/process.h"

struct doca_uar {
    struct emu_object object;
};

doca_error_t doca_umem_dpa_create(struct doca_dpa *dpa, uint64_t address, size_t size, uint32_t access_flags,
                                  struct doca_umem **umem_obj) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_TRY(emu_dpa_check_running(dpa));
    const struct emu_block *block = emu_process_find(dpa->base->process, address, size);
    EMU_FORBID(block == NULL, INVALID_VALUE, "the range is not within one allocation of this context");
    EMU_REQUIRE(access_flags & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE, INVALID_VALUE, "a queue's memory must be writable");
    EMU_NEW(umem_obj, EMU_UMEM);
    (*umem_obj)->size = size;
    emu_need(*umem_obj, dpa);
    emu_need(*umem_obj, block->owner);
    return DOCA_SUCCESS;
}

doca_error_t doca_umem_destroy(struct doca_umem *umem_obj) {
    EMU_CALL(umem_obj, EMU_UMEM);
    return emu_object_destroy(umem_obj);
}

doca_error_t doca_umem_get_id(const struct doca_umem *umem_obj, uint32_t *umem_id) {
    EMU_CALL(umem_obj, EMU_UMEM);
    EMU_RETURN(umem_id, (uint32_t)umem_obj->object.id);
}

doca_error_t doca_uar_dpa_create(struct doca_dpa *dpa, struct doca_uar **uar) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_TRY(emu_dpa_check_running(dpa));
    EMU_NEW(uar, EMU_UAR);
    emu_need(*uar, dpa);
    return DOCA_SUCCESS;
}

doca_error_t doca_uar_destroy(struct doca_uar *uar) {
    EMU_CALL(uar, EMU_UAR);
    return emu_object_destroy(uar);
}

doca_error_t doca_uar_id_get(const struct doca_uar *uar, uint32_t *id) {
    EMU_CALL(uar, EMU_UAR);
    EMU_RETURN(id, (uint32_t)uar->object.id);
}
