package io.github.doca4j.comch;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.net.Engine;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Source;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The messages that a {@link MessageSender} has accepted, until they have reached the DPA. Its lock is the sender's. */
final class Outbox extends Source<Outbox.Message> {
    static final String ADVICE =
            "Check that the thread runs, and that a kernel posts receives with doca_dpa_dev_comch_consumer_ack.";

    static final class Message extends Pending {
        /** DOCA reads the message from here until its task has ended. */
        private final MemorySegment slot;

        private Message(Outbox outbox, MemorySegment slot) {
            super(outbox, List.of());
            this.slot = slot;
        }
    }

    final Engine<Void> engine;
    private final Deque<MemorySegment> freeSlots = new ArrayDeque<>();
    private final Map<MemorySegment, Message> byTask = new HashMap<>();

    /** Why a message is missing. Messages keep their order, so no later one is taken. */
    private @Nullable Failure stopped;

    Outbox(Setup setup, int capacity, int messageBytes) {
        super(setup, setup.node().lock(), "messages");
        engine = new Engine<>(setup);
        engine.arena
                .allocate((long) capacity * messageBytes)
                .elements(MemoryLayout.sequenceLayout(messageBytes, JAVA_BYTE))
                .forEach(freeSlots::add);
    }

    /**
     * {@return whether there was room for the message} The caller holds the lock.
     *
     * @param newTask makes DOCA's task for the slot that holds the message
     */
    boolean offer(byte[] message, UnaryOperator<MemorySegment> newTask) {
        node.requireUsable();
        collect();
        Context.of(node).faults().requireHealthy();
        MemorySegment slot = freeSlots.peek();
        if (slot == null) {
            return false;
        }
        slot.copyFrom(MemorySegment.ofArray(message));
        MemorySegment task = newTask.apply(slot);
        boolean isSubmitted = false;
        try {
            isSubmitted = engine.submit(task);
        } finally {
            if (!isSubmitted) {
                engine.free(task);
            }
        }
        if (isSubmitted) {
            Message accepted = new Message(this, freeSlots.pop());
            byTask.put(task, accepted);
            accept(accepted);
        }
        return isSubmitted;
    }

    /** {@return whether all messages have arrived} It throws if one has failed. The caller holds the lock. */
    boolean collect() {
        tryProgress(null, false);
        if (stopped != null) {
            throw stopped.report();
        }
        return count() == 0;
    }

    @Override
    protected boolean advance() {
        int before = byTask.size();
        for (Optional<Engine.Outcome<Void>> next = engine.next(); next.isPresent(); next = engine.next()) {
            Message message = requireNonNull(byTask.remove(next.get().task()));
            freeSlots.add(message.slot);
            engine.free(next.get().task());
            if (next.get().status() == 0) {
                message.finish();
                continue;
            }
            if (stopped == null) {
                stopped = failureOf(Status.failure(
                        "doca_comch_producer_task_send", next.get().status()));
            }
            message.fail(stopped);
        }
        return byTask.size() < before;
    }

    @Override
    protected void failAll(Failure failure) {
        if (stopped == null && count() > 0) {
            stopped = failure;
        }
        super.failAll(failure);
    }

    @Override
    protected boolean canCancel() {
        return true;
    }

    @Override
    protected String describe(List<Message> messages) {
        return messages.size() + (messages.size() == 1 ? " message" : " messages");
    }

    @Override
    protected String adviceOn(List<Message> messages) {
        return ADVICE;
    }
}
