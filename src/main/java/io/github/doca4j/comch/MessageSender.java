package io.github.doca4j.comch;

import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_as_ctx;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_completion_set_dpa_thread;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_completion_set_imm_data_len;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_completion_set_max_num_recv;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_completion_start;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_completion_stop;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_set_completion;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_set_dev_max_num_recv;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_as_ctx;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_task_send_alloc_init;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_task_send_as_task;
import static io.github.doca4j.raw.doca_comch_producer_h.doca_comch_producer_task_send_set_conf;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.net.DocaCtx;
import io.github.doca4j.internal.net.Engine;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.raw.doca_comch_consumer_h;
import io.github.doca4j.raw.doca_comch_producer_h;
import io.github.doca4j.raw.doca_comch_producer_task_send_completion_cb_t;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Sends short messages, in order, to a DPA thread. A message triggers the thread, which reads it from
 * {@link #completion()}. Nothing is sent until a kernel has posted receives with
 * {@code doca_dpa_dev_comch_consumer_ack} on {@link #consumer()}; without one, sending waits.
 */
public final class MessageSender extends Resource {
    private final Node node;
    private final Outbox outbox;
    private final MemorySegment producer;
    private final int consumerId;
    private final int messageBytes;
    private final DpaConsumer consumer;
    private final ConsumerCompletion completion;

    private MessageSender(Setup setup, DpaThread thread, int capacity, int messageBytes) {
        super(setup.node(), 0);
        node = setup.node();
        this.messageBytes = messageBytes;
        Internals.node(thread).requireNotStopped();
        MemorySegment results = startCompletion(setup, thread, capacity, messageBytes);
        completion = new ConsumerCompletion(
                setup.node(),
                setup.node()
                        .query(
                                "doca_comch_consumer_completion_get_dpa_handle",
                                doca_comch_consumer_h::doca_comch_consumer_completion_get_dpa_handle));
        outbox = new Outbox(setup, capacity, messageBytes);
        Engine<Void> engine = outbox.engine;

        MessageQueue queue = new MessageQueue(setup, thread.dpa(), true, messageBytes);
        MemorySegment receiving = doca_comch_consumer_as_ctx(queue.consumer);
        DocaCtx.putOnDpa(setup, receiving, thread.dpa());
        setup.check(
                "doca_comch_consumer_set_completion", doca_comch_consumer_set_completion(queue.consumer, results, 0));
        setup.check(
                "doca_comch_consumer_set_dev_max_num_recv",
                doca_comch_consumer_set_dev_max_num_recv(queue.consumer, capacity));
        DocaCtx.start(setup, receiving);
        consumerId = queue.consumerId();
        consumer = new DpaConsumer(
                setup.node(),
                setup.node()
                        .query(
                                "doca_comch_consumer_get_dpa_handle",
                                doca_comch_consumer_h::doca_comch_consumer_get_dpa_handle));

        producer = queue.createProducer();
        MemorySegment sending = doca_comch_producer_as_ctx(producer);
        MemorySegment callback = callback(engine.outcomes, engine.arena);
        engine.connect(sending);
        setup.check(
                "doca_comch_producer_task_send_set_conf",
                doca_comch_producer_task_send_set_conf(producer, callback, callback, capacity));
        engine.start(setup, sending);
    }

    /**
     * Creates a queue to the thread.
     *
     * @param capacity how many receives the kernel can have posted
     * @param messageBytes the most bytes in a message; the device sets a low limit
     */
    public static MessageSender to(DpaThread thread, int capacity, int messageBytes) {
        return MessageQueue.create(
                "MessageSender",
                thread,
                thread.dpa(),
                capacity,
                messageBytes,
                setup -> new MessageSender(setup, thread, capacity, messageBytes));
    }

    private static MemorySegment startCompletion(Setup setup, DpaThread thread, int capacity, int messageBytes) {
        MemorySegment results = setup.acquire(
                "doca_comch_consumer_completion_create",
                doca_comch_consumer_h::doca_comch_consumer_completion_create,
                "doca_comch_consumer_completion_destroy",
                doca_comch_consumer_h::doca_comch_consumer_completion_destroy);
        setup.check(
                "doca_comch_consumer_completion_set_max_num_recv",
                doca_comch_consumer_completion_set_max_num_recv(results, capacity));
        setup.check(
                "doca_comch_consumer_completion_set_imm_data_len",
                doca_comch_consumer_completion_set_imm_data_len(results, messageBytes));
        setup.check(
                "doca_comch_consumer_completion_set_dpa_thread",
                doca_comch_consumer_completion_set_dpa_thread(
                        results, Internals.node(thread).pointer()));
        setup.check("doca_comch_consumer_completion_start", doca_comch_consumer_completion_start(results));
        setup.onCloseStop("doca_comch_consumer_completion_stop", () -> doca_comch_consumer_completion_stop(results));
        return results;
    }

    private static MemorySegment callback(Engine.Outcomes<Void> outcomes, Arena arena) {
        return doca_comch_producer_task_send_completion_cb_t.allocate(
                (task, _, _) ->
                        outcomes.record(task, doca_comch_producer_h::doca_comch_producer_task_send_as_task, null),
                arena);
    }

    /** {@return the kernel's end of the queue} */
    public DpaConsumer consumer() {
        return consumer;
    }

    /** {@return where the thread finds the messages} */
    public ConsumerCompletion completion() {
        return completion;
    }

    /**
     * Sends a message, and waits for room if need be.
     *
     * @throws DocaTimeoutException if there is no room in time; the message has then not been sent
     * @throws DocaCallException if an earlier message has failed, after which the queue takes no more
     */
    public void send(byte[] message, Duration timeout) {
        await(() -> trySend(message), timeout, "had no room for");
    }

    /** Sends a message if there is room now, and returns whether there was. */
    public boolean trySend(byte[] message) {
        if (message.length > messageBytes) {
            throw new IllegalArgumentException("A message of " + message.length + " bytes does not fit " + this
                    + ". Put larger data in memory, and send its address.");
        }
        return node.get(() -> outbox.offer(
                message,
                slot -> doca_comch_producer_task_send_as_task(MemorySegment.ofAddress(node.out(
                        "doca_comch_producer_task_send_alloc_init",
                        out -> doca_comch_producer_task_send_alloc_init(
                                producer, MemorySegment.NULL, slot, message.length, consumerId, out))))));
    }

    /** Waits until all messages sent so far have reached the DPA, as closing does too. It throws if one has failed. */
    public void flush(Duration timeout) {
        await(() -> node.get(outbox::collect), timeout, "had undelivered messages for");
    }

    private void await(BooleanSupplier done, Duration timeout, String state) {
        Deadline deadline = Deadline.after(timeout);
        if (!Wait.forCondition(node, node.lock(), done, deadline, this)) {
            throw new DocaTimeoutException(this + " " + state + " " + deadline + ". "
                    + Context.of(node).explainTimeout(Outbox.ADVICE));
        }
    }

    @Override
    protected String details() {
        return "messages of up to " + messageBytes + " bytes";
    }
}
