package io.github.doca4j.packets;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A queue on which kernels post work requests of one segment each, with a buffer for each request. Buffer {@code i} is at
 * {@code buffers().address() + i * bufferBytes()}, and its key is the handle of {@link #buffers}. DOCA does not notice a full
 * queue or a second thread, so a kernel counts what is outstanding, and each thread has queues of its own.
 */
public abstract sealed class EthernetQueue extends Resource permits ReceiveQueue, SendQueue {
    /** What a builder has made. */
    record Parts(
            Node node,
            long handle,
            short id,
            EthernetPort port,
            Completion completion,
            int depth,
            Mmap buffers,
            long bufferBytes) {}

    private final Parts parts;

    EthernetQueue(Parts parts) {
        super(parts.node, parts.handle);
        this.parts = parts;
    }

    /** {@return its port} */
    public final EthernetPort port() {
        return parts.port;
    }

    /** {@return where its requests report} */
    public final Completion completion() {
        return parts.completion;
    }

    /** {@return how many requests can be outstanding} */
    public final int depth() {
        return parts.depth;
    }

    /** {@return the memory of its buffers} Unless the builder was given other memory, it is a {@link HostMemory}. */
    public final Mmap buffers() {
        return parts.buffers;
    }

    /** {@return the size of each buffer} */
    public final long bufferBytes() {
        return parts.bufferBytes;
    }

    /** {@return the number that Flow knows it by} */
    final short id() {
        return parts.id;
    }

    @Override
    protected final String details() {
        return depth() + " buffers of " + bufferBytes() + " bytes";
    }

    /**
     * The settings of a queue.
     *
     * @param <Q> the kind of queue
     */
    public static final class Builder<Q extends EthernetQueue> {
        private static final int MIN_BUFFER_BYTES = 64;
        private static final int MAX_BUFFER_BYTES = 1 << 20;

        private final EthernetPort port;
        private final Completion completion;
        private final boolean receives;
        private final Function<Parts, Q> constructor;
        private int depth;
        private long bufferBytes;
        private int userIndex;
        private @Nullable Mmap buffers;

        Builder(EthernetPort port, Completion completion, boolean receives, Function<Parts, Q> constructor) {
            Internals.node(port).requireUsable();
            if (!completion.dpa().device().equals(port.domain.device())) {
                throw new IllegalArgumentException(
                        completion + " is of a context unrelated to " + port + ". Create it on the port's dpa().");
            }
            this.port = port;
            this.completion = completion;
            this.receives = receives;
            this.constructor = constructor;
            depth = Math.min(completion.queueSize(), maxDepth());
            bufferBytes = Math.ceilDiv(port.maxFrameBytes(), HostMemory.WINDOW_ALIGNMENT) * HostMemory.WINDOW_ALIGNMENT;
        }

        private int maxDepth() {
            return receives ? port.maxReceiveDepth() : port.maxSendDepth();
        }

        /**
         * Sets how many requests can be outstanding, as a power of two. The default is the size of the completion, which must
         * hold the elements of all the queues that share it.
         */
        public Builder<Q> depth(int requests) {
            Sizes.requireRange("The depth of a queue on " + port.info().ibName(), requests, 1, maxDepth());
            if (Integer.bitCount(requests) != 1) {
                throw new IllegalArgumentException("A queue's depth must be a power of two, not " + requests + ".");
            }
            if (requests > completion.queueSize()) {
                throw new IllegalArgumentException("A queue of depth %d would overflow %s, which holds %d elements."
                                .formatted(requests, completion, completion.queueSize())
                        + " Make the completion as deep as the queue.");
            }
            depth = requests;
            return this;
        }

        /**
         * Sets the size of each buffer. The default holds {@link EthernetPort#maxFrameBytes}. <b>A frame that is longer than
         * its buffer stops a receive queue.</b>
         */
        public Builder<Q> bufferBytes(long bytes) {
            if (bytes < MIN_BUFFER_BYTES || bytes > MAX_BUFFER_BYTES) {
                throw new IllegalArgumentException("A buffer must have %d to %d bytes, not %d."
                        .formatted(MIN_BUFFER_BYTES, MAX_BUFFER_BYTES, bytes));
            }
            bufferBytes = bytes;
            return this;
        }

        /**
         * Puts the buffers in this memory, which queues may share and which then closes after them. The default is new host
         * memory that closes with the queue.
         */
        public Builder<Q> buffers(Mmap memory) {
            if (receives && requireNonNull(memory, "memory").access().contains(Access.READ_ONLY)) {
                throw new IllegalArgumentException(memory + " is read-only, so no frame can be received into it.");
            }
            buffers = requireNonNull(memory, "memory");
            return this;
        }

        /** Sets what the queue's {@code get_user_index} returns to kernels, below 2<sup>24</sup>. */
        public Builder<Q> userIndex(int index) {
            userIndex = Sizes.requireRange("A user index", index, 0, 0xffffff);
            return this;
        }

        /** Creates the queue, which is ready at once. */
        public Q create() {
            if (buffers != null) {
                return createOn(buffers);
            }
            HostMemory own = HostMemory.allocate(completion.dpa(), depth * bufferBytes);
            Internals.node(own).closeWithLastDependent();
            return Teardown.building(Internals.node(own), () -> createOn(own));
        }

        private Q createOn(Mmap memory) {
            if (memory.byteSize() < depth * bufferBytes) {
                throw new IllegalArgumentException(
                        "%d buffers of %d bytes do not fit in %s.".formatted(depth, bufferBytes, memory));
            }
            Q queue = Setup.create(
                    receives ? "ReceiveQueue" : "SendQueue",
                    List.of(Internals.node(completion), Internals.node(memory)),
                    setup -> {
                        short id = takeId(setup, receives ? port.receiveQueueIds : port.sendQueueIds);
                        long handle = (receives ? QueueCalls.RECEIVE : QueueCalls.SEND)
                                .acquire(setup, port.domain, completion, id, depth, userIndex);
                        return constructor.apply(
                                new Parts(setup.node(), handle, id, port, completion, depth, memory, bufferBytes));
                    });
            // NVIDIA's sample starts a Flow port in order to send, although it has no rule.
            return receives ? queue : Teardown.closingOnFailure(queue, port::flowPort);
        }

        private static short takeId(Setup setup, BitSet taken) {
            int id = taken.nextClearBit(0);
            taken.set(id);
            setup.onCloseRun(() -> taken.clear(id));
            return (short) id;
        }
    }
}
