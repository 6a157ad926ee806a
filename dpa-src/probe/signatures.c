/* Entry points that the emulator builds, and that dpacc may refuse. The probe builds each part by itself. */
#include <doca_dpa_dev.h>

#ifdef UNMARKED_TYPEDEF
typedef uint64_t ticket_t;

__dpa_rpc__ uint64_t take_typedef(ticket_t ticket) {
    return ticket;
}
#endif

#ifdef UNMARKED_ENUM
enum colour {
    RED,
    GREEN
};

__dpa_rpc__ uint64_t take_enum(enum colour colour) {
    return colour == GREEN;
}
#endif

#ifdef UNMARKED_NESTED_STRUCT
struct point {
    uint32_t x, y;
};

struct line {
    struct point from, to;
} __dpa_global__;

__dpa_rpc__ uint64_t take_nested(struct line line) {
    return line.to.x - line.from.x;
}
#endif

#ifdef POINTER_MEMBER
struct span {
    uint64_t *words;
    uint64_t count;
} __dpa_global__;

__dpa_rpc__ uint64_t take_pointer_member(struct span span) {
    return span.count > 0 ? span.words[0] : 0;
}
#endif

#ifdef STATIC_ENTRY_POINT
__dpa_rpc__ static uint64_t hidden(uint64_t number) {
    return number;
}
#endif

#ifdef MACRO_WARNINGS
#define SAME(first, second) ((first) == (second))
#define LARGER(first, second) ((first) > (second) ? (first) : (second))
#define WHEN(condition, flags) ((condition) && (flags))
#define COPY(target, source) target = source
#define TRACE(number)
#define TOUCH(number) (number)

__dpa_rpc__ uint64_t use_macros(uint64_t first, uint64_t second) {
    if (SAME(first, second))
        goto out;
    if (WHEN(first, 4))
        TRACE(first);
    COPY(second, second);
    TOUCH(second);
out:
    uint64_t result = LARGER(first, first);
    return result;
}
#endif
