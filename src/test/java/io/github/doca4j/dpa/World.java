package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.LaunchChain;
import io.github.doca4j.Launched;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.ValidationResources;
import io.github.doca4j.dpa.Programs.Job;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Carries out steps on resources of every type, whether those are still open or not. Safe for several threads. */
final class World {
    enum Kind {
        DEVICE,
        DPA,
        VALIDATED_DPA,
        EXTENSION,
        SCOPE,
        OWN,
        BUFFER,
        EVENT,
        CHAIN,
        STRUCT,
        EMPTY_STRUCT,
        STRUCT_ARRAY,
        TABLE,
        THREAD,
        GROUP,
        EVENT_CHANNEL,
        COMPLETION,
        POLLED_COMPLETION,
        REWRITE,
        ASYNC_OPS,
        RUN_AND_WAKE,
        HOST_MEMORY,
        SCOPE_MEMORY,
        DEVICE_MMAP,
        HOST_BUFFER,
        BUFFER_ARRAY,
        HASH_TABLE,
        RDMA,
        REMOTE_MEMORY,
        REMOTE_EVENT,
        PEERS,
        JOB,
        TIE,
        HOST_RDMA,
        TRANSFERS,
        SENDER,
        RECEIVER,
        VERBS_DOMAIN,
        QUEUE_PAIR,
        GPI_DOMAIN,
        GPI_BIND,
        GPI_CHANNEL,
        GPI_RESTART,
        COPY,
        SET_EVENT,
        RPC,
        ABANDONED_RPC,
        TRACE,
        LAUNCH,
        CHAINED_LAUNCH,
        GATED_BURST,
        STREAM,
        STREAM_CALL,
        STREAM_FUTURE,
        PACKET_HANDLER,
        PACKETS,
        ETHERNET_QUEUES,
        STEERING,
        STOP_THREAD,
        CLOSE,
        CLOSE_SCOPE,
        FAULT
    }

    /** The choice picks among the resources that exist when the step is taken. */
    record Step(Kind kind, int choice) {}

    /** Ends a step that finds nothing to work on, or that this backend cannot take. */
    static final class NotCarriedOut extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static final DpaApp APP = DpaApp.compile(Apps.source("threads"), Apps.source("lifecycle"));
    static final int BUFFER_BYTES = 64;

    final Doca doca = Doca.open();
    private final Emulator emulator;
    private final List<Resource> resources = new CopyOnWriteArrayList<>();
    private final Set<Path> outputDirectories = ConcurrentHashMap.newKeySet();
    private final List<Launched> gatedLaunches = new CopyOnWriteArrayList<>();
    private final List<Future<?>> futures = new CopyOnWriteArrayList<>();

    private final Set<Dpa> contextsWithListeners = ConcurrentHashMap.newKeySet();
    private final AtomicLong nextToken = new AtomicLong();
    private final Set<Long> tracedTokens = ConcurrentHashMap.newKeySet();
    private final Set<Long> heardTokens = ConcurrentHashMap.newKeySet();

    private volatile boolean expectsFailures;

    /** Whether another thread may close what a step has just exported. */
    volatile boolean isRacing;

    /** The emulator is null on hardware. */
    World(Emulator emulator) {
        this.emulator = emulator;
    }

    /** Makes the nth DOCA call from now fail. */
    void planFailure(int nth) {
        expectsFailures = true;
        emulator.failAnyCall(nth, DocaError.DRIVER);
    }

    /** Until a failure or a fault is planned, DOCA must accept every call and every close must succeed. */
    boolean expectsFailures() {
        return expectsFailures;
    }

    /** Returns whether it was carried out, as opposed to refused with one of the documented exceptions. */
    boolean take(Step step) {
        try {
            act(step.kind, new Random(step.choice));
            return true;
        } catch (NotCarriedOut | MissingFunctionException expected) {
            return false;
        } catch (IllegalStateException | PeerLostException | IllegalArgumentException refusal) {
            assertThat(refusal)
                    .hasMessageFindingMatch("closed|unrelated|stopped|must outlive|cannot be extended|one C type"
                            + "|Nothing can trigger|Kernels cannot use|has no RDMA|event channel|already");
            return false;
        } catch (DocaException failure) {
            if (isRacing && failure.getMessage().contains("the descriptor is stale")) {
                return false;
            }
            if (failure.getMessage().contains("the domain has all its")) {
                return false;
            }
            if (failure.getMessage().contains("has stopped")
                    && (expectsFailures || failure.getMessage().contains("was closed"))) {
                return false;
            }
            if (!expectsFailures) {
                throw new AssertionError(step + " failed, although no failure or fault was planned", failure);
            }
            if (!(failure instanceof DocaCallException || failure instanceof CloseException)) {
                assertThat(failure).hasMessageFindingMatch("No device|refused the resources|no longer there");
            }
            return false;
        }
    }

    /** Mostly takes one of the latest that is open, so that steps build on each other. */
    <T extends Resource> T pick(Class<T> type, Random random) {
        boolean anyState = random.nextInt(8) == 0;
        List<T> candidates = resources.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .filter(resource -> anyState || resource.isOpen())
                .toList();
        if (candidates.isEmpty()) {
            throw new NotCarriedOut();
        }
        return candidates.get(random.nextBoolean() ? candidates.size() - 1 : random.nextInt(candidates.size()));
    }

    <T extends Resource> T add(T resource) {
        resources.add(resource);
        if (resource instanceof Dpa dpa) {
            outputDirectories.add(dpa.outputDirectory());
        }
        return resource;
    }

    void expectToEnd(Launched launch) {
        gatedLaunches.add(launch);
    }

    void expectToEnd(Future<?> requests) {
        futures.add(requests);
    }

    private void startWithListener(Dpa.Builder builder) {
        contextsWithListeners.add(add(builder.onTrace(trace -> {
                    heardTokens.add(trace.arg1());
                    if (trace.arg1() % 3 == 0) {
                        throw new UnsupportedOperationException("A listener that fails must not affect any step.");
                    }
                })
                .start()));
    }

    private void trace(Dpa dpa) {
        if (!contextsWithListeners.contains(dpa.base())) {
            throw new NotCarriedOut();
        }
        long token = nextToken.incrementAndGet();
        dpa.call("trace_token", token);
        tracedTokens.add(token);
    }

    private Job job(Random random) {
        SyncEvent runs = add(pick(Dpa.class, random).newEvent(SyncEvent.Direction.DPA_TO_HOST));
        return new Job(null, runs, null, random.nextBoolean() ? Programs.RESCHEDULE : Programs.FINISH);
    }

    private DpaThread.Builder thread(Dpa dpa, Random random) {
        DpaThread.Builder builder = DpaThread.builder(dpa, "handle").argument(pick(DeviceStruct.class, random));
        if (random.nextBoolean()) {
            builder.localStorage(pick(DeviceBuffer.class, random));
        }
        return builder.affinity(List.of(new Affinity.Any(), new Affinity.ExecutionUnit(16), new Affinity.Group(0))
                .get(random.nextInt(3)));
    }

    @SuppressWarnings("unchecked")
    private void act(Kind kind, Random random) {
        switch (kind) {
            case DEVICE -> add(doca.dpaDevice());
            case DPA -> startWithListener(pick(Device.class, random).dpaBuilder(APP));
            case VALIDATED_DPA -> {
                if (emulator == null) {
                    throw new NotCarriedOut();
                }
                ValidationResources allowed = add(emulator.newValidationResources(doca, List.of(16), List.of(0)));
                startWithListener(pick(Device.class, random).dpaBuilder(APP).validateAgainst(allowed));
            }
            case EXTENSION -> {
                DeviceInfo child = doca.devices().stream()
                        .filter(info -> info.functionType().compareTo(DeviceInfo.FunctionType.VF) >= 0)
                        .findFirst()
                        .orElseThrow(NotCarriedOut::new);
                add(pick(Dpa.class, random).extend(doca.device(child)));
            }
            case SCOPE ->
                add(
                        random.nextBoolean()
                                ? doca.nested()
                                : pick(Scope.class, random).nested());
            case OWN -> pick(Scope.class, random).own(pick(Resource.class, random));
            case BUFFER -> add(pick(Dpa.class, random).upload(new byte[BUFFER_BYTES]));
            case EVENT ->
                add(pick(Dpa.class, random)
                        .newEvent(List.of(SyncEvent.Direction.values())
                                .get(random.nextInt(SyncEvent.Direction.values().length))));
            case CHAIN -> add(pick(Dpa.class, random).newChain());
            case STRUCT -> add(DeviceStruct.upload(pick(Dpa.class, random), "job", job(random)));
            case EMPTY_STRUCT -> {
                // Steps pick any struct for a thread, so this one is added only once it is filled.
                DeviceStruct<Job> empty = DeviceStruct.allocate(pick(Dpa.class, random), "job", Job.class);
                empty.write(job(random));
                add(empty);
            }
            case STRUCT_ARRAY -> {
                long size = APP.sizeOf("job");
                Dpa dpa = pick(Dpa.class, random);
                long bytes = Math.ceilDiv(BUFFER_BYTES, size) * size;
                StructArray<Job> jobs = random.nextBoolean()
                        ? StructArray.of(add(dpa.upload(new byte[(int) bytes])), "job", Job.class)
                        : StructArray.of(add(HostMemory.allocate(dpa, bytes)), "job", Job.class);
                jobs.set(jobs.length() - 1, job(random));
            }
            case REWRITE -> {
                // The same event as before: a running thread is protected only from the closing of what is named now.
                DeviceStruct<Job> struct = pick(DeviceStruct.class, random);
                Job old = struct.read();
                struct.write(new Job(null, old.runs(), pick(Completion.class, random), old.ending()));
            }
            case TABLE -> add(DeviceTable.upload(pick(Dpa.class, random), List.of(pick(Resource.class, random))));
            case THREAD -> add(thread(pick(Dpa.class, random), random).start());
            case GROUP -> {
                Dpa dpa = pick(Dpa.class, random);
                add(DpaThreadGroup.start(List.of(thread(dpa, random), thread(dpa, random))))
                        .threads()
                        .forEach(this::add);
            }
            case EVENT_CHANNEL -> {
                DpaThread thread = add(
                        thread(pick(Dpa.class, random), random).eventChannel(2).start());
                add(thread.newCompletion(2));
                thread.run();
            }
            case COMPLETION -> add(pick(DpaThread.class, random).newCompletion(2));
            case POLLED_COMPLETION -> add(Completion.polled(pick(Dpa.class, random), 2));
            case ASYNC_OPS -> add(pick(Completion.class, random).newAsyncOps(2, 0));
            case RUN_AND_WAKE -> {
                DpaThread thread = pick(DpaThread.class, random);
                Notification notification = add(thread.newNotification());
                thread.run();
                notification.wake();
            }
            case HOST_MEMORY -> add(HostMemory.allocate(pick(Dpa.class, random), 64));
            case SCOPE_MEMORY ->
                add(HostMemory.register(
                        pick(Dpa.class, random), pick(Scope.class, random).allocate(64, 64)));
            case DEVICE_MMAP -> add(DeviceMmap.register(pick(Dpa.class, random), pick(DeviceBuffer.class, random)));
            case HOST_BUFFER ->
                add(pick(HostMemory.class, random).newBuffer(0, 8)).copyFrom(pick(DeviceBuffer.class, random));
            case BUFFER_ARRAY -> add(pick(Mmap.class, random).newBufferArray(0, 2, 8));
            case HASH_TABLE -> {
                Dpa dpa = pick(Dpa.class, random);
                dpa.call("table_put", add(DeviceHashTable.create(dpa, 2)), 1, 2);
            }
            case RDMA,
                    REMOTE_MEMORY,
                    REMOTE_EVENT,
                    HOST_RDMA,
                    TRANSFERS,
                    SENDER,
                    RECEIVER,
                    VERBS_DOMAIN,
                    QUEUE_PAIR,
                    GPI_DOMAIN,
                    GPI_BIND,
                    GPI_CHANNEL,
                    GPI_RESTART -> new NetworkSteps(this, random).act(kind);
            case PEERS, JOB, TIE -> new ClusterSteps(this, random).act(kind);
            case COPY -> pick(DeviceBuffer.class, random).fill((byte) 1).toByteArray();
            case SET_EVENT ->
                add(pick(Dpa.class, random).newEvent(SyncEvent.Direction.HOST_TO_DPA))
                        .set(1);
            case RPC -> {
                HostMemory memory = pick(HostMemory.class, random);
                memory.dpa().call("window_store", memory, memory.address(), 0, 1, true);
            }
            case ABANDONED_RPC -> new WorkSteps(this, random).abandonAnRpc();
            case TRACE -> trace(pick(Dpa.class, random));
            case LAUNCH ->
                pick(Dpa.class, random)
                        .launch(
                                "touch",
                                Launch.threads(2),
                                random.nextBoolean()
                                        ? pick(DeviceBuffer.class, random)
                                        : pick(DeviceStruct.class, random));
            case CHAINED_LAUNCH -> {
                Dpa dpa = pick(Dpa.class, random);
                Launch launch = Launch.threads(1).thenAdd(add(dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA)), 1);
                dpa.launch(
                        "touch",
                        random.nextBoolean() ? launch : launch.in(pick(LaunchChain.class, random)),
                        pick(DeviceBuffer.class, random));
            }
            case GATED_BURST -> new WorkSteps(this, random).launchAGatedBurst();
            case STREAM -> new WorkSteps(this, random).openAStream();
            case STREAM_CALL -> new WorkSteps(this, random).callAStream();
            case STREAM_FUTURE -> new WorkSteps(this, random).leaveRequestsInAStream();
            case PACKET_HANDLER -> new PacketSteps(this, emulator, random).startAHandler();
            case ETHERNET_QUEUES -> new PacketSteps(this, emulator, random).createQueues();
            case STEERING -> new PacketSteps(this, emulator, random).steer();
            case PACKETS -> new PacketSteps(this, emulator, random).leaveFramesInAHandler();
            case STOP_THREAD -> pick(DpaThread.class, random).stop();
            case CLOSE -> pick(Resource.class, random).close();
            case CLOSE_SCOPE -> pick(Scope.class, random).close();
            case FAULT -> {
                Dpa dpa = pick(Dpa.class, random);
                expectsFailures = true;
                dpa.call("crash", 8);
            }
        }
    }

    /** Removes the crash files of the faults that were provoked. */
    void cleanUp() {
        outputDirectories.forEach(directory -> removeCrashFiles(directory.toFile()));
    }

    static void removeCrashFiles(File directory) {
        File[] crashFiles = directory.listFiles();
        if (crashFiles != null) {
            List.of(crashFiles).forEach(File::delete);
            directory.delete();
        }
    }

    void assertAllEnded() {
        assertThat(resources).noneMatch(Resource::isOpen);
        if (!expectsFailures) {
            assertThat(gatedLaunches).allMatch(Launched::isDone);
        }
        DpaTest.eventually(() -> futures.stream().allMatch(Future::isDone));
        DpaTest.eventually(() -> heardTokens.containsAll(tracedTokens));
    }
}
