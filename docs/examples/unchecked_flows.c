/* A version of dpa-src/stream/stream.c with a bug: it trusts the number of the flow, so one request can crash it. */
#include <doca4j_stream.h>

struct packet {
    uint64_t flow, length;
};

struct total {
    uint64_t bytes;
};

static void count_packet(const struct packet *packet, struct total *total) {
    total->bytes = ((uint64_t *)doca_dpa_dev_thread_get_local_storage())[packet->flow] += packet->length;
}

DOCA4J_STREAM_HANDLER(count_packet, struct packet, struct total);
