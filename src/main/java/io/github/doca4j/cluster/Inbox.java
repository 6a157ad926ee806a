package io.github.doca4j.cluster;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The messages that have arrived from a peer and wait to be received. The peer's lock guards it. */
final class Inbox {
    /** The weight that may be sent and not yet received. */
    static final int CAPACITY = 1 << 20;

    /** Counted for each message, so that empty ones fill it too. */
    private static final int OVERHEAD_BYTES = 64;

    private final Deque<byte[]> messages = new ArrayDeque<>();
    private long arrivedWeight;
    private long receivedWeight;

    static int weightOf(byte[] message) {
        return message.length + OVERHEAD_BYTES;
    }

    boolean hasRoomFor(byte[] message) {
        return arrivedWeight - receivedWeight + weightOf(message) <= CAPACITY;
    }

    void add(byte[] message) {
        messages.add(message);
        arrivedWeight += weightOf(message);
    }

    byte @Nullable [] poll() {
        byte[] message = messages.poll();
        if (message != null) {
            receivedWeight += weightOf(message);
        }
        return message;
    }

    Receipt receipt() {
        return new Receipt(arrivedWeight, receivedWeight);
    }
}
