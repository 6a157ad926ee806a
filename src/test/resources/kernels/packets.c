/* Packet handlers that do what each frame tells them. packets/Errand.java makes the frames. */
#include <doca4j_packet.h>
#include <doca_dpa_dev_sync_event.h>

enum task {
    SEND,
    DROP,
    TO_HOST,
    NO_VERDICT,
    WAIT,
    WORK,
    CRASH,
    READ_PAST_THE_END
};

/* The payload of a UDP datagram over IPv4. */
struct errand {
    uint8_t headers[42];
    uint8_t task;
    /* What the frame's length becomes, unless this is 0. */
    uint16_t length;
    uint64_t number;
    /* The handler sets this to its state's stamp. */
    uint64_t stamp;
} __attribute__((packed));

#define WORDS 32

struct state {
    doca_dpa_dev_sync_event_t gate;
    uint64_t *waiting;
    /* Java writes all of these alike, and the handler counts the frames that find them unlike. */
    uint64_t stamps[WORDS];
    uint64_t torn;
    /* The handler writes all of these alike. */
    uint64_t frames[WORDS];
};

static void count(struct state *state, struct errand *errand) {
    for (int i = 0; i < WORDS; i++) {
        state->torn += state->stamps[i] != state->stamps[0];
        state->frames[i]++;
    }
    errand->stamp = state->stamps[0];
}

static enum doca4j_verdict obey(struct doca4j_packet *packet) {
    static volatile uint64_t unmapped = 8;
    struct state *state = (struct state *)doca_dpa_dev_thread_get_local_storage();
    struct errand *errand = (struct errand *)packet->data;
    count(state, errand);
    if (errand->task == READ_PAST_THE_END)
        state->torn = packet->data[packet->length]; /* past the end */
    if (errand->length > 0) {
        for (uint32_t i = packet->length; i < errand->length && i < packet->capacity; i++)
            packet->data[i] = 0;
        packet->length = errand->length;
    }
    if (errand->task == WAIT) {
        *state->waiting = 1;
        __dpa_thread_memory_writeback();
        doca_dpa_dev_sync_event_wait_gt(state->gate, 0, UINT64_MAX);
    }
    for (uint64_t start = __dpa_thread_time(); errand->task == WORK && __dpa_thread_time() - start < 1000;)
        continue;
    if (errand->task == CRASH)
        *(volatile uint64_t *)unmapped = 1;
    if (errand->task == NO_VERDICT)
        return (enum doca4j_verdict)77;
    return errand->task == SEND ? DOCA4J_SEND : errand->task == TO_HOST ? DOCA4J_TO_HOST : DOCA4J_DROP;
}

DOCA4J_PACKET_HANDLER(obey);

/* It needs no state, and its name is that of a function of the host's C library. */
static enum doca4j_verdict send(struct doca4j_packet *packet) {
    (void)packet;
    return DOCA4J_SEND;
}

DOCA4J_PACKET_HANDLER(send);

/* What a later doca4j might have built. */
struct doca4j_packet_handler_from_the_future {
    char version[DOCA4J_PACKET_VERSION + 1];
};

__dpa_global__ void doca4j_packet_handler_from_the_future(uint64_t argument) {
    const struct doca4j_packet_handler_from_the_future *description = (const void *)argument;
    (void)description;
}
