/* A UDP echo service that counts flows, and drops the frames of sources that Java has blocked. */
#include <doca4j_packet.h>

#define FLOW_SLOTS 256
#define MOST_BLOCKED 16

/* Offsets in a frame that has no VLAN tag, and an IPv4 header without options. */
enum {
    ETHER_TYPE = 12,
    IP_VERSION = 14,
    SOURCE_IP = 26,
    SOURCE_PORT = 34,
    UDP_PAYLOAD = 42
};

struct flow {
    uint32_t source;
    uint32_t port;
    uint64_t frames, bytes;
};

struct blocklist {
    uint32_t count;
    uint32_t sources[MOST_BLOCKED];
};

/* Each thread has its own, and all frames of a flow come to one thread, so counting needs no atomics. */
struct service {
    struct blocklist blocked;
    struct flow flows[FLOW_SLOTS];
};

/* Fields in a frame are big-endian, and need not be aligned. */
static uint32_t load(const uint8_t *field, unsigned bytes) {
    uint32_t value = 0;
    for (unsigned i = 0; i < bytes; i++)
        value = value << 8 | field[i];
    return value;
}

/* Swaps a field with the one after it. That leaves the checksums right. */
static void swap(uint8_t *field, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t first = field[i];
        field[i] = field[bytes + i];
        field[bytes + i] = first;
    }
}

static bool is_blocked(const struct blocklist *blocked, uint32_t source) {
    for (uint32_t i = 0; i < blocked->count && i < MOST_BLOCKED; i++)
        if (blocked->sources[i] == source)
            return true;
    return false;
}

/* Returns the flow's slot or a free one, or NULL if the table is full. */
static struct flow *find_flow(struct service *service, uint32_t source, uint32_t port) {
    for (uint32_t i = 0; i < FLOW_SLOTS; i++) {
        struct flow *flow = &service->flows[(source * 31 + port + i) % FLOW_SLOTS];
        if (flow->frames == 0 || (flow->source == source && flow->port == port))
            return flow;
    }
    return NULL;
}

static enum doca4j_verdict serve(struct doca4j_packet *packet) {
    struct service *service = (struct service *)doca_dpa_dev_thread_get_local_storage();
    uint8_t *frame = packet->data;
    if (packet->length < UDP_PAYLOAD || load(frame + ETHER_TYPE, 2) != 0x0800 || frame[IP_VERSION] != 0x45)
        return DOCA4J_TO_HOST;
    uint32_t source = load(frame + SOURCE_IP, 4), port = load(frame + SOURCE_PORT, 2);
    if (is_blocked(&service->blocked, source))
        return DOCA4J_DROP;
    struct flow *flow = find_flow(service, source, port);
    if (flow == NULL)
        return DOCA4J_TO_HOST;
    *flow = (struct flow){source, port, flow->frames + 1, flow->bytes + packet->length};
    swap(frame, 6);
    swap(frame + SOURCE_IP, 4);
    swap(frame + SOURCE_PORT, 2);
    return DOCA4J_SEND;
}

DOCA4J_PACKET_HANDLER(serve);
