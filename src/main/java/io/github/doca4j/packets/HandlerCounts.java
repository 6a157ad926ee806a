package io.github.doca4j.packets;

/**
 * The counts of a packet handler's threads, added up.
 *
 * @param offered the frames that Java has given to {@link PacketHandler#send}
 * @param sentByHost those of them that have left
 * @param hasStopped whether the others never will
 */
record HandlerCounts(
        long sent,
        long dropped,
        long toHost,
        long noRoom,
        long tooLong,
        long tooShort,
        long handled,
        long cycles,
        long offered,
        long sentByHost,
        boolean hasStopped,
        long waitsForRoom) {
    long received() {
        return sent + dropped + toHost + noRoom + tooLong + tooShort;
    }

    long accepted() {
        return received() + offered;
    }

    long finished() {
        return sent + dropped + toHost + sentByHost;
    }

    long failed() {
        return noRoom + tooLong + tooShort + (hasStopped ? offered - sentByHost : 0);
    }
}
