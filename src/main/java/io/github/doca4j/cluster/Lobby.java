package io.github.doca4j.cluster;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** The clients that have connected and not greeted yet. They have proved nothing, so their time and number are bounded. */
final class Lobby {
    static final int CAPACITY = 256;

    private final Duration patience;
    private final AwakeClock clock = new AwakeClock();

    /** Each with the time at which it came. */
    private final SequencedMap<Socket, Long> waiting = new LinkedHashMap<>();

    Lobby(Duration patience) {
        this.patience = patience;
    }

    /** When it is full, the oldest client of the busiest address goes, so that a flood pushes out only itself. */
    synchronized void enter(Socket client) {
        if (waiting.size() == CAPACITY) {
            Map<InetAddress, Long> counts =
                    waiting.keySet().stream().collect(groupingBy(Socket::getInetAddress, counting()));
            Long most = Collections.max(counts.values());
            drop(waiting.keySet().stream()
                    .filter(socket -> most.equals(counts.get(socket.getInetAddress())))
                    .findFirst()
                    .orElseThrow());
        }
        waiting.put(client, clock.nanos());
    }

    synchronized boolean holds(Socket client) {
        return waiting.containsKey(client);
    }

    synchronized void leave(Socket client) {
        waiting.remove(client);
    }

    synchronized void dropOverdue() {
        long now = clock.nanos();
        while (!waiting.isEmpty() && now - waiting.firstEntry().getValue() > patience.toNanos()) {
            drop(waiting.firstEntry().getKey());
        }
    }

    synchronized void dropAll() {
        waiting.keySet().forEach(Wire::close);
        waiting.clear();
    }

    private void drop(Socket client) {
        waiting.remove(client);
        Wire.close(client);
    }
}
