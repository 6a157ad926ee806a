/* Buffers, and the inventories that they come from. */
#include <doca_buf.h>
#include <doca_buf_inventory.h>

#include "core/process/region.h"

struct doca_buf_inventory {
    struct emu_object object;
    size_t capacity;
    bool started;
};

doca_error_t doca_buf_inventory_create(size_t num_elements, struct doca_buf_inventory **inventory) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_REQUIRE(num_elements > 0, INVALID_VALUE, "an inventory needs an element");
    EMU_NEW(inventory, EMU_BUF_INVENTORY);
    (*inventory)->capacity = num_elements;
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_inventory_destroy(struct doca_buf_inventory *inventory) {
    EMU_CALL(inventory, EMU_BUF_INVENTORY);
    return emu_object_destroy(inventory);
}

doca_error_t doca_buf_inventory_start(struct doca_buf_inventory *inventory) {
    EMU_CALL(inventory, EMU_BUF_INVENTORY);
    inventory->started = true;
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_inventory_stop(struct doca_buf_inventory *inventory) {
    EMU_CALL(inventory, EMU_BUF_INVENTORY);
    inventory->started = false;
    return DOCA_SUCCESS;
}

static doca_error_t check_data(const unsigned char *head, size_t length, const unsigned char *data,
                               size_t data_length) {
    EMU_REQUIRE(data >= head && data_length <= length && (size_t)(data - head) <= length - data_length, INVALID_VALUE,
                "the data is outside the buffer");
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_inventory_buf_get_by_args(struct doca_buf_inventory *inventory, struct doca_mmap *mmap,
                                                void *addr, size_t len, void *data, size_t data_len,
                                                struct doca_buf **buf) {
    EMU_CALL(inventory, EMU_BUF_INVENTORY);
    EMU_LIVE(mmap, EMU_MMAP);
    EMU_STARTED(inventory);
    EMU_STARTED(mmap);
    EMU_REQUIRE(emu_mmap_holds(mmap, (uintptr_t)addr, len), INVALID_VALUE, "the buffer is outside the mmap");
    EMU_TRY(check_data(addr, len, data, data_len));
    EMU_REQUIRE(inventory->object.users < inventory->capacity, NO_MEMORY, "the inventory is empty");
    EMU_NEW(buf, EMU_BUF);
    **buf = (struct doca_buf){(*buf)->object, mmap, addr, data, len, data_len};
    emu_need(*buf, inventory);
    emu_need(*buf, mmap);
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_dec_refcount(struct doca_buf *buf, uint16_t *refcount) {
    EMU_CALL(buf, EMU_BUF);
    if (refcount)
        *refcount = 0;
    return emu_object_destroy(buf);
}

doca_error_t doca_buf_get_len(const struct doca_buf *buf, size_t *len) {
    EMU_CALL(buf, EMU_BUF);
    EMU_RETURN(len, buf->length);
}

doca_error_t doca_buf_get_head(const struct doca_buf *buf, void **head) {
    EMU_CALL(buf, EMU_BUF);
    EMU_RETURN(head, buf->head);
}

doca_error_t doca_buf_get_data_len(const struct doca_buf *buf, size_t *data_len) {
    EMU_CALL(buf, EMU_BUF);
    EMU_RETURN(data_len, buf->data_length);
}

doca_error_t doca_buf_get_data(const struct doca_buf *buf, void **data) {
    EMU_CALL(buf, EMU_BUF);
    EMU_RETURN(data, buf->data);
}

static doca_error_t set_data(struct doca_buf *buf, void *data, size_t data_length) {
    EMU_TRY(check_data(buf->head, buf->length, data, data_length));
    buf->data = data;
    buf->data_length = data_length;
    return DOCA_SUCCESS;
}

doca_error_t doca_buf_set_data(struct doca_buf *buf, void *data, size_t data_len) {
    EMU_CALL(buf, EMU_BUF);
    return set_data(buf, data, data_len);
}

doca_error_t doca_buf_set_data_len(struct doca_buf *buf, size_t data_len) {
    EMU_CALL(buf, EMU_BUF);
    return set_data(buf, buf->data, data_len);
}

doca_error_t doca_buf_reset_data_len(struct doca_buf *buf) {
    EMU_CALL(buf, EMU_BUF);
    return set_data(buf, buf->data, 0);
}

/* The code that all of NVIDIA's samples share names this, so a sample links only if it exists. */
doca_error_t doca_buf_chain_list(struct doca_buf *list1, struct doca_buf *list2) {
    EMU_CALL(list1, EMU_BUF);
    EMU_LIVE(list2, EMU_BUF);
    return emu_fail(DOCA_ERROR_NOT_SUPPORTED, "the emulator has no lists of buffers");
}
