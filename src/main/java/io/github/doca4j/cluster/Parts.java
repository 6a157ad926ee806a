package io.github.doca4j.cluster;

import io.github.doca4j.DocaException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The job exchanges of docs/formats.md. A large part goes in pieces, since one large value crashes a launcher. */
final class Parts {
    static final long MAX_TOTAL_BYTES = 256 << 20;

    private static final byte WHOLE = 1;
    private static final byte IN_PIECES = 2;
    private static final int HEADER_BYTES = 2;

    // PMIx 4 stores no value of 4 MiB, and passes no message of 16 MiB.
    private static final int LARGEST_PIECE_BYTES = 1 << 20;
    private static final int SMALLEST_PIECE_BYTES = 4 << 10;
    private static final int ROUND_BYTES = 4 << 20;

    /** What a rank gives its part for. All must agree, or they would misread each other's. */
    enum Purpose {
        ALL_GATHER('A', "allGather"),
        BARRIER('B', "barrier"),
        CONNECT('C', "connectAll"),
        MEMORY('M', "share for memory"),
        EVENT('E', "share for an event");

        private final byte tag;
        final String call;

        Purpose(char tag, String call) {
            this.tag = (byte) tag;
            this.call = call;
        }
    }

    /** Every rank has seen the same sizes and refuses them, so the job can go on. */
    static final class TooLarge extends Exception {
        private static final long serialVersionUID = 1;

        private TooLarge(Purpose purpose, long total) {
            super("The ranks gave %s %d bytes in all, and the limit is %d MiB. Move data by RDMA."
                    .formatted(purpose.call, total, MAX_TOTAL_BYTES >> 20));
        }
    }

    private final Launcher launcher;
    private final int size;
    private final int pieceBytes;

    Parts(Launcher launcher, int size) {
        this.launcher = launcher;
        this.size = size;
        pieceBytes = Math.clamp(ROUND_BYTES / size, SMALLEST_PIECE_BYTES, LARGEST_PIECE_BYTES);
    }

    /** {@return each rank's bytes, in the order of ranks} */
    List<byte[]> gather(Purpose purpose, byte[] own) throws InterruptedException, TooLarge {
        boolean isWhole = own.length <= pieceBytes;
        ByteBuffer rest = ByteBuffer.wrap(own);
        List<byte[]> firsts = round(
                purpose,
                isWhole ? WHOLE : IN_PIECES,
                isWhole ? nextPiece(rest) : ByteBuffer.allocate(Integer.BYTES).putInt(0, own.length));
        long total = firsts.stream().mapToLong(Parts::announcedLength).sum();
        if (total > MAX_TOTAL_BYTES) {
            throw new TooLarge(purpose, total);
        }
        List<ByteBuffer> parts = new ArrayList<>(size);
        for (byte[] first : firsts) {
            ByteBuffer part = ByteBuffer.allocate((int) announcedLength(first));
            parts.add(first[0] == WHOLE ? part.put(body(first)) : part);
        }
        while (parts.stream().anyMatch(ByteBuffer::hasRemaining)) {
            List<byte[]> pieces = round(purpose, IN_PIECES, nextPiece(rest));
            for (int rank = 0; rank < size; rank++) {
                ByteBuffer part = parts.get(rank);
                ByteBuffer piece = body(pieces.get(rank));
                if (piece.remaining() != Math.min(pieceBytes, part.remaining())) {
                    throw new DocaException("The launcher changed the length of rank " + rank + "'s part.");
                }
                part.put(piece);
            }
        }
        return parts.stream().map(ByteBuffer::array).toList();
    }

    private ByteBuffer nextPiece(ByteBuffer rest) {
        ByteBuffer piece = rest.slice(rest.position(), Math.min(pieceBytes, rest.remaining()));
        rest.position(rest.position() + piece.remaining());
        return piece;
    }

    private static ByteBuffer body(byte[] tagged) {
        return ByteBuffer.wrap(tagged, HEADER_BYTES, tagged.length - HEADER_BYTES);
    }

    private static long announcedLength(byte[] first) {
        return first[0] == WHOLE
                ? body(first).remaining()
                : Integer.toUnsignedLong(body(first).getInt());
    }

    private List<byte[]> round(Purpose purpose, byte version, ByteBuffer body) throws InterruptedException {
        List<byte[]> all = launcher.allGather(ByteBuffer.allocate(HEADER_BYTES + body.remaining())
                .put(version)
                .put(purpose.tag)
                .put(body)
                .array());
        if (all.size() != size) {
            throw new DocaException("The launcher gathered " + all.size() + " parts from " + size + " ranks.");
        }
        for (int rank = 0; rank < size; rank++) {
            byte[] part = all.get(rank);
            if (part.length < HEADER_BYTES || (part[0] != WHOLE && part[0] != IN_PIECES)) {
                throw new DocaException("Rank " + rank + " uses another format. Run one doca4j on all ranks.");
            }
            if (part[1] != purpose.tag) {
                throw new DocaException("Rank " + rank + " made another call than " + purpose.call
                        + ". All ranks must make the same calls in the same order.");
            }
        }
        return all;
    }
}
