package io.github.doca4j.dpa;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaInterruptedException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls a C function on a DPA thread of its own, through a ring in host memory. While requests flow it makes no DOCA
 * call. The function is declared with {@code DOCA4J_STREAM_HANDLER}, from {@code <doca4j_stream.h>}.
 *
 * <p>Threads may share a stream. Requests are handled once each and in order, and those of a batch with no other in
 * between. A full ring makes callers wait. Each call may throw:
 *
 * <ul>
 *   <li>{@link DocaTimeoutException} or {@link DocaInterruptedException}. The requests that the ring has taken by then
 *       are still handled, their replies are dropped, and the stream stays usable.
 *   <li>{@link DeviceFaultException} once the context has faulted. A request that was waiting may or may not have been
 *       handled.
 *   <li>{@link IllegalStateException} once the stream has begun to close. Batches that it has accepted are answered first.
 * </ul>
 *
 * @param <Q> the record of a request
 * @param <R> the record of a reply
 */
public final class RequestStream<Q extends Record, R extends Record> extends Resource {
    private final StreamHandler<Q, R> handler;
    private final StreamCalls calls;
    private final int capacity;

    private RequestStream(Setup setup, Builder<Q, R> settings) {
        super(setup.node(), 0);
        handler = settings.handler;
        capacity = settings.capacity;
        if (settings.localStorage != null) {
            setup.node().need(Internals.node(settings.localStorage));
        }
        StreamThread thread = new StreamThread(
                setup.node(),
                settings.thread,
                new StreamRing.Layout(
                        capacity, handler.request().byteSize(), handler.reply().byteSize()),
                settings.linger);
        calls = new StreamCalls(setup, thread);
        setup.onCloseRun(PeriodicEvents.add(
                () -> StreamEvent.class, () -> new StreamEvent(setup.node(), handler.name(), statistics())));
    }

    /**
     * {@return a builder for a stream to the handler} The records follow the rules of {@link Dpa#bind}, but hold no
     * resources.
     *
     * @param dpa a base context, since only that has windows onto host memory
     * @param handler the name of the C function
     * @throws IllegalArgumentException if the app has no such handler, or a record does not match its struct
     */
    public static <Q extends Record, R extends Record> Builder<Q, R> builder(
            Dpa dpa, String handler, Class<Q> request, Class<R> reply) {
        if (!dpa.base().equals(dpa)) {
            throw new IllegalArgumentException(
                    dpa + " is an extension, which has no window onto host memory. Open the stream on its base().");
        }
        return new Builder<>(
                dpa, StreamHandler.find(Context.of(dpa).app(), requireNonNull(handler, "handler"), request, reply));
    }

    /** Submits a request, and waits for its reply. */
    public R call(Q request, Duration timeout) {
        return callAll(Collections.singletonList(request), timeout).getFirst();
    }

    /** Submits a batch of any size, and waits for its replies, which are in the same order. */
    public List<R> callAll(List<? extends Q> requests, Duration timeout) {
        Object[] records = requests.toArray();
        MemorySegment replies = handler.reply().zeros(records.length);
        calls.call(encode(records), replies, records.length, timeout);
        return handler.reply().decode(replies, records.length, Map.of());
    }

    /**
     * Submits a C array of requests, of any length, and fills an array of as many replies. It allocates nothing, and
     * does not touch the segments once it has returned or thrown.
     */
    public void callAll(MemorySegment requests, MemorySegment replies, Duration timeout) {
        long requestBytes = handler.request().byteSize();
        long replyBytes = handler.reply().byteSize();
        long count = requests.byteSize() / requestBytes;
        if (requests.byteSize() != count * requestBytes || replies.byteSize() != count * replyBytes) {
            throw new IllegalArgumentException(
                    "%s takes whole requests of %s bytes, and gives a reply of %s bytes for each. The segments have %s and %s bytes; slice them."
                            .formatted(this, requestBytes, replyBytes, requests.byteSize(), replies.byteSize()));
        }
        if (replies.isReadOnly() || requests.asOverlappingSlice(replies).isPresent()) {
            throw new IllegalArgumentException("The replies need a writable segment, apart from that of the requests.");
        }
        calls.call(requests, replies, count, timeout);
    }

    /**
     * Submits a request, and returns without its reply. Callbacks of the future may block, and may use the stream.
     * Cancelling it does not withdraw the request.
     *
     * @param timeout how long to wait for room in the ring. The future has no timeout
     */
    public CompletableFuture<R> submit(Q request, Duration timeout) {
        return submit(Collections.singletonList(request), timeout, List::getFirst);
    }

    /** Like {@link #submit}, for a batch of any size. It returns once the last request is in the ring. */
    public CompletableFuture<List<R>> submitAll(List<? extends Q> requests, Duration timeout) {
        return submit(requests, timeout, replies -> replies);
    }

    private <T> CompletableFuture<T> submit(List<? extends Q> requests, Duration timeout, Function<List<R>, T> result) {
        Object[] records = requests.toArray();
        int count = records.length;
        MemorySegment replies = handler.reply().zeros(count);
        return calls.submit(
                encode(records),
                replies,
                count,
                timeout,
                () -> result.apply(handler.reply().decode(replies, count, Map.of())));
    }

    private MemorySegment encode(Object[] records) {
        return handler.request().encode(records, (resource, _) -> {
            throw new AssertionError("The builder has refused records that can hold " + resource);
        });
    }

    /** {@return how many requests its ring holds} */
    public int capacity() {
        return capacity;
    }

    /**
     * {@return a snapshot of the stream, for which each request is a piece of work} A request is accepted once it is in
     * the ring, so the ring is full when {@link #capacity} requests are in flight.
     */
    public Statistics statistics() {
        return calls.snapshot(handler.countsCycles());
    }

    @Override
    protected String details() {
        return handler.name() + ", " + handler.request() + " to " + handler.reply() + ", " + capacity + " slots";
    }

    /** A snapshot of a stream. */
    public static final class Statistics extends WorkStatistics {
        private final @Nullable HandlerCycles cycles;

        Statistics(long accepted, long finished, long failed, long waitsForRoom, @Nullable HandlerCycles cycles) {
            super(accepted, finished, failed, waitsForRoom);
            this.cycles = cycles;
        }

        /** {@return what the finished requests have cost the DPA} It is empty if the app has version 1 of the ring. */
        public Optional<HandlerCycles> cycles() {
            return Optional.ofNullable(cycles);
        }

        @Override
        protected String details() {
            return cycles == null ? "" : cycles.toString();
        }
    }

    /**
     * The settings of a stream. For one thread, which may start several streams from it.
     *
     * @param <Q> the record of a request
     * @param <R> the record of a reply
     */
    public static final class Builder<Q extends Record, R extends Record> {
        private static final int MAX_CAPACITY = 1 << 20;

        /** The thread lingers within one run, which must stay far below the watchdog's 12 s. */
        private static final Duration MAX_LINGER = Duration.ofSeconds(1);

        private final StreamHandler<Q, R> handler;
        private final DpaThread.Builder thread;
        private @Nullable Resource localStorage;
        private int capacity = 1024;

        /** Twice what the RPC that wakes the thread holds a device's context for. */
        private Duration linger = Duration.ofMillis(20);

        private Builder(Dpa dpa, StreamHandler<Q, R> handler) {
            this.handler = handler;
            thread = DpaThread.builder(dpa, handler.entry());
        }

        /** Sets how many requests the ring holds: a power of two, up to 2<sup>20</sup>. The default is 1,024. */
        public Builder<Q, R> capacity(int requests) {
            if (Integer.bitCount(requests) != 1 || requests < 1 || requests > MAX_CAPACITY) {
                throw new IllegalArgumentException(
                        "A stream's capacity is a power of two, up to " + MAX_CAPACITY + ", not " + requests + ".");
            }
            capacity = requests;
            return this;
        }

        /**
         * Sets how long the thread polls an empty ring before it gives up its execution unit, up to a second. A request
         * after that costs an RPC. The default is 20 ms.
         */
        public Builder<Q, R> linger(Duration time) {
            if (time.isNegative() || time.compareTo(MAX_LINGER) > 0) {
                throw new IllegalArgumentException("A stream lingers for 0 to 1 s, not for " + time + ".");
            }
            linger = time;
            return this;
        }

        /** Sets what {@code doca_dpa_dev_thread_get_local_storage} gives the handler. Closing it closes the stream. */
        public Builder<Q, R> localStorage(DeviceStruct<?> struct) {
            thread.localStorage(struct);
            localStorage = struct;
            return this;
        }

        /** Sets what {@code doca_dpa_dev_thread_get_local_storage} gives the handler. Closing it closes the stream. */
        public Builder<Q, R> localStorage(DeviceBuffer buffer) {
            thread.localStorage(buffer);
            localStorage = buffer;
            return this;
        }

        /** Sets where the thread may run. */
        public Builder<Q, R> affinity(Affinity where) {
            thread.affinity(where);
            return this;
        }

        /** Opens the stream. Its thread sleeps until the first request. */
        public RequestStream<Q, R> start() {
            return Setup.create(
                    "RequestStream", List.of(Internals.node(thread.dpa)), setup -> new RequestStream<>(setup, this));
        }
    }
}
