#include <doca_buf_array.h>
#include <doca_dpa.h>

#include "core/process/region.h"

/* The layouts that the inline functions of doca_dpa_dev_buf.h read. */
struct device_buf {
    uint64_t address, length;
    uint32_t mmap;
    unsigned char reserved[12];
};

struct device_array {
    uint64_t bufs_address;
    unsigned char reserved[56];
    struct device_buf bufs[];
};

struct doca_buf_arr {
    struct emu_object object;
    size_t count, element_size;
    uint64_t start_offset;
    struct doca_dpa *dpa;
    struct doca_mmap *mmap;
    bool started;
    struct emu_block *block;
};

doca_error_t doca_buf_arr_create(size_t num_elem, struct doca_buf_arr **buf_arr) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_REQUIRE(num_elem > 0, INVALID_VALUE, "an array needs an element");
    EMU_REQUIRE(num_elem <= UINT32_MAX, NO_MEMORY, "the array is too large");
    EMU_NEW(buf_arr, EMU_BUF_ARR);
    (*buf_arr)->count = num_elem;
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_arr_set_target_dpa(struct doca_buf_arr *buf_arr, struct doca_dpa *dpa_handler) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    EMU_LIVE(dpa_handler, EMU_DPA);
    EMU_NOT_STARTED(buf_arr);
    emu_drop_need(buf_arr, buf_arr->dpa);
    emu_need(buf_arr, buf_arr->dpa = dpa_handler);
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_arr_set_params(struct doca_buf_arr *buf_arr, struct doca_mmap *mmap, size_t elem_size,
                                     uint64_t start_offset) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    EMU_LIVE(mmap, EMU_MMAP);
    EMU_NOT_STARTED(buf_arr);
    EMU_REQUIRE(elem_size > 0 && start_offset <= mmap->length &&
                    (mmap->length - start_offset) / elem_size >= buf_arr->count,
                INVALID_VALUE, "the elements do not fit in the mmap");
    emu_drop_need(buf_arr, buf_arr->mmap);
    emu_need(buf_arr, buf_arr->mmap = mmap);
    buf_arr->element_size = elem_size;
    buf_arr->start_offset = start_offset;
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_arr_start(struct doca_buf_arr *buf_arr) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    EMU_NOT_STARTED(buf_arr);
    EMU_REQUIRE(buf_arr->dpa && buf_arr->mmap && buf_arr->mmap->started, BAD_STATE,
                "the array needs a target and a started mmap");
    EMU_TRY(emu_dpa_check_running(buf_arr->dpa));
    struct emu_process *process = buf_arr->dpa->base->process;
    buf_arr->block = emu_process_alloc(
        process, sizeof(struct device_array) + buf_arr->count * sizeof(struct device_buf), EMU_BLOCK_OF_EMULATOR);
    EMU_REQUIRE(buf_arr->block != NULL, NO_MEMORY, "the DPA heap is full.%s", process->heap_advice);
    uint64_t address = emu_block_address(process, buf_arr->block);
    struct device_array *array = (struct device_array *)emu_process_bytes(process, address);
    array->bufs_address = address + offsetof(struct device_array, bufs);
    for (size_t i = 0; i < buf_arr->count; i++)
        array->bufs[i] =
            (struct device_buf){.address = buf_arr->mmap->address + buf_arr->start_offset + i * buf_arr->element_size,
                                .length = buf_arr->element_size,
                                .mmap = emu_region_key(buf_arr->mmap)};
    buf_arr->started = true;
    return DOCA_SUCCESS;
}

static void stop(struct doca_buf_arr *buf_arr) {
    if (buf_arr->started)
        emu_process_free(buf_arr->dpa->base->process, buf_arr->block);
    buf_arr->started = false;
}

doca_error_t doca_buf_arr_stop(struct doca_buf_arr *buf_arr) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    stop(buf_arr);
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_arr_destroy(struct doca_buf_arr *buf_arr) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    stop(buf_arr);
    return emu_object_destroy(buf_arr);
}

doca_error_t doca_buf_arr_get_dpa_handle(const struct doca_buf_arr *buf_arr, doca_dpa_dev_buf_arr_t *dpa_buf_arr) {
    EMU_CALL(buf_arr, EMU_BUF_ARR);
    EMU_STARTED(buf_arr);
    EMU_RETURN(dpa_buf_arr, emu_block_address(buf_arr->dpa->base->process, buf_arr->block));
}
