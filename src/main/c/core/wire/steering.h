/* Decides where an arriving frame goes, by the rules that libdoca_flow has given its port. */
#ifndef EMU_WIRE_STEERING_H_
#define EMU_WIRE_STEERING_H_

#include "queue.h"

/* What a rule can match. The numbers are big-endian, and the layers have the values of Flow's parser_meta. */
struct emu_fields {
    uint8_t destination[6], source[6];
    uint16_t ether_type, source_port, destination_port;
    uint8_t layer_3, layer_4;
};

enum emu_fate {
    EMU_TO_LINUX,
    EMU_TO_NOWHERE,
    EMU_TO_QUEUE
};

struct emu_forward {
    enum emu_fate fate;
    /* The rest is for EMU_TO_QUEUE. The flags are those of enum doca_rss_type. */
    uint32_t hash_flags, queue_count;
    bool is_symmetric;
    struct emu_queue **queues;
};

struct emu_rule {
    struct link link;
    /* The lowest wins, and among equals the first. */
    uint32_t priority;
    struct emu_fields value, mask;
    const struct emu_forward *forward;
};

void emu_port_add_rule(struct emu_port *port, struct emu_rule *rule);

/* The frame has at least an Ethernet header. The queue is set for EMU_TO_QUEUE. */
enum emu_fate emu_steer(const struct emu_port *port, const unsigned char *frame, uint32_t length,
                        struct emu_queue **queue);

#endif
