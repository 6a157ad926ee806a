package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.cluster.Parts.Purpose;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.EventDescriptor;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaMemory;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteEvent;
import io.github.doca4j.rdma.RemoteMemory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * This process as one rank of those that a launcher started. All ranks must make the same exchanges in the same order.
 *
 * <p>When a rank dies, this and all that it {@linkplain #own owns} are closed, and waits for them throw {@link
 * PeerLostException}, unless the launcher ends the process first. An exchange that throws {@link DocaTimeoutException}
 * or is interrupted ends the job too.
 */
public final class Job extends Resource {
    private final Launcher launcher;
    private final int rank;
    private final int size;
    private final Ties ties;
    private final Exchanges exchanges;

    private Job(Setup setup, Launcher launcher, int rank, int size) {
        super(setup.node(), 0);
        this.launcher = launcher;
        this.rank = rank;
        this.size = size;
        ties = new Ties(setup, () -> {});
        exchanges = new Exchanges(setup.node(), ties, launcher, size);
        setup.onCloseRun(exchanges::stop);
        setup.afterClose(exchanges::awaitEnd);
    }

    /**
     * Joins the job of {@code mpirun} or {@code srun --mpi=pmix}, which a process can do once. Without a launcher, or in a
     * process that a rank has started, the job has one rank. Close it before the process exits, or the launcher takes the
     * exit for a failure.
     *
     * @throws io.github.doca4j.DocaLoadException if there is a launcher and no libpmix of version 4 or later
     */
    public static Job open(Scope scope, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        Internals.node(scope).requireUsable();
        if (!Pmix.isOffered()) {
            Alone.requireNotOneOfSeveral();
            return of(scope, new Alone());
        }
        return of(scope, Ancestors.holdThisPlace() ? new Alone() : Pmix.join(deadline));
    }

    /** Joins the job of another launcher, such as Spark's barrier mode. */
    public static Job of(Scope scope, Launcher launcher) {
        int size = Sizes.requireCount("The number of ranks", launcher.size());
        int rank = Sizes.requireRange("A rank", launcher.rank(), 0, size - 1);
        return new NodeSpec("Job", List.of(Internals.node(scope))).withOwnLock().create(setup -> {
            Job job = new Job(setup, launcher, rank, size);
            job.exchanges.start();
            return job;
        });
    }

    /** {@return this rank's number, from 0} */
    public int rank() {
        return rank;
    }

    /** {@return the number of ranks} */
    public int size() {
        return size;
    }

    /**
     * Ties a resource to the job, as {@link Peer#own} does to a peer.
     *
     * @return the resource
     */
    public <T extends Resource> T own(T resource) {
        return ties.own(resource);
    }

    /**
     * {@return what each rank gave, in the order of ranks} It is for set-up: a launcher is slow, and may keep all of it.
     *
     * @throws IllegalArgumentException on every rank, if they gave over 256 MiB in all. The job goes on.
     */
    public List<byte[]> allGather(byte[] own, Duration timeout) {
        return exchanges.gather(Purpose.ALL_GATHER, requireNonNull(own, "own"), Deadline.after(timeout));
    }

    /** Waits until all ranks have called it. */
    public void barrier(Duration timeout) {
        exchanges.gather(Purpose.BARRIER, new byte[0], Deadline.after(timeout));
    }

    /**
     * Connects each pair of ranks. When it returns, both ends of every connection are connected.
     *
     * @param newConnection is asked for an end for each other rank, as {@code rdma::newConnection} gives it
     * @return the connections, by the other rank
     */
    public SortedMap<Integer, RdmaConnection> connectAll(Supplier<RdmaConnection> newConnection, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        Internals.node(this).requireUsable();
        SortedMap<Integer, RdmaConnection> ends = forEachOther(_ -> newConnection.get());
        List<byte[]> offers = exchanges.gather(Purpose.CONNECT, Offers.pack(ends), deadline);
        ends.forEach((other, end) -> end.connect(ConnectionDescriptor.fromBytes(Offers.find(offers.get(other), rank))));
        exchanges.gather(Purpose.BARRIER, new byte[0], deadline);
        return ends;
    }

    /** {@return the other ranks' memory, by rank, in exchange for this one's} All of it is tied to the job. */
    public SortedMap<Integer, RemoteMemory> share(RdmaPort port, Mmap memory, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        return share(port.export(own(memory)), port::importMemory, deadline);
    }

    /** {@return the same for RDMA from the CPU} The other ranks' memory may be a DPA's or a CPU's. */
    public SortedMap<Integer, RemoteMemory> share(HostRdma rdma, RdmaMemory memory, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        return share(own(memory).descriptor(), rdma::importMemory, deadline);
    }

    private SortedMap<Integer, RemoteMemory> share(
            MemoryDescriptor offered, Function<MemoryDescriptor, RemoteMemory> importer, Deadline deadline) {
        List<byte[]> all = exchanges.gather(Purpose.MEMORY, offered.toBytes(), deadline);
        return forEachOther(other -> own(importer.apply(MemoryDescriptor.fromBytes(all.get(other)))));
    }

    /** {@return the other ranks' events, by rank, in exchange for this one's} All of them are tied to the job. */
    public SortedMap<Integer, RemoteEvent> share(RdmaPort port, SyncEvent event, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        List<byte[]> all =
                exchanges.gather(Purpose.EVENT, port.export(own(event)).toBytes(), deadline);
        return forEachOther(other -> own(port.importEvent(EventDescriptor.fromBytes(all.get(other)))));
    }

    private <T> SortedMap<Integer, T> forEachOther(IntFunction<T> make) {
        SortedMap<Integer, T> made = new TreeMap<>();
        for (int other = 0; other < size; other++) {
            if (other != rank) {
                made.put(other, make.apply(other));
            }
        }
        return Collections.unmodifiableSortedMap(made);
    }

    /**
     * Ends all ranks. It never returns: the launcher ends this process, or else it throws.
     *
     * @throws DocaException with the reason
     */
    public void abort(String reason) {
        Internals.node(this).requireUsable();
        String message = "Rank " + rank + " aborted the job: " + reason;
        // Open MPI ends the process without printing the reason.
        Logs.warn(message);
        exchanges.fail(message, null);
        launcher.abort(message);
        throw new DocaException(message);
    }

    @Override
    protected String details() {
        return "rank " + rank + " of " + size;
    }
}
