/* One entry point for each kind of work. Each traces the number of its piece, which shows that the piece took effect.
 */
#include <doca4j_stream.h>
#include <doca_dpa_dev_comch_msgq.h>

#define CRASHING_PIECE (-1)

static void take_effect(int64_t piece) {
    static volatile uint64_t unmapped = 8;
    if (piece == CRASHING_PIECE)
        *(volatile uint64_t *)unmapped = 1;
    /* Slow enough that a close finds work in flight. */
    for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < 300;)
        continue;
    doca_dpa_dev_trace(piece, 0, 0, 0, 0);
    doca_dpa_dev_trace_flush();
}

__dpa_global__ void run_piece(int64_t piece) {
    take_effect(piece);
}

__dpa_global__ void idle(void) {
}

struct piece {
    int64_t number;
};

static void answer_piece(const struct piece *request, struct piece *reply) {
    take_effect(request->number);
    reply->number = request->number;
}

DOCA4J_STREAM_HANDLER(answer_piece, struct piece, struct piece);

__dpa_global__ void sleep_again(void) {
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t post_receives(doca_dpa_dev_comch_consumer_t consumer, uint32_t count) {
    doca_dpa_dev_comch_consumer_ack(consumer, count);
    return 0;
}

/* Each message is the number of its piece, in one byte. */
__dpa_rpc__ uint64_t take_messages(doca_dpa_dev_comch_consumer_completion_t arrivals) {
    doca_dpa_dev_comch_consumer_completion_element_t arrival;
    while (doca_dpa_dev_comch_consumer_get_completion(arrivals, &arrival)) {
        uint32_t length;
        take_effect(*doca_dpa_dev_comch_consumer_get_completion_imm(arrival, &length));
        doca_dpa_dev_comch_consumer_completion_ack(arrivals, 1);
    }
    return 0;
}
