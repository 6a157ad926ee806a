/* Kernels that a device would punish, each with a way to be right. Tests find lines by the comments. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_rdma.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

__dpa_global__ void idle(void) {
}

__dpa_rpc__ uint64_t wake(doca_dpa_dev_notification_completion_t notification) {
    doca_dpa_dev_thread_notify(notification); /* notifies */
    return 0;
}

__dpa_global__ void setting_thread(doca_dpa_dev_sync_event_t event) {
    doca_dpa_dev_sync_event_update_set(event, 1);
    doca_dpa_dev_thread_reschedule();
}

__dpa_global__ void adding_thread(doca_dpa_dev_sync_event_t event) {
    doca_dpa_dev_sync_event_update_add(event, 1); /* adds from a thread */
    doca_dpa_dev_thread_reschedule();
}

__dpa_global__ void produce(doca_dpa_dev_sync_event_t event) {
    doca_dpa_dev_sync_event_update_add(event, 1); /* produces */
}

__dpa_rpc__ uint64_t produce_now(doca_dpa_dev_sync_event_t event) {
    doca_dpa_dev_sync_event_update_add(event, 1);
    return 0;
}

/* It says that it has started, and runs until the host writes to the flag. */
__dpa_rpc__ uint64_t wait_for_flag(doca_dpa_dev_sync_event_t progress, doca_dpa_dev_mmap_t memory, uint64_t address) {
    doca_dpa_dev_sync_event_update_set(progress, 1);
    volatile uint64_t *flag = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    while (*flag == 0)
        __dpa_thread_window_read_inv();
    uint64_t value = *flag;
    doca_dpa_dev_sync_event_update_set(progress, 2);
    return value;
}

struct lingering {
    doca_dpa_dev_sync_event_t progress, gate;
    doca_dpa_dev_completion_t completion;
};

/* It uses its completion after it has signalled the host, and after the gate has opened. */
__dpa_global__ void lingering_thread(uint64_t address) {
    const struct lingering *state = (const struct lingering *)address;
    doca_dpa_dev_sync_event_update_set(state->progress, 1);
    doca_dpa_dev_sync_event_wait_gt(state->gate, 0, UINT64_MAX);
    doca_dpa_dev_completion_request_notification(state->completion);
    doca_dpa_dev_sync_event_update_set(state->progress, 2);
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t two_windows(doca_dpa_dev_mmap_t first, uint64_t first_address, doca_dpa_dev_mmap_t second,
                                 uint64_t second_address, uint64_t reopens) {
    uint64_t *here = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(first, first_address);
    here[0] = 1;
    uint64_t *there = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(second, second_address);
    there[0] = 2;
    if (reopens)
        here = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(first, first_address);
    here[1] = 3;
    __dpa_thread_window_writeback(); /* after two windows */
    return 0;
}

__dpa_rpc__ uint64_t store_after_set(doca_dpa_dev_mmap_t memory, uint64_t address, doca_dpa_dev_sync_event_t event) {
    uint64_t *word = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    doca_dpa_dev_sync_event_update_set(event, 1);
    *word += 1;
    __dpa_thread_window_writeback(); /* after a set */
    return 0;
}

__dpa_global__ void fill_own_slots(doca_dpa_dev_mmap_t first, uint64_t first_address, doca_dpa_dev_mmap_t second,
                                   uint64_t second_address) {
    for (unsigned round = 1; round <= 10; round++) {
        ((uint64_t *)doca_dpa_dev_mmap_get_external_ptr(first, first_address))[doca_dpa_dev_thread_rank()] = round;
        ((uint64_t *)doca_dpa_dev_mmap_get_external_ptr(second, second_address))[doca_dpa_dev_thread_rank()] = round;
    }
    __dpa_thread_window_writeback();
}

enum spelling {
    WINDOW_FENCE,
    MMIO_FENCE,
    SYSTEM_FENCE,
    SECOND_OPEN,
    HOST_EVENT_SET
};

__dpa_rpc__ uint64_t store_and_fence(doca_dpa_dev_mmap_t memory, uint64_t address, doca_dpa_dev_sync_event_t event,
                                     uint64_t spelling) {
    *(uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address) = 100 + spelling;
    if (spelling == WINDOW_FENCE) {
        __dpa_thread_window_fence(__DPA_W, __DPA_W);
    } else if (spelling == MMIO_FENCE) {
        __dpa_thread_fence(__DPA_MMIO, __DPA_RW, __DPA_RW);
    } else if (spelling == SYSTEM_FENCE) {
        __dpa_thread_system_fence();
    } else if (spelling == SECOND_OPEN) {
        doca_dpa_dev_mmap_get_external_ptr(memory, address);
    } else {
        doca_dpa_dev_sync_event_update_set(event, 1);
    }
    return 0;
}

/* The first call opens the window, and later ones read through it after a fence between loads. */
__dpa_rpc__ uint64_t fence_and_load(doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t covers_mmio) {
    static volatile uint64_t *word;
    if (word == NULL)
        word = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    if (covers_mmio) {
        __dpa_thread_fence(__DPA_MMIO, __DPA_R, __DPA_R);
    } else {
        __dpa_thread_memory_fence(__DPA_R, __DPA_R);
    }
    return *word;
}

__dpa_global__ void say(uint64_t ends_line) {
    DOCA_DPA_DEV_LOG_ERR("a start"); /* leaves a line open */
    if (ends_line)
        DOCA_DPA_DEV_LOG_ERR(" and an end\n");
}

__dpa_rpc__ uint64_t say_much(void) {
    DOCA_DPA_DEV_LOG_ERR("%0600d\n", 0);
    return 0;
}

__dpa_rpc__ uint64_t acknowledge(doca_dpa_dev_t dpa, doca_dpa_dev_rdma_t rdma) {
    doca_dpa_dev_device_set(dpa);
    doca_dpa_dev_rdma_receive_ack(rdma, 1); /* acknowledges */
    return 0;
}

/* Posts a receive if asked to, sends to its own RDMA context, and returns the type of the receive's completion. */
__dpa_rpc__ uint64_t send_to_self(doca_dpa_dev_t dpa, doca_dpa_dev_rdma_t rdma, doca_dpa_dev_completion_t completion,
                                  doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t posts) {
    doca_dpa_dev_device_set(dpa);
    if (posts)
        doca_dpa_dev_rdma_post_receive(rdma, memory, address, 8);
    doca_dpa_dev_rdma_post_send(rdma, 0, memory, address + 8, 8,
                                DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH | DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS);
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    uint64_t type = doca_dpa_dev_get_completion_type(element);
    doca_dpa_dev_completion_ack(completion, 1);
    return type;
}

__dpa_global__ void say_and_finish(void) {
    DOCA_DPA_DEV_LOG_ERR("no newline");
    doca_dpa_dev_thread_finish();
}

/* Stores over two words that the host has stored since the window was opened, and loads neither. */
__dpa_global__ void overwrite(uint64_t memory, uint64_t address, doca_dpa_dev_sync_event_t go) {
    volatile uint64_t *words = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr((doca_dpa_dev_mmap_t)memory, address);
    words[16] = 1;
    __dpa_thread_window_writeback();
    doca_dpa_dev_sync_event_wait_gt(go, 0, UINT64_MAX);
    words[0] = 0;
    words[1] = 0x22;
    __dpa_thread_window_writeback();
}

__dpa_rpc__ uint64_t await_window(doca_dpa_dev_mmap_t memory, uint64_t address) {
    volatile uint64_t *words = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    words[16] = 1;
    __dpa_thread_window_writeback();
    do {
        __dpa_thread_window_read_inv();
    } while (words[0] == 0);
    return words[0];
}
