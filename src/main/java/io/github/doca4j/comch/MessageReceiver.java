package io.github.doca4j.comch;

import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_as_ctx;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_task_post_recv_alloc_init;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_task_post_recv_as_task;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_task_post_recv_get_imm_data;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_task_post_recv_get_imm_data_len;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_task_post_recv_set_conf;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_as_ctx;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_dpa_completion_attach;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_set_dev_max_num_send;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.net.DocaCtx;
import io.github.doca4j.internal.net.Engine;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.raw.doca_comch_consumer_h;
import io.github.doca4j.raw.doca_comch_consumer_task_post_recv_completion_cb_t;
import io.github.doca4j.raw.doca_comch_producer_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Receives short messages, in order, from kernels. They send with
 * {@code doca_dpa_dev_comch_producer_post_send_imm_only} on {@link #producer()}, to {@link #consumerId()}. Once as many
 * messages as its capacity are unread, {@code doca_dpa_dev_comch_producer_is_consumer_empty} tells them to wait.
 */
public final class MessageReceiver extends Resource {
    private final Node node;
    private final Engine<byte[]> engine;
    private final int consumerId;
    private final int messageBytes;
    private final DpaProducer producer;
    private final Deque<MemorySegment> unposted = new ArrayDeque<>();

    private MessageReceiver(Setup setup, Completion completion, int capacity, int messageBytes) {
        super(setup.node(), 0);
        node = setup.node();
        this.messageBytes = messageBytes;
        engine = new Engine<>(setup);
        MessageQueue queue = new MessageQueue(setup, completion.dpa(), false, messageBytes);
        MemorySegment receiving = doca_comch_consumer_as_ctx(queue.consumer);
        MemorySegment callback = callback(engine.outcomes, engine.arena, messageBytes);
        engine.connect(receiving);
        setup.check(
                "doca_comch_consumer_task_post_recv_set_conf",
                doca_comch_consumer_task_post_recv_set_conf(queue.consumer, callback, callback, capacity));
        engine.start(setup, receiving);
        consumerId = queue.consumerId();

        MemorySegment source = queue.createProducer();
        MemorySegment sending = doca_comch_producer_as_ctx(source);
        DocaCtx.putOnDpa(setup, sending, completion.dpa());
        setup.check(
                "doca_comch_producer_set_dev_max_num_send", doca_comch_producer_set_dev_max_num_send(source, capacity));
        setup.check(
                "doca_comch_producer_dpa_completion_attach",
                doca_comch_producer_dpa_completion_attach(
                        source, Internals.node(completion).pointer()));
        DocaCtx.start(setup, sending);
        producer = new DpaProducer(
                setup.node(),
                setup.node()
                        .query(
                                "doca_comch_producer_get_dpa_handle",
                                doca_comch_producer_h::doca_comch_producer_get_dpa_handle));

        for (int i = 0; i < capacity; i++) {
            unposted.add(doca_comch_consumer_task_post_recv_as_task(MemorySegment.ofAddress(setup.out(
                    "doca_comch_consumer_task_post_recv_alloc_init",
                    out -> doca_comch_consumer_task_post_recv_alloc_init(queue.consumer, MemorySegment.NULL, out)))));
            engine.own(unposted.getLast());
        }
        post();
    }

    /**
     * Creates a queue from the kernels of the completion's context.
     *
     * @param completion where kernels learn that a message has gone out
     * @param capacity how many messages can be unread
     * @param messageBytes the most bytes in a message; the device sets a low limit
     */
    public static MessageReceiver from(Completion completion, int capacity, int messageBytes) {
        return MessageQueue.create(
                "MessageReceiver",
                completion,
                completion.dpa(),
                capacity,
                messageBytes,
                setup -> new MessageReceiver(setup, completion, capacity, messageBytes));
    }

    /** The message is copied at once, since it may lie in a ring that DOCA reuses. */
    private static MemorySegment callback(Engine.Outcomes<byte[]> outcomes, Arena arena, int messageBytes) {
        Function<MemorySegment, byte[]> read = task -> doca_comch_consumer_task_post_recv_get_imm_data(task)
                .reinterpret(Math.min(messageBytes, doca_comch_consumer_task_post_recv_get_imm_data_len(task)))
                .toArray(JAVA_BYTE);
        return doca_comch_consumer_task_post_recv_completion_cb_t.allocate(
                (task, _, _) ->
                        outcomes.record(task, doca_comch_consumer_h::doca_comch_consumer_task_post_recv_as_task, read),
                arena);
    }

    /** {@return the kernels' end of the queue} */
    public DpaProducer producer() {
        return producer;
    }

    /** {@return the {@code consumer_id} that kernels send to} */
    public int consumerId() {
        return consumerId;
    }

    /**
     * Takes the oldest message, and waits for one if need be.
     *
     * @throws DocaTimeoutException if none comes in time
     * @throws DeviceFaultException if the context faults first
     */
    public byte[] receive(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        List<byte[]> taken = new ArrayList<>(1);
        if (!Wait.forCondition(
                node, node.lock(), () -> tryReceive().map(taken::add).orElse(false), deadline, this)) {
            String advice =
                    "Check that a kernel sends to consumer " + consumerId + ", with DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH.";
            throw new DocaTimeoutException(this + " got no message within " + deadline + ". "
                    + Context.of(node).explainTimeout(advice));
        }
        return taken.getFirst();
    }

    /** Takes the oldest message, if there is one. */
    public Optional<byte[]> tryReceive() {
        return node.get(() -> {
            node.requireUsable();
            post();
            return engine.next().map(outcome -> {
                unposted.add(outcome.task());
                node.check("doca_comch_consumer_task_post_recv", outcome.status());
                try {
                    post();
                } catch (DocaCallException refused) {
                    // The message must not be lost. The next call posts again, and reports a lasting failure.
                }
                return requireNonNull(outcome.received());
            });
        });
    }

    private void post() {
        while (!unposted.isEmpty() && engine.submit(unposted.getFirst())) {
            unposted.removeFirst();
        }
    }

    @Override
    protected String details() {
        return "messages of up to " + messageBytes + " bytes";
    }
}
