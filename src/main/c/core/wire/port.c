#include "port.h"

#include <doca4j_emu.h>
#include <net/ethernet.h>
#include <stdio.h>

#define MAX_PORTS 2
#define TWO_VLAN_TAGS 8
#define NEW_PORT(index)                                                                                                \
    {                                                                                                                  \
        .mtu = ETHERMTU, .keeps_frames = true, .queues = LIST_INIT(ports[index].queues),                               \
        .rules = LIST_INIT(ports[index].rules)                                                                         \
    }

static struct emu_port ports[MAX_PORTS] = {NEW_PORT(0), NEW_PORT(1)};
static bool is_flow_initialised;

bool emu_flow_is_initialised(void) {
    return is_flow_initialised;
}

void emu_flow_set_initialised(bool is_initialised) {
    is_flow_initialised = is_initialised;
}

struct emu_port *emu_port_of(const struct emu_function *function) {
    return &ports[function->port];
}

/* The PFs come first, and then one more function for each port. */
struct emu_port *emu_port_named(const char *interface) {
    const struct emu_profile *profile = emu_current_profile();
    unsigned index;
    char rest;
    bool exists = profile && sscanf(interface, "emu%1u%c", &index, &rest) == 1 && index < 2 * profile->ports;
    return exists ? &ports[index % profile->ports] : NULL;
}

bool emu_port_carries(const struct emu_port *port, uint64_t length) {
    return length >= ETHER_HDR_LEN && length <= port->mtu + ETHER_HDR_LEN + TWO_VLAN_TAGS;
}

unsigned char *emu_port_keep(struct emu_port *port, struct emu_frames *store, uint32_t length, uint64_t stamp) {
    store->count++;
    if (!port->keeps_frames)
        return NULL;
    unsigned char *bytes = emu_frames_append(store, length, stamp);
    port->not_kept += bytes == NULL;
    return bytes;
}

int64_t doca4j_emu_wire_take(const char *interface, int which, void *frames, uint64_t size) {
    emu_lock();
    struct emu_port *port = emu_port_named(interface);
    int64_t taken = -1;
    if (port)
        taken =
            (int64_t)emu_frames_take(which == DOCA4J_EMU_WIRE_SENT ? &port->sent : &port->left_to_linux, frames, size);
    emu_unlock();
    return taken;
}

static int64_t get(const struct emu_port *port, int what) {
    switch (what) {
    case DOCA4J_EMU_WIRE_SENT:
        return (int64_t)port->sent.count;
    case DOCA4J_EMU_WIRE_LINUX:
        return (int64_t)port->left_to_linux.count;
    case DOCA4J_EMU_WIRE_RECEIVED:
        return (int64_t)port->received;
    case DOCA4J_EMU_WIRE_DROPPED:
        return (int64_t)port->dropped;
    case DOCA4J_EMU_WIRE_NOT_KEPT:
        return (int64_t)port->not_kept;
    case DOCA4J_EMU_WIRE_SENT_AND_WAITING:
        return (int64_t)port->sent.waiting;
    case DOCA4J_EMU_WIRE_MTU:
        return port->mtu;
    case DOCA4J_EMU_WIRE_HAS_ADDRESS:
        return port->has_address;
    case DOCA4J_EMU_WIRE_KEEPS_FRAMES:
        return port->keeps_frames;
    default:
        return -1;
    }
}

int64_t doca4j_emu_wire_get(const char *interface, int what) {
    emu_lock();
    const struct emu_port *port = emu_port_named(interface);
    int64_t value = port ? get(port, what) : -1;
    emu_unlock();
    return value;
}

static int64_t set(struct emu_port *port, int what, int64_t value) {
    if (what == DOCA4J_EMU_WIRE_MTU && value >= 0 && value <= UINT16_MAX)
        port->mtu = (uint32_t)value;
    else if (what == DOCA4J_EMU_WIRE_HAS_ADDRESS)
        port->has_address = value;
    else if (what == DOCA4J_EMU_WIRE_KEEPS_FRAMES)
        port->keeps_frames = value;
    else
        return -1;
    return 0;
}

int64_t doca4j_emu_wire_set(const char *interface, int what, int64_t value) {
    emu_lock();
    struct emu_port *port = emu_port_named(interface);
    int64_t status = port ? set(port, what, value) : -1;
    emu_unlock();
    return status;
}

/* Queues and rules belong to DOCA's objects, and go with those. */
void doca4j_emu_wire_reset(void) {
    emu_lock();
    for (struct emu_port *port = ports; port < ports + MAX_PORTS; port++) {
        port->mtu = ETHERMTU;
        port->has_address = false;
        port->keeps_frames = true;
        port->received = port->dropped = port->not_kept = 0;
        emu_frames_clear(&port->sent);
        emu_frames_clear(&port->left_to_linux);
    }
    emu_unlock();
}
