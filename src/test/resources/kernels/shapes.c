/* Unions, bit-fields and unnamed members, in each place where a struct can be. */
#include <doca4j_stream.h>
#include <doca_dpa_dev_sync_event.h>

#define SLOTS 4

enum state {
    STATE_OPEN = 1,
    STATE_CLOSED = 5
};

union value {
    uint64_t wide;
    uint8_t bytes[8];
    struct {
        uint32_t low, high;
    };
    enum state state;
    uint64_t *pointer;
} __dpa_global__;

union padded {
    uint8_t bytes[5];
    uint32_t word;
};

struct flow {
    uint8_t mac[2][3];
    uint16_t port;
    uint32_t kind : 4, level : 12;
    int32_t delta : 3;
    _Bool is_marked : 1;
    enum state narrow : 2;
    enum state state;
    uint64_t hits;
    union padded padded;
    uint8_t zero;
} __dpa_global__;

struct job {
    doca_dpa_dev_sync_event_t done;
    union {
        uint32_t count;
        int16_t halves[2];
    };
} __dpa_global__;

/* Java has no type for the first two, and the name is that of a class of Java's. */
struct string {
    float ratio;
    unsigned __int128 wide;
    unsigned __int128 bits : 70, more : 3;
};

/* It has more fields than a Java constructor can take. */
#define FOUR(name) name##0, name##1, name##2, name##3
#define SIXTEEN(name) FOUR(name##0), FOUR(name##1), FOUR(name##2), FOUR(name##3)
#define SIXTY_FOUR(name) SIXTEEN(name##0), SIXTEEN(name##1), SIXTEEN(name##2), SIXTEEN(name##3)
struct counters {
    uint64_t SIXTY_FOUR(in), SIXTY_FOUR(out);
};

struct object {
    float ratios[2];
    struct string *string;
    struct counters *counters;
};

__dpa_rpc__ uint64_t high_of(union value value) {
    return value.high;
}

__dpa_rpc__ uint64_t weigh(struct flow flow) {
    return (uint64_t)(flow.kind * 100000 + flow.level * 10 + flow.delta + flow.is_marked);
}

__dpa_rpc__ uint64_t finish(struct job job) {
    doca_dpa_dev_sync_event_update_set(job.done, job.count);
    return 0;
}

__dpa_rpc__ uint64_t open_flow(uint64_t table, uint32_t index) {
    struct flow *flow = (struct flow *)table + index;
    struct object *object = 0;
    flow->state = STATE_OPEN;
    flow->hits = UINT64_MAX;
    __dpa_thread_memory_writeback();
    return sizeof(*object);
}

/* gcc passes its first word in a register, and clang does not. */
struct disputed {
    uint64_t : 64;
    uint32_t last;
} __dpa_global__;

__dpa_rpc__ uint64_t last_of(struct disputed disputed) {
    return disputed.last;
}

static void echo_job(const struct job *job, union value *value) {
    value->low = (uint32_t)job->done;
    value->high = job->count;
}

DOCA4J_STREAM_HANDLER(echo_job, struct job, union value);

static void negate(const int32_t *number, int32_t *negated) {
    *negated = -*number;
}

DOCA4J_STREAM_HANDLER(negate, int32_t, int32_t);
