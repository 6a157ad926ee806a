/* Turns Flow's matches into the bits that a rule compares. */
#include "flow.h"

#define FIELD(name)                                                                                                    \
    { offsetof(struct emu_fields, name), sizeof(((struct emu_fields *)0)->name) }
#define FOR_EACH_FIELD(field)                                                                                          \
    for (const struct field *field = fields; field < fields + sizeof(fields) / sizeof(*fields); field++)

static const struct field {
    size_t offset, size;
} fields[] = {FIELD(destination),      FIELD(source),  FIELD(ether_type), FIELD(source_port),
              FIELD(destination_port), FIELD(layer_3), FIELD(layer_4)};

/*
 * Only parser_meta says which layers a frame must have. The selector l4_type_ext merely says that the ports are filled
 * in, so a rule for a UDP port that lacks outer_l4_type takes the TCP port as well.
 */
static struct emu_fields fields_of(const struct doca_flow_match *match, const struct doca_flow_match *selectors) {
    struct emu_fields result = {0};
    if (match == NULL)
        return result;
    memcpy(result.destination, match->outer.eth.dst_mac, sizeof(result.destination));
    memcpy(result.source, match->outer.eth.src_mac, sizeof(result.source));
    result.ether_type = match->outer.eth.type;
    result.layer_3 = (uint8_t)match->parser_meta.outer_l3_type;
    result.layer_4 = (uint8_t)match->parser_meta.outer_l4_type;
    if (selectors && selectors->outer.l4_type_ext != DOCA_FLOW_L4_TYPE_EXT_NONE) {
        result.source_port = match->outer.transport.src_port;
        result.destination_port = match->outer.transport.dst_port;
    }
    return result;
}

static bool is_all(const struct emu_fields *values, const struct field *field, unsigned char byte) {
    for (size_t i = 0; i < field->size; i++)
        if (((const unsigned char *)values)[field->offset + i] != byte)
            return false;
    return true;
}

/* Without a mask, each field that is not zero is compared whole. */
void match_control_entry(struct emu_rule *rule, const struct doca_flow_match *match,
                         const struct doca_flow_match *mask) {
    rule->value = fields_of(match, match);
    rule->mask = fields_of(mask, match);
    FOR_EACH_FIELD(field) {
        if (mask == NULL && !is_all(&rule->value, field, 0))
            memset((char *)&rule->mask + field->offset, 0xff, field->size);
    }
}

/* The entry gives each field that the pipe has as all ones, or has only in its mask. */
void match_basic_entry(struct emu_rule *rule, const struct doca_flow_match *of_pipe, const struct doca_flow_match *mask,
                       const struct doca_flow_match *of_entry) {
    match_control_entry(rule, of_pipe, mask);
    struct emu_fields given = fields_of(of_entry, of_pipe);
    FOR_EACH_FIELD(field) {
        if (is_all(&rule->value, field, 0xff) || is_all(&rule->value, field, 0))
            memcpy((char *)&rule->value + field->offset, (char *)&given + field->offset, field->size);
    }
}
