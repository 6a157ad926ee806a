/* The DPA heap and its copies, and hash tables. */
#include <string.h>

#include "core/process/checker.h"
#include "core/process/region.h"
#include "dpa.h"

#define MAX_HASH_ENTRIES (1u << 24)

struct doca_dpa_hash_table {
    struct emu_object object;
    struct doca_dpa *dpa;
};

doca_error_t doca_dpa_mem_alloc(struct doca_dpa *dpa, size_t size, doca_dpa_dev_uintptr_t *dev_ptr) {
    if (dev_ptr)
        *dev_ptr = 0;
    RUNNING_CALL(dpa);
    EMU_NOT_NULL(dev_ptr);
    EMU_REQUIRE(size > 0, INVALID_VALUE, "the size is 0");
    struct emu_process *process = dpa->base->process;
    struct emu_block *block =
        size <= HEAP_BYTES - process->allocated_bytes ? emu_process_alloc(process, size, EMU_BLOCK_OF_USER) : NULL;
    EMU_REQUIRE(block != NULL, DRIVER, "the DPA heap of %llu bytes has no room for %zu more.%s",
                process->heap_span < HEAP_BYTES ? process->heap_span : HEAP_BYTES, size, process->heap_advice);
    block->owner = emu_object_new(EMU_MEMORY, sizeof(struct emu_object));
    process->allocated_bytes += size;
    EMU_RETURN(dev_ptr, emu_block_address(process, block));
}

doca_error_t doca_dpa_mem_free(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dev_ptr) {
    if (dev_ptr == 0)
        return DOCA_SUCCESS;
    RUNNING_CALL(dpa);
    struct emu_process *process = dpa->base->process;
    struct emu_block *block = emu_process_find(process, dev_ptr, 1);
    EMU_FORBID(block == NULL || emu_block_address(process, block) != dev_ptr, DRIVER,
               "the address starts no live allocation of this context");
    EMU_TRY(emu_object_destroy(block->owner));
    process->allocated_bytes -= block->size;
    emu_process_free(process, block);
    return DOCA_SUCCESS;
}

static doca_error_t locate(const struct doca_dpa *dpa, uint64_t address, size_t size, unsigned char **bytes) {
    EMU_REQUIRE(address != 0 && size > 0, INVALID_VALUE, "the range is empty");
    EMU_FORBID(emu_process_find(dpa->base->process, address, size) == NULL, INVALID_VALUE,
               "the range is not within one allocation of this context");
    EMU_RETURN(bytes, emu_process_bytes(dpa->base->process, address));
}

static doca_error_t copy(const struct doca_dpa *dpa, uint64_t address, void *host, size_t size, bool to_device) {
    unsigned char *device = NULL;
    EMU_NOT_NULL(host);
    EMU_TRY(locate(dpa, address, size, &device));
    struct emu_process *process = dpa->base->process;
    if (to_device) {
        emu_checker_note_write(process, address, size);
        memcpy(device, host, size);
        return DOCA_SUCCESS;
    }
    emu_checker_note_read(process, address, size, EMU_READER_HOST);
    memcpy(host, device, size);
    emu_checker_note_look(process);
    return process->checked ? emu_process_report_hazards(process) : DOCA_SUCCESS;
}

static doca_error_t copy_buf(const struct doca_dpa *dpa, uint64_t address, const struct doca_buf *buf, size_t size,
                             bool to_device) {
    EMU_LIVE(buf, EMU_BUF);
    EMU_REQUIRE(size <= buf->length, INVALID_VALUE, "the buffer is shorter than the copy");
    EMU_REQUIRE(buf->mmap->dpa == NULL && buf->mmap->bytes != NULL, INVALID_VALUE,
                "the buffer is not in local host memory");
    EMU_REQUIRE(to_device || buf->mmap->permissions & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE, DRIVER,
                "the buffer is read-only");
    return copy(dpa, address, buf->head, size, to_device);
}

doca_error_t doca_dpa_h2d_memcpy(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dst_ptr, void *src_ptr, size_t size) {
    REPORTING_CALL(dpa);
    return copy(dpa, dst_ptr, src_ptr, size, true);
}

doca_error_t doca_dpa_d2h_memcpy(struct doca_dpa *dpa, void *dst_ptr, doca_dpa_dev_uintptr_t src_ptr, size_t size) {
    REPORTING_CALL(dpa);
    return copy(dpa, src_ptr, dst_ptr, size, false);
}

doca_error_t doca_dpa_h2d_buf_memcpy(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dst_ptr, struct doca_buf *buf,
                                     size_t size) {
    REPORTING_CALL(dpa);
    return copy_buf(dpa, dst_ptr, buf, size, true);
}

doca_error_t doca_dpa_d2h_buf_memcpy(struct doca_dpa *dpa, struct doca_buf *buf, doca_dpa_dev_uintptr_t src_ptr,
                                     size_t size) {
    REPORTING_CALL(dpa);
    return copy_buf(dpa, src_ptr, buf, size, false);
}

doca_error_t doca_dpa_memset(struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dev_ptr, int value, size_t size) {
    REPORTING_CALL(dpa);
    unsigned char *device = NULL;
    EMU_TRY(locate(dpa, dev_ptr, size, &device));
    emu_checker_note_write(dpa->base->process, dev_ptr, size);
    memset(device, value, size);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_hash_table_create(struct doca_dpa *dpa, unsigned int num_entries,
                                        struct doca_dpa_hash_table **ht) {
    RUNNING_CALL(dpa);
    EMU_REQUIRE(num_entries >= 1 && num_entries <= MAX_HASH_ENTRIES, INVALID_VALUE, "a table has 1 to %u entries",
                MAX_HASH_ENTRIES);
    NEW_CHILD(ht, EMU_HASH_TABLE, dpa);
    doca_error_t status = emu_device_create(dpa, *ht, EMU_DETAILS(emu_power_of_two(num_entries)));
    if (status != DOCA_SUCCESS)
        emu_object_free(*ht);
    return status;
}

doca_error_t doca_dpa_hash_table_destroy(struct doca_dpa_hash_table *ht) {
    EMU_CALL(ht, EMU_HASH_TABLE);
    emu_device_destroy(ht->dpa, ht);
    return emu_object_destroy(ht);
}

doca_error_t doca_dpa_hash_table_get_dpa_handle(struct doca_dpa_hash_table *ht, doca_dpa_dev_hash_table_t *ht_handle) {
    EMU_CALL(ht, EMU_HASH_TABLE);
    EMU_RETURN(ht_handle, emu_handle_of(ht));
}
