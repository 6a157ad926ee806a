/* Handlers for the tests of streams. */
#include <doca4j_stream.h>
#include <doca_dpa_dev_sync_event.h>

enum task {
    TASK_ANSWER,
    TASK_WAIT,
    TASK_WORK,
    TASK_CRASH
};

struct ledger {
    uint64_t handled;
    doca_dpa_dev_sync_event_t gate;
};

struct order {
    uint64_t value;
    enum task task;
};

struct receipt {
    uint64_t mixed;
    uint64_t number;
};

/* The numbers of its receipts show a request that was lost, repeated or overtaken. */
static void take_order(const struct order *order, struct receipt *receipt) {
    struct ledger *ledger = (struct ledger *)doca_dpa_dev_thread_get_local_storage();
    if (order->task == TASK_WAIT)
        doca_dpa_dev_sync_event_wait_gt(ledger->gate, 0, UINT64_MAX);
    if (order->task == TASK_WORK)
        for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < order->value;)
            continue;
    if (order->task == TASK_CRASH)
        *(volatile uint64_t *)order->value = 1;
    receipt->mixed = order->value * 31 + 7;
    receipt->number = ledger->handled++;
}

DOCA4J_STREAM_HANDLER(take_order, struct order, struct receipt);

typedef struct {
    uint8_t bytes[3];
} triple;

typedef struct {
    uint8_t bytes[5];
} quintuple;

/* Its sizes divide no word, and it sets only a part of its reply. */
static void place(const triple *request, quintuple *reply) {
    reply->bytes[request->bytes[0] % 5] = request->bytes[1] + request->bytes[2];
}

DOCA4J_STREAM_HANDLER(place, triple, quintuple);

/* What a later header might leave in the manifest. */
struct doca4j_handler_from_the_future {
    triple request;
    triple reply;
    char version[DOCA4J_STREAM_VERSION + 1];
};

__dpa_global__ void doca4j_handler_from_the_future(uint64_t argument) {
    const struct doca4j_handler_from_the_future *types = (const struct doca4j_handler_from_the_future *)argument;
    (void)types;
}

/* An echo on version 1 of the ring. It spells out that layout, so that it does not change with the header. */
struct doca4j_handler_from_the_past {
    triple request;
    triple reply;
    char version[1];
};

__dpa_global__ void doca4j_handler_from_the_past(uint64_t argument) {
    const struct doca4j_handler_from_the_past *types = 0;
    const struct {
        uint64_t address, notification;
        uint32_t memory, capacity;
    } *settings = (const void *)argument;
    char *memory = (char *)doca_dpa_dev_mmap_get_external_ptr(settings->memory, settings->address);
    volatile uint64_t *submitted = (uint64_t *)memory, *answered = (uint64_t *)(memory + 64);
    triple *requests = (triple *)(memory + 128);
    triple *replies = (triple *)(memory + 128 + (settings->capacity * sizeof types->request + 63) / 64 * 64);
    uint64_t end = doca4j_stream_look(submitted);
    for (uint64_t next = doca4j_stream_look(answered); next < end; next++)
        replies[next % settings->capacity] = requests[next % settings->capacity];
    __dpa_thread_window_writeback();
    doca4j_stream_tell(answered, end);
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t occupy(uint64_t microseconds) {
    for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < microseconds;)
        continue;
    return 0;
}
