/* The wire of a port: memory that the test kit feeds and reads. All of core/wire needs the emulator's lock. */
#ifndef EMU_WIRE_PORT_H_
#define EMU_WIRE_PORT_H_

#include "core/model.h"
#include "frames.h"
#include "stamps.h"

struct emu_port {
    uint32_t mtu;
    bool has_address, keeps_frames;
    uint64_t received, dropped, not_kept;
    struct emu_frames sent, left_to_linux;
    struct emu_stamps stamps;
    /* Its Ethernet queues of both kinds. */
    struct link queues;

    /* The rest is set by libdoca_flow. The rules are in the order in which they are tried. */
    bool has_flow_port, drops_misses;
    struct link rules;
};

/* Flow is initialised for the whole process. */
bool emu_flow_is_initialised(void);
void emu_flow_set_initialised(bool is_initialised);

struct emu_port *emu_port_of(const struct emu_function *function);
/* NULL for an interface that the profile lacks. */
struct emu_port *emu_port_named(const char *interface);

/* Whether a frame of this length can be on the port's wire. */
bool emu_port_carries(const struct emu_port *port, uint64_t length);

/* Counts a frame in one of the port's two stores. Returns where its bytes go, or NULL if it is not kept. */
unsigned char *emu_port_keep(struct emu_port *port, struct emu_frames *store, uint32_t length, uint64_t stamp);

#endif
