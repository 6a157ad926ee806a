package io.github.doca4j.cluster;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** What a heartbeat tells a sender: the weight of all its messages that have arrived, and of those that were received. */
record Receipt(long arrived, long received) {
    static final int BYTES = 2 * Long.BYTES;
    static final Receipt NOTHING = new Receipt(0, 0);

    static Receipt fromBytes(byte[] body) throws ProtocolException {
        if (body.length != BYTES) {
            throw new ProtocolException("it sent a heartbeat of the wrong length");
        }
        ByteBuffer fields = ByteBuffer.wrap(body);
        return new Receipt(fields.getLong(), fields.getLong());
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(BYTES).putLong(arrived).putLong(received).array();
    }
}
