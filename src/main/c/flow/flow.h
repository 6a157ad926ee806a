/* What the files of libdoca_flow share. Only root pipes that steer arriving frames are emulated. */
#ifndef EMU_FLOW_H_
#define EMU_FLOW_H_

#include <doca_flow.h>

#include "core/wire/steering.h"

struct doca_flow_port {
    struct emu_object object;
    struct link link;
    uint16_t id;
    struct emu_port *wire;
    /* Its one pipe, or NULL. */
    struct doca_flow_pipe *root;
};

/* library.c */
doca_error_t check_pipe_queue(uint16_t pipe_queue);

/* pipe.c */
void destroy_pipe(struct doca_flow_pipe *pipe);

/* match.c. A mask may be NULL, and so may a match, which then takes everything. */
void match_control_entry(struct emu_rule *rule, const struct doca_flow_match *match,
                         const struct doca_flow_match *mask);
void match_basic_entry(struct emu_rule *rule, const struct doca_flow_match *of_pipe, const struct doca_flow_match *mask,
                       const struct doca_flow_match *of_entry);

/* forward.c */
doca_error_t check_forward(const struct emu_port *wire, const struct doca_flow_fwd *fwd);
/* For a forward that has been checked. The owner needs the queues from then on, and frees their array. */
struct emu_forward make_forward(void *owner, const struct emu_port *wire, const struct doca_flow_fwd *fwd);

#endif
