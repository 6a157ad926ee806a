package io.github.doca4j;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Family;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Owned;
import io.github.doca4j.internal.app.Codec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows which launches of a family are in flight, and what each holds.
 *
 * <p>A launch reports only through its completion event, launches end in no fixed order, and an event costs a thread
 * and a queue on the device. So 64 launches share one DPA-to-host event: each adds the amount that flips its own bit.
 */
final class LaunchTracker implements Family.Work {
    private static final int MAX_IN_FLIGHT = 16_384;
    private static final Duration WAIT_FOR_ROOM = Duration.ofSeconds(30);

    /** Guards all of this, and is the lock of doca4j's own events. Unlike the context's, no RPC holds it. */
    final CallLock lock = new CallLock();

    private final Calls calls;
    /** The first is normally the one being filled, and the next one the oldest. */
    private final Deque<Board> boards = new ArrayDeque<>();

    private @Nullable Board filling;

    LaunchTracker(Calls calls) {
        this.calls = calls;
    }

    private final class Board {
        private final SyncEvent event;
        private final long address;
        private final Slot[] slots = new Slot[Long.SIZE];
        /** The event's value once all its launches have ended. */
        private long target;

        /** Its value as last read. */
        private long seen;

        Board() {
            event = SyncEvent.create(calls.family.base(), calls.device, SyncEvent.Direction.DPA_TO_HOST, lock);
            Internals.node(event).expose();
            address = Internals.node(event).pointer().address();
            Arrays.setAll(slots, bit -> new Slot(this, 1L << bit));
        }

        /** {@return the bits of the launches that have not been seen to end} */
        long busy() {
            return target ^ seen;
        }

        /** After a fault the event may have been destroyed under launches that never ended. */
        void poll() {
            if (busy() != 0 && Internals.node(event).isAlive()) {
                seen ^= (seen ^ event.get()) & busy();
            }
        }
    }

    /** A place for one launch. It mostly gets what it had before, and then skips the store and its costly barrier. */
    @SuppressWarnings("ReferenceEquality")
    final class Slot implements Codec.Admission {
        private final Family family = calls.family;
        private final Board board;
        private final long bit;
        /** Counts its launches. */
        private long sequence;

        private String kernel = "";
        private @Nullable Node[] held = new Node[8];
        private int heldCount;
        /** Set while the kernel is in flight and its relay, which would flip the bit, is not. */
        Links.@Nullable Position unobserved;
        /** For launches that signal an event outside any chain. */
        @Nullable
        Links links;

        private Slot(Board board, long bit) {
            this.board = board;
            this.bit = bit;
        }

        long event() {
            return board.address;
        }

        long amount() {
            return (board.target & bit) == 0 ? bit : -bit;
        }

        /** Checks an argument of the launch, and keeps it alive until the launch ends. */
        @Override
        public long admit(Owned resource) {
            hold(Internals.node(resource));
            return family.admit(resource);
        }

        void hold(Node node) {
            if (heldCount == held.length) {
                held = Arrays.copyOf(held, 2 * heldCount);
            }
            if (held[heldCount] != node) {
                held[heldCount] = node;
            }
            heldCount++;
        }

        /** Records that DOCA has taken the kernel. Its relay, if any, must use the amount from before this call. */
        Launched commit(String name) {
            if (kernel != name) {
                kernel = name;
            }
            sequence++;
            board.target ^= bit;

            return new Launched(this, sequence, name);
        }

        boolean hasEnded(long launch) {
            lock.lock();
            try {
                if (sequence == launch && (board.busy() & bit) != 0) {
                    board.poll();
                }
                return sequence != launch || (board.busy() & bit) == 0;
            } finally {
                lock.unlock();
            }
        }

        Family family() {
            return family;
        }

        private Stream<Node> holdings() {
            return Arrays.stream(held, 0, heldCount).filter(Objects::nonNull);
        }
    }

    /** Finds a free slot. The caller has both locks; this one may be released meanwhile. */
    Slot reserve(boolean preferUsed) {
        Board board = filling;
        if (board != null && preferUsed) {
            board.poll();
        }
        long free = board == null ? 0 : ~board.busy();
        if (board == null || free == 0) {
            board = findRoom();
            if (filling != board) {
                filling = board;
            }
            free = ~board.busy();
        }
        Slot slot = board.slots[Long.numberOfTrailingZeros(free)];
        slot.heldCount = 0;
        return slot;
    }

    private Board findRoom() {
        for (int i = 0; i < Math.min(2, boards.size()); i++) {
            if (hasRoomAfterPoll()) {
                return boards.getFirst();
            }
        }
        if (boards.size() * Long.SIZE < MAX_IN_FLIGHT) {
            boards.addFirst(new Board());
            return boards.getFirst();
        }
        lock.unlock();
        try {
            if (!calls.family.await(
                    () -> lock.get(() -> IntStream.range(0, boards.size()).anyMatch(_ -> hasRoomAfterPoll())),
                    "room for another launch",
                    Deadline.after(WAIT_FOR_ROOM))) {
                throw new DocaTimeoutException(
                        "%s launches are in flight, and none ended within %s s. Await some before submitting more, and check what they wait for."
                                .formatted(MAX_IN_FLIGHT, WAIT_FOR_ROOM.toSeconds()));
            }
        } finally {
            lock.lock();
        }
        // A close may have looked for launches meanwhile.
        calls.family.base().requireUsable();
        return boards.getFirst();
    }

    /** Polls the first board, and moves it to the back if it is still full. */
    private boolean hasRoomAfterPoll() {
        Board first = boards.getFirst();
        first.poll();
        if (first.busy() == -1) {
            boards.addLast(boards.removeFirst());
        }
        return first.busy() != -1;
    }

    private Stream<Slot> inFlight() {
        return boards.stream()
                .filter(board -> board.busy() != 0)
                .flatMap(board -> Arrays.stream(board.slots).filter(slot -> (board.busy() & slot.bit) != 0));
    }

    /** {@return what the launches in flight were given} */
    Set<Node> held() {
        return lock.get(() -> {
            boards.forEach(Board::poll);
            return inFlight().flatMap(Slot::holdings).collect(Collectors.toSet());
        });
    }

    private record Pending(Slot slot, long sequence) {}

    @Override
    public Set<Node> awaitRelease(Set<Node> nodes, Deadline deadline, Consumer<RuntimeException> problems) {
        Predicate<Node> open = node -> node.isExposed() || node.equals(calls.family.base());
        List<Pending> pending = lock.get(() -> {
            boolean needsAll = !boards.isEmpty() && nodes.stream().anyMatch(open);
            return inFlight()
                    .filter(slot -> needsAll || slot.holdings().anyMatch(nodes::contains))
                    .map(slot -> new Pending(slot, slot.sequence))
                    .collect(Collectors.toCollection(ArrayList::new));
        });
        try {
            do {
                pending.forEach(launch -> calls.relay.retry(launch.slot));
                pending.removeIf(launch -> launch.slot.hasEnded(launch.sequence));
                if (pending.isEmpty() || calls.family.pollFault()) {
                    return Set.of();
                }
            } while (deadline.pause());
            problems.accept(new DocaTimeoutException(
                    "After %s these launches had not ended: %s. Check what they wait for."
                            .formatted(
                                    deadline,
                                    String.join(
                                            ", ",
                                            lock.get(() ->
                                                    summarise(pending.stream().map(Pending::slot)))))));
        } catch (DeviceFaultException nothingRunsAnyMore) {
            return Set.of();
        } catch (DocaException e) {
            problems.accept(e);
        }
        return lock.get(() -> Stream.concat(
                        nodes.stream().filter(open), pending.stream().flatMap(launch -> launch.slot.holdings()))
                .collect(Collectors.toSet()));
    }

    /** The caller may hold an event's lock, so it must not wait for ours for long. */
    @Override
    public List<String> running() {
        List<String> names = new ArrayList<>();
        if (lock.tryLock(Deadline.after(Duration.ofMillis(100)))) {
            try {
                names.addAll(summarise(inFlight()));
            } finally {
                lock.unlock();
            }
        }
        calls.currentRpc().ifPresent(names::add);
        return names;
    }

    private static List<String> summarise(Stream<Slot> slots) {
        return slots
                .collect(Collectors.groupingBy(slot -> slot.kernel, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(entry -> entry.getKey() + (entry.getValue() == 1 ? "" : " (" + entry.getValue() + " times)"))
                .toList();
    }
}
