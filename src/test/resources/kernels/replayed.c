/* Packet handlers for captures. */
#include <doca4j_packet.h>

/* The last byte of a frame chooses its fate. A frame that is sent has its first byte inverted. */
static enum doca4j_verdict sort(struct doca4j_packet *packet) {
    switch (packet->data[packet->length - 1] % 4) {
    case 0:
        return DOCA4J_DROP;
    case 1:
        return DOCA4J_TO_HOST;
    default:
        packet->data[0] ^= 0xff;
        return DOCA4J_SEND;
    }
}
DOCA4J_PACKET_HANDLER(sort);

static enum doca4j_verdict pass(struct doca4j_packet *packet) {
    (void)packet;
    return DOCA4J_SEND;
}
DOCA4J_PACKET_HANDLER(pass);

static enum doca4j_verdict inflate(struct doca4j_packet *packet) {
    __builtin_memset(packet->data, 0, packet->capacity);
    packet->length = packet->capacity;
    return DOCA4J_TO_HOST;
}
DOCA4J_PACKET_HANDLER(inflate);

struct tally {
    uint64_t frames;
};

static enum doca4j_verdict every_third(struct doca4j_packet *packet) {
    (void)packet;
    struct tally *tally = (struct tally *)doca_dpa_dev_thread_get_local_storage();
    return ++tally->frames % 3 == 0 ? DOCA4J_SEND : DOCA4J_DROP;
}
DOCA4J_PACKET_HANDLER(every_third);

static enum doca4j_verdict crash_at_jumbo(struct doca4j_packet *packet) {
    if (packet->length > 1000)
        __builtin_trap();
    return DOCA4J_SEND;
}
DOCA4J_PACKET_HANDLER(crash_at_jumbo);
