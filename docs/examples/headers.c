/* IPv4 and TCP headers as they lie on the wire, for a little-endian CPU such as the DPA. */
#include <doca4j_stream.h>

#define PROTOCOL_TCP 6

struct ipv4 {
    uint8_t ihl : 4, version : 4;
    uint8_t ecn : 2, dscp : 6;
    uint16_t total_length, id, fragment;
    uint8_t ttl, protocol;
    uint16_t checksum;
    uint32_t source, destination;
} __attribute__((packed));

struct tcp {
    uint16_t source_port, destination_port;
    uint32_t sequence, acknowledgement;
    uint8_t : 4, data_offset : 4;
    union {
        uint8_t flags;
        struct {
            uint8_t fin : 1, syn : 1, rst : 1, psh : 1, ack : 1, urg : 1, ece : 1, cwr : 1;
        };
    };
    uint16_t window, checksum, urgent;
} __attribute__((packed));

struct headers {
    struct ipv4 ip;
    struct tcp tcp;
};

struct summary {
    uint32_t is_tcp : 1, opens_connection : 1, port : 16;
    uint16_t payload_bytes;
};

static void summarise(const struct headers *packet, struct summary *summary) {
    if (packet->ip.version != 4 || packet->ip.ihl != 5 || packet->ip.protocol != PROTOCOL_TCP)
        return;
    summary->is_tcp = 1;
    summary->opens_connection = packet->tcp.syn && !packet->tcp.ack;
    summary->port = __builtin_bswap16(packet->tcp.destination_port);
    summary->payload_bytes =
        __builtin_bswap16(packet->ip.total_length) - 4 * (packet->ip.ihl + packet->tcp.data_offset);
}

DOCA4J_STREAM_HANDLER(summarise, struct headers, struct summary);
