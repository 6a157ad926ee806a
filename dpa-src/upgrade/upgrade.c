/* The next version of stream.c's handler. It keeps the same table, and also counts what each packet takes on the wire.
 */
#include <doca4j_stream.h>

#define FLOWS 256

/* Ethernet's preamble, and the gap between two frames. */
#define FRAMING_BYTES 20

struct packet {
    uint64_t flow;
    uint64_t length;
};

struct total {
    uint64_t bytes;
};

static void count_packet(const struct packet *packet, struct total *total) {
    uint64_t *bytes = (uint64_t *)doca_dpa_dev_thread_get_local_storage() + packet->flow % FLOWS;
    *bytes += packet->length + FRAMING_BYTES;
    total->bytes = *bytes;
}

DOCA4J_STREAM_HANDLER(count_packet, struct packet, struct total);
