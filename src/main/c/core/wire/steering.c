#include "steering.h"

#include <doca_flow.h>
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>

#define MAX_VLAN_TAGS 2
#define VLAN_TAG_BYTES 4
#define PORTS_BYTES 4

struct parsed {
    struct emu_fields fields;
    /* The source address, which the destination address follows. */
    const unsigned char *addresses;
    size_t address_bytes;
};

static uint16_t number_at(const unsigned char *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static void parse_transport(struct parsed *parsed, uint8_t protocol, const unsigned char *header, size_t offset,
                            size_t size) {
    if ((protocol != IPPROTO_TCP && protocol != IPPROTO_UDP) || offset + PORTS_BYTES > size)
        return;
    parsed->fields.layer_4 = protocol == IPPROTO_TCP ? DOCA_FLOW_L4_META_TCP : DOCA_FLOW_L4_META_UDP;
    parsed->fields.source_port = htons(number_at(header + offset));
    parsed->fields.destination_port = htons(number_at(header + offset + 2));
}

/* No fragment counts as having ports, so that all the fragments of a datagram go the same way. */
static void parse_ipv4(struct parsed *parsed, const unsigned char *header, size_t size) {
    parsed->fields.layer_3 = DOCA_FLOW_L3_META_IPV4;
    parsed->addresses = header + offsetof(struct ip, ip_src);
    parsed->address_bytes = sizeof(struct in_addr);
    size_t header_bytes = (header[0] & 0xfu) * 4;
    if (header_bytes >= sizeof(struct ip) && !(number_at(header + offsetof(struct ip, ip_off)) & (IP_MF | IP_OFFMASK)))
        parse_transport(parsed, header[offsetof(struct ip, ip_p)], header, header_bytes, size);
}

static void parse_ipv6(struct parsed *parsed, const unsigned char *header, size_t size) {
    parsed->fields.layer_3 = DOCA_FLOW_L3_META_IPV6;
    parsed->addresses = header + offsetof(struct ip6_hdr, ip6_src);
    parsed->address_bytes = sizeof(struct in6_addr);
    uint8_t next = header[offsetof(struct ip6_hdr, ip6_nxt)];
    size_t offset = sizeof(struct ip6_hdr);
    while ((next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING || next == IPPROTO_DSTOPTS) &&
           offset + sizeof(struct ip6_ext) <= size) {
        next = header[offset];
        offset += (header[offset + 1] + 1u) * 8;
    }
    parse_transport(parsed, next, header, offset, size);
}

/* The EtherType is the one after the VLAN tags. */
static struct parsed parse(const unsigned char *frame, size_t length) {
    struct parsed parsed = {0};
    memcpy(parsed.fields.destination, frame, ETHER_ADDR_LEN);
    memcpy(parsed.fields.source, frame + ETHER_ADDR_LEN, ETHER_ADDR_LEN);
    size_t offset = ETHER_HDR_LEN;
    uint16_t type = number_at(frame + offset - ETHER_TYPE_LEN);
    for (int tags = 0;
         tags < MAX_VLAN_TAGS && (type == ETH_P_8021Q || type == ETH_P_8021AD) && offset + VLAN_TAG_BYTES <= length;
         tags++) {
        offset += VLAN_TAG_BYTES;
        type = number_at(frame + offset - ETHER_TYPE_LEN);
    }
    parsed.fields.ether_type = htons(type);
    if (type == ETHERTYPE_IP && length - offset >= sizeof(struct ip))
        parse_ipv4(&parsed, frame + offset, length - offset);
    else if (type == ETHERTYPE_IPV6 && length - offset >= sizeof(struct ip6_hdr))
        parse_ipv6(&parsed, frame + offset, length - offset);
    return parsed;
}

static bool matches(const struct emu_rule *rule, const struct emu_fields *fields) {
    const uint8_t *value = (const uint8_t *)&rule->value, *mask = (const uint8_t *)&rule->mask;
    uint8_t difference = 0;
    for (size_t i = 0; i < sizeof(*fields); i++)
        difference |= (((const uint8_t *)fields)[i] ^ value[i]) & mask[i];
    return difference == 0;
}

/* FNV-1a. A device uses Toeplitz with a key that is not public, so a flow's queue here says nothing of its queue there.
 */
static uint32_t hash_end(const unsigned char *address, size_t size, uint16_t port) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ address[i]) * 16777619;
    return (hash ^ port) * 16777619;
}

/* A frame that the flags do not cover has no hash, and goes to the first queue. */
static struct emu_queue *spread(const struct emu_forward *forward, const struct parsed *parsed) {
    static const uint32_t layer_3_flags[] = {[DOCA_FLOW_L3_META_IPV4] = DOCA_FLOW_RSS_IPV4 | DOCA_FLOW_RSS_AUTO,
                                             [DOCA_FLOW_L3_META_IPV6] = DOCA_FLOW_RSS_IPV6 | DOCA_FLOW_RSS_AUTO};
    static const uint32_t layer_4_flags[] = {[DOCA_FLOW_L4_META_TCP] = DOCA_FLOW_RSS_TCP | DOCA_FLOW_RSS_AUTO,
                                             [DOCA_FLOW_L4_META_UDP] = DOCA_FLOW_RSS_UDP | DOCA_FLOW_RSS_AUTO};
    const struct emu_fields *fields = &parsed->fields;
    if (forward->queue_count == 1 || fields->layer_3 == DOCA_FLOW_L3_META_NONE)
        return forward->queues[0];
    size_t size = forward->hash_flags & layer_3_flags[fields->layer_3] ? parsed->address_bytes : 0;
    bool has_ports = forward->hash_flags & layer_4_flags[fields->layer_4];
    if (size == 0 && !has_ports)
        return forward->queues[0];
    uint32_t source = hash_end(parsed->addresses, size, has_ports ? fields->source_port : 0);
    uint32_t destination = hash_end(parsed->addresses + size, size, has_ports ? fields->destination_port : 0);
    uint64_t both = (uint64_t)source + (uint64_t)destination * (forward->is_symmetric ? 1 : 31);
    return forward->queues[(both * 0x9e3779b97f4a7c15 >> 32) * forward->queue_count >> 32];
}

enum emu_fate emu_steer(const struct emu_port *port, const unsigned char *frame, uint32_t length,
                        struct emu_queue **queue) {
    struct parsed parsed = parse(frame, length);
    FOR_EACH (rule, struct emu_rule, link, &port->rules) {
        if (!matches(rule, &parsed.fields))
            continue;
        if (rule->forward->fate == EMU_TO_QUEUE)
            *queue = spread(rule->forward, &parsed);
        return rule->forward->fate;
    }
    return port->drops_misses ? EMU_TO_NOWHERE : EMU_TO_LINUX;
}

void emu_port_add_rule(struct emu_port *port, struct emu_rule *rule) {
    struct link *later = port->rules.next;
    while (later != &port->rules && CONTAINER(later, struct emu_rule, link)->priority <= rule->priority)
        later = later->next;
    list_append(later, &rule->link);
}
