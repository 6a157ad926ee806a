/* Sends each frame back to its sender, and gives those over a limit to Java. */
#include <doca4j_packet.h>

struct echo_state {
    uint32_t longest;
    uint64_t bytes;
};

static enum doca4j_verdict echo(struct doca4j_packet *packet) {
    struct echo_state *state = (struct echo_state *)doca_dpa_dev_thread_get_local_storage();
    state->bytes += packet->length;
    if (state->longest > 0 && packet->length > state->longest)
        return DOCA4J_TO_HOST;
    for (int i = 0; i < 6; i++) {
        uint8_t destination = packet->data[i];
        packet->data[i] = packet->data[6 + i];
        packet->data[6 + i] = destination;
    }
    return DOCA4J_SEND;
}

DOCA4J_PACKET_HANDLER(echo);
