/*
 * Host code that the build adds to an app that receives Ethernet frames. The fields of Flow's structs move between
 * releases, so they are filled in here, against the installed header. It calls nothing of Flow's, so the app loads
 * without that library.
 */
#include <arpa/inet.h>
#include <doca_flow.h>
#include <netinet/in.h>
#include <stdint.h>
#include <string.h>

/* FlowShim.java gives each struct this much memory. Built apps rely on that, and on the function's parameters. */
enum {
    ROOM = 16384
};
_Static_assert(sizeof(struct doca_flow_match) <= ROOM, "doca_flow_match has outgrown doca4j. Upgrade doca4j.");
_Static_assert(sizeof(struct doca_flow_fwd) <= ROOM, "doca_flow_fwd has outgrown doca4j. Upgrade doca4j.");

static void match_port(struct doca_flow_match *match, uint32_t ip_version, uint32_t protocol, uint16_t port) {
    match->outer.l3_type = ip_version == 6 ? DOCA_FLOW_L3_TYPE_IP6 : DOCA_FLOW_L3_TYPE_IP4;
    if (protocol == IPPROTO_TCP) {
        match->outer.l4_type_ext = DOCA_FLOW_L4_TYPE_EXT_TCP;
        match->outer.tcp.l4_port.dst_port = htons(port);
    } else {
        match->outer.l4_type_ext = DOCA_FLOW_L4_TYPE_EXT_UDP;
        match->outer.udp.l4_port.dst_port = htons(port);
    }
}

/* Describes an entry of a control pipe that has no mask, where a field that is 0 matches anything. */
void doca4j_flow_match_v1(struct doca_flow_match *match, uint32_t ip_version, uint32_t protocol, uint32_t port,
                          uint32_t ether_type, uint64_t destination_mac) {
    memset(match, 0, sizeof *match);
    if (ip_version != 0)
        match->parser_meta.outer_l3_type = ip_version == 6 ? DOCA_FLOW_L3_META_IPV6 : DOCA_FLOW_L3_META_IPV4;
    if (protocol != 0)
        match->parser_meta.outer_l4_type = protocol == IPPROTO_TCP ? DOCA_FLOW_L4_META_TCP : DOCA_FLOW_L4_META_UDP;
    if (port != 0)
        match_port(match, ip_version, protocol, (uint16_t)port);
    match->outer.eth.type = htons((uint16_t)ether_type);
    for (int byte = 0; byte < 6; byte++)
        match->outer.eth.dst_mac[byte] = (uint8_t)(destination_mac >> (40 - 8 * byte));
}

/* Flow hashes one IP version and one protocol for each entry. Where neither is given, that is IPv4 and UDP. */
void doca4j_flow_forward_v1(struct doca_flow_fwd *forward, uint32_t ip_version, uint32_t protocol, uint16_t *queues,
                            int queue_count) {
    memset(forward, 0, sizeof *forward);
    forward->type = DOCA_FLOW_FWD_RSS;
    forward->rss_type = DOCA_FLOW_RESOURCE_TYPE_NON_SHARED;
    forward->rss.outer_flags = (ip_version == 6 ? DOCA_FLOW_RSS_IPV6 : DOCA_FLOW_RSS_IPV4) |
                               (protocol == IPPROTO_TCP ? DOCA_FLOW_RSS_TCP : DOCA_FLOW_RSS_UDP);
    forward->rss.queues_array = queues;
    forward->rss.nr_queues = queue_count;
}
