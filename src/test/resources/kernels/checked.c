/* Kernels for the checker of memory accesses, each with a way to be right. Tests find lines by the comments. */
#include <doca4j_checker.h>
#include <doca4j_stream.h>
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_rdma.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>
#include <libflexio-libc/string.h>

#define RANK doca_dpa_dev_thread_rank()
#define FLUSH DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH

struct block {
    uint64_t words[8];
};

static void write_back_if(uint64_t wanted) {
    if (wanted) {
        __dpa_thread_memory_writeback();
    }
}

__dpa_rpc__ uint64_t wake(doca_dpa_dev_notification_completion_t thread) {
    doca_dpa_dev_thread_notify(thread);
    return 0;
}

/* Write-backs. */

__dpa_global__ void store_block(uint64_t blocks, uint64_t way, uint64_t writes_back) {
    static struct block pattern = {{1, 2, 3, 4, 5, 6, 7, 8}};
    struct block *block = (struct block *)blocks + RANK;
    if (way == 0)
        block->words[0] = 1; /* assignment */
    if (way == 1)
        __atomic_fetch_add(&block->words[0], 1, __ATOMIC_SEQ_CST); /* atomic */
    if (way == 2)
        memcpy(block, &pattern, 24); /* memcpy */
    if (way == 3)
        memset(block, 1, 40); /* memset */
    if (way == 4)
        __builtin_memset(block, 2, 48); /* builtin */
    if (way == 5)
        *block = pattern; /* struct */
    write_back_if(writes_back);
}

/* The last to arrive writes back, which does nothing for the others. */
__dpa_global__ void last_writes_back(uint64_t words, uint64_t all_do) {
    static uint32_t arrived;
    ((uint64_t *)words)[RANK] = 1; /* another's write-back */
    if (__atomic_add_fetch(&arrived, 1, __ATOMIC_ACQ_REL) % doca_dpa_dev_num_threads() == 0 || all_do) {
        __dpa_thread_memory_writeback();
    }
}

__dpa_rpc__ uint64_t store_and_update(uint64_t word, doca_dpa_dev_sync_event_t event, uint64_t adds) {
    *(uint64_t *)word = 1; /* before an update */
    (adds ? doca_dpa_dev_sync_event_update_add : doca_dpa_dev_sync_event_update_set)(event, 1);
    return 0;
}

/* The host may look as often as it likes at a word that is about to be written back. */
__dpa_global__ void store_slowly(uint64_t word, doca_dpa_dev_sync_event_t gate) {
    *(volatile uint64_t *)word = 1;
    doca_dpa_dev_sync_event_wait_gt(gate, 0, UINT64_MAX);
    __dpa_thread_memory_writeback();
}

struct copy_job {
    doca_dpa_dev_async_ops_t ops;
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_sync_event_t done;
    uint64_t address, writes_back;
    doca_dpa_dev_mmap_t memory;
};

static void await_element(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(completion, &element)) {
    }
    doca_dpa_dev_completion_ack(completion, 1);
}

/* The acknowledgement writes back the second store, but comes too late for the first. */
__dpa_global__ void copy_thread(uint64_t argument) {
    const struct copy_job *job = (const struct copy_job *)argument;
    uint64_t *words = (uint64_t *)job->address;
    words[0] = 7; /* before a copy */
    write_back_if(job->writes_back);
    doca_dpa_dev_post_memcpy(job->ops, job->memory, job->address + 8, job->memory, job->address, 8, FLUSH);
    words[2] = 9;
    await_element(job->completion);
    doca_dpa_dev_sync_event_update_set(job->done, 1);
    doca_dpa_dev_thread_finish();
}

__dpa_rpc__ uint64_t store_word(uint64_t word, uint64_t writes_back) {
    *(uint64_t *)word = 7; /* before a transfer */
    write_back_if(writes_back);
    return 0;
}

/* Sends the first two words to the next two. The flush writes back the second, which is this thread's own. */
__dpa_rpc__ uint64_t transfer(doca_dpa_dev_t dpa, doca_dpa_dev_rdma_t rdma, doca_dpa_dev_completion_t completion,
                              doca_dpa_dev_mmap_t memory, uint64_t address) {
    doca_dpa_dev_device_set(dpa);
    doca_dpa_dev_rdma_post_receive(rdma, memory, address + 16, 16);
    ((uint64_t *)address)[1] = 8;
    doca_dpa_dev_rdma_post_send(rdma, 0, memory, address, 16, FLUSH | DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS);
    await_element(completion);
    return 0;
}

/* Races. */

__dpa_global__ void share_bytes(uint64_t bytes, uint64_t other_index) {
    if (RANK == 0)
        ((uint8_t *)bytes)[3] = 1; /* one byte */
    else
        ((uint8_t *)bytes)[other_index] = 1; /* the same byte */
    __dpa_thread_memory_writeback();
}

static uint64_t count;

__dpa_global__ void count_in_global(uint64_t is_atomic) {
    if (is_atomic)
        __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    else
        count++; /* a global */
}

/* An optimiser that kept the sum in a register would load it in every thread. */
__dpa_global__ void sum_in_first_rank(uint64_t terms) {
    unsigned rank = RANK;
    for (uint64_t term = 0; term < terms; term++)
        if (rank == term % 2 * 1000)
            count += term;
}

__dpa_rpc__ uint64_t read_count(void) {
    return count;
}

__dpa_global__ void produce(uint64_t words) {
    ((uint64_t *)words)[0] = 42; /* an earlier launch */
    __dpa_thread_memory_writeback();
}

__dpa_global__ void consume(uint64_t words) {
    ((uint64_t *)words)[1] = ((uint64_t *)words)[0]; /* a later launch */
    __dpa_thread_memory_writeback();
}

enum order {
    BY_RELEASE,
    BY_FENCES,
    BY_VOLATILE,
    BY_EVENT,
    RELAXED,
    WITHOUT_WRITERS_FENCE,
    WITHOUT_READERS_FENCE
};

struct handoff {
    uint64_t data, copy, flag;
};

static void raise_flag(struct handoff *handoff, uint64_t order, doca_dpa_dev_sync_event_t event) {
    if (order == BY_FENCES)
        __atomic_thread_fence(__ATOMIC_RELEASE);
    if (order == BY_VOLATILE || order == WITHOUT_READERS_FENCE) {
        __dpa_thread_fence(__DPA_HEAP, __DPA_W, __DPA_W);
    }
    if (order == BY_EVENT)
        doca_dpa_dev_sync_event_update_set(event, 1);
    else if (order == BY_RELEASE)
        __atomic_store_n(&handoff->flag, 1, __ATOMIC_RELEASE);
    else if (order == BY_FENCES || order == RELAXED)
        __atomic_store_n(&handoff->flag, 1, __ATOMIC_RELAXED);
    else
        *(volatile uint64_t *)&handoff->flag = 1;
}

static int is_raised(struct handoff *handoff, uint64_t order) {
    if (order == BY_RELEASE)
        return __atomic_load_n(&handoff->flag, __ATOMIC_ACQUIRE) != 0;
    if (order == BY_FENCES || order == RELAXED)
        return __atomic_load_n(&handoff->flag, __ATOMIC_RELAXED) != 0;
    return *(volatile uint64_t *)&handoff->flag != 0;
}

__dpa_global__ void hand_off(uint64_t address, uint64_t order, doca_dpa_dev_sync_event_t event) {
    struct handoff *handoff = (struct handoff *)address;
    if (RANK == 0) {
        handoff->data = 42; /* hands over */
        raise_flag(handoff, order, event);
    } else {
        if (order == BY_EVENT)
            doca_dpa_dev_sync_event_wait_gt(event, 0, UINT64_MAX);
        while (order != BY_EVENT && !is_raised(handoff, order))
            doca_dpa_dev_yield();
        if (order == BY_FENCES)
            __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (order == BY_VOLATILE || order == WITHOUT_WRITERS_FENCE) {
            __dpa_thread_fence(__DPA_HEAP, __DPA_R, __DPA_R);
        }
        handoff->copy = handoff->data; /* takes over */
        if (order < RELAXED)
            handoff->flag = 0;
    }
    __dpa_thread_memory_writeback();
}

__dpa_global__ void count_under_lock(uint64_t rounds) {
    static uint32_t lock;
    for (uint64_t round = 0; round < rounds; round++) {
        while (__sync_lock_test_and_set(&lock, 1))
            doca_dpa_dev_yield();
        count++;
        __sync_lock_release(&lock);
    }
}

struct relay {
    doca_dpa_dev_sync_event_t done;
    doca_dpa_dev_async_ops_t ops;
    doca_dpa_dev_sync_event_t gate;
};

/* Its first run asks to be woken by the gate, if it has one. Its last tells the host the count. */
__dpa_global__ void counting_thread(uint64_t argument) {
    static int has_asked;
    const struct relay *relay = (const struct relay *)argument;
    if (relay->gate && !has_asked++)
        doca_dpa_dev_sync_event_post_wait_gt(relay->ops, relay->gate, 0);
    else
        doca_dpa_dev_sync_event_update_set(relay->done, count + 1); /* a woken thread */
    doca_dpa_dev_thread_reschedule();
}

__dpa_global__ void count_and_signal(doca_dpa_dev_notification_completion_t thread, doca_dpa_dev_sync_event_t gate,
                                     uint64_t counts_first) {
    if (RANK == 0)
        count += counts_first;
    if (RANK == 0 && thread)
        doca_dpa_dev_thread_notify(thread);
    if (RANK == 0 && gate)
        doca_dpa_dev_sync_event_update_set(gate, 1);
    if (RANK == 0 && !counts_first)
        count = 1; /* after the signal */
}

/* Bounds and alignment. */

__dpa_rpc__ uint64_t load_byte(uint64_t bytes, int64_t index) {
    return ((uint8_t *)bytes)[index]; /* loads a byte */
}

__dpa_rpc__ uint64_t store_byte(uint64_t bytes, int64_t index) {
    ((uint8_t *)bytes)[index] = 1; /* stores a byte */
    __dpa_thread_memory_writeback();
    return 0;
}

__dpa_rpc__ uint64_t clear(uint64_t bytes, uint64_t size) {
    memset((void *)bytes, 0, size); /* clears */
    __dpa_thread_memory_writeback();
    return 0;
}

__dpa_rpc__ uint64_t load_int(uint64_t address) {
    return *(uint32_t *)address; /* loads an int */
}

__dpa_rpc__ uint64_t load_packed(uint64_t address) {
    struct __attribute__((packed)) packed {
        uint32_t value;
    };
    return ((struct packed *)address)->value;
}

__dpa_rpc__ uint64_t add_atomically(uint64_t address) {
    uint64_t sum = __atomic_add_fetch((uint64_t *)address, 1, __ATOMIC_RELAXED); /* adds atomically */
    __dpa_thread_memory_writeback();
    return sum;
}

/* Windows. */

__dpa_rpc__ uint64_t load_from_window(doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t invalidates) {
    uint64_t *words = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    if (invalidates) {
        __dpa_thread_window_read_inv();
    }
    return words[0]; /* loads from a window */
}

__dpa_rpc__ uint64_t reload_own_store(doca_dpa_dev_mmap_t memory, uint64_t address) {
    volatile uint64_t *words = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    words[1] = 6;
    __dpa_thread_window_writeback();
    return words[1];
}

__dpa_rpc__ uint64_t poll_window(doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t invalidates) {
    volatile uint64_t *flag = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    uint64_t value = *flag; /* polls a window */
    if (invalidates) {
        __dpa_thread_window_read_inv();
        value = *flag;
    }
    return value;
}

/* The second window is opened if there is one, and otherwise the event is set. */
__dpa_rpc__ uint64_t load_after_move(doca_dpa_dev_mmap_t first, uint64_t first_address, doca_dpa_dev_mmap_t second,
                                     uint64_t second_address, doca_dpa_dev_sync_event_t event, uint64_t reopens) {
    uint64_t *word = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(first, first_address);
    __dpa_thread_window_read_inv();
    uint64_t before = *word;
    if (second)
        doca_dpa_dev_mmap_get_external_ptr(second, second_address);
    else
        doca_dpa_dev_sync_event_update_set(event, 1);
    if (reopens)
        word = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(first, first_address);
    return before + *word; /* after the window moved */
}

/* The stack. */

static __attribute__((noinline)) uint64_t fill(uint8_t *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)i;
    return bytes[size / 2];
}

__dpa_rpc__ uint64_t nearly_all_of_the_stack(uint64_t size) {
    uint8_t bytes[8000];
    return fill(bytes, size);
}

static __attribute__((noinline)) uint64_t descend(uint64_t depth) { /* recurses */
    uint8_t bytes[200];
    uint64_t below = depth ? descend(depth - 1) : 0;
    return below + fill(bytes, sizeof(bytes) - below % 2);
}

__dpa_rpc__ uint64_t recurse(uint64_t depth) {
    return descend(depth);
}

__dpa_rpc__ uint64_t variable_array(uint64_t size) {
    uint8_t bytes[size];
    return fill(bytes, size) + 1;
}

/* Time. It works through the heap for this long, or only waits. */
__dpa_rpc__ uint64_t keep_busy(uint64_t bytes, uint64_t size, uint64_t microseconds) {
    uint64_t sum = 0;
    for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < microseconds;)
        for (uint64_t i = 0; i < size; i++)
            sum += ((uint8_t *)bytes)[i];
    return sum;
}

/* Unwritten bytes. */

struct padded {
    uint32_t small;
    uint64_t large;
};

__dpa_rpc__ uint64_t use_word(uint64_t address, uint64_t way) {
    uint64_t *word = (uint64_t *)address, value = 0;
    if (way == 0)
        value = ++*word; /* increments */
    if (way == 1)
        value = __atomic_add_fetch(word, 1, __ATOMIC_RELAXED); /* increments atomically */
    if (way == 2)
        value = *(volatile uint64_t *)word + 1; /* looks */
    if (way == 3)
        memcpy(&value, word, way + 5); /* copies out */
    __dpa_thread_memory_writeback();
    return value;
}

__dpa_rpc__ uint64_t fill_then_sum(uint64_t address, uint64_t filled, uint64_t summed, uint64_t value) {
    uint64_t *words = (uint64_t *)address, sum = 0;
    for (uint64_t i = 0; i < filled; i++)
        words[i] = value + i / filled;
    for (uint64_t i = 0; i < summed; i++)
        sum += words[i] == value; /* sums */
    __dpa_thread_memory_writeback();
    return sum;
}

static __attribute__((noinline)) void copy_and_add(struct padded *to, const struct padded *from) {
    struct padded copy = *from;
    copy.small++;
    *to = copy;
}

__dpa_rpc__ uint64_t copy_with_padding(uint64_t address) {
    struct padded *structs = (struct padded *)address;
    structs[0].small = 1;
    structs[0].large = 2;
    copy_and_add(&structs[1], &structs[0]);
    memcpy(&structs[2], &structs[0], sizeof(*structs));
    __dpa_thread_memory_writeback();
    return structs[1].small + structs[2].large;
}

__dpa_rpc__ uint64_t have_doca_store(uint64_t address, doca_dpa_dev_sync_event_t event) {
    doca_dpa_dev_sync_event_get(event, (uint64_t *)address);
    return *(uint8_t *)address;
}

/* Local storage. */

struct large_storage {
    uint64_t first, middle[500], last;
};

__dpa_global__ void read_storage(doca_dpa_dev_sync_event_t done) {
    const struct large_storage *storage = (const struct large_storage *)doca_dpa_dev_thread_get_local_storage();
    doca_dpa_dev_sync_event_update_set(done, 1 + (storage->last == 7)); /* reads its storage */
    doca_dpa_dev_thread_finish();
}

struct word {
    uint64_t value;
};

static void look_up(const struct word *index, struct word *found) {
    found->value = ((const uint64_t *)doca_dpa_dev_thread_get_local_storage())[index->value]; /* looks up */
}

DOCA4J_STREAM_HANDLER(look_up, struct word, struct word);

/* Exempt functions. */

DOCA4J_UNCHECKED static uint64_t increment_unchecked(uint64_t *word) {
    return ++*word;
}

__dpa_global__ void all_increment(uint64_t address, uint64_t also_checked) {
    uint64_t *words = (uint64_t *)address;
    increment_unchecked(&words[0]);
    if (also_checked && RANK == 0)
        words[2] = words[1]; /* beside an exempt call */
    __dpa_thread_memory_writeback();
}

/* Long loops. The turn is relaxed, so it orders nothing unless there are fences around it. */
__dpa_global__ void sweep_and_store(uint64_t address, uint64_t count, uint64_t index, uint64_t sweeper,
                                    uint64_t fences) {
    static uint32_t turn;
    uint32_t *values = (uint32_t *)address;
    while (__atomic_load_n(&turn, __ATOMIC_RELAXED) % 2 != RANK)
        doca_dpa_dev_yield();
    if (fences)
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
    uint64_t own = 0;
    for (uint64_t i = 0; RANK == sweeper && i < count; i++)
        own += values[i]; /* sweeps */
    if (RANK != sweeper || own > count)
        values[index] = 1; /* stores into a sweep */
    if (fences)
        __atomic_thread_fence(__ATOMIC_RELEASE);
    __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED);
    __dpa_thread_memory_writeback();
}
