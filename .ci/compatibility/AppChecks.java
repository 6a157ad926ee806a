import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceTrace;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.LaunchChain;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;

/** Uses each way in which an app that the release built meets the library and the emulator. */
final class AppChecks {
    record Step(int factor, long addedTerm) {}

    record Stage(DeviceBuffer value, Notification next, SyncEvent done) {}

    interface Kernels {
        long total(DeviceBuffer values, int count);

        Launched applyStep(Launch launch, DeviceBuffer value, Step step);
    }

    private AppChecks() {}

    static void run(Doca doca, DpaApp calls, DpaApp threads) throws InterruptedException {
        Dpa dpa = doca.dpaDevice().startDpa(calls);
        rpcsAndLaunches(dpa);
        chainsAndCompletionEvents(dpa);
        windows(dpa);
        threadsAndNotifications(doca.dpaDevice().startDpa(threads));
        logsAndTraces(doca, calls);
    }

    private static void rpcsAndLaunches(Dpa dpa) {
        ReleasedProgram.expect("an RPC", -7L, dpa.call("echo", -7L));
        ReleasedProgram.expect("a timed RPC", 8L, dpa.call(ReleasedProgram.SOON, "echo", 8));
        DeviceBuffer values = dpa.upload(new long[] {1, 2, 3, 4});
        dpa.launch("square", Launch.threads(4), values).await(ReleasedProgram.SOON);
        ReleasedProgram.expect("a launch", 30L, dpa.bind(Kernels.class).total(values, 4));
    }

    private static void chainsAndCompletionEvents(Dpa dpa) {
        Kernels kernels = dpa.bind(Kernels.class);
        DeviceBuffer value = dpa.upload(new long[] {1});
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        LaunchChain chain = dpa.newChain();
        kernels.applyStep(Launch.threads(1).in(chain).after(gate, 1).thenSet(done, 40), value, new Step(10, 2));
        kernels.applyStep(Launch.threads(1).in(chain).thenAdd(done, 2), value, new Step(10, 3));
        gate.set(1);
        ReleasedProgram.expect("a completion event", 42L, done.awaitAtLeast(42, ReleasedProgram.SOON));
        ReleasedProgram.expect("a chain", 123L, value.toLongArray()[0]);
    }

    private static void windows(Dpa dpa) {
        HostMemory memory = HostMemory.allocate(dpa, 3 * Integer.BYTES);
        memory.segment().copyFrom(MemorySegment.ofArray(new int[] {5, 6, 7}));
        dpa.launch("running_sums", Launch.threads(1), memory, memory.address(), 3)
                .await(ReleasedProgram.SOON);
        ReleasedProgram.expect(
                "a window", "[5, 11, 18]", Arrays.toString(memory.segment().toArray(JAVA_INT)));
    }

    private static void threadsAndNotifications(Dpa dpa) {
        DeviceBuffer value = dpa.upload(new long[] {6});
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        Notification next = null;
        for (String function : new String[] {"add_one", "square"}) {
            DpaThread thread = DpaThread.builder(dpa, function)
                    .argument(DeviceStruct.upload(dpa, "stage", new Stage(value, next, done)))
                    .start();
            next = thread.newNotification();
            thread.run();
        }
        // The earliest pipeline.c has an RPC of its own for this.
        if (dpa.app().functions().stream().anyMatch(function -> function.name().equals("wake"))) {
            dpa.call("wake", next);
        } else {
            next.wake();
        }
        done.awaitAtLeast(1, ReleasedProgram.SOON);
        ReleasedProgram.expect("two DPA threads", 37L, value.toLongArray()[0]);
    }

    private static void logsAndTraces(Doca doca, DpaApp app) throws InterruptedException {
        BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();
        AbstractAppender appender = new AbstractAppender("arrivals", null, null, false, null) {
            @Override
            public void append(LogEvent event) {
                arrivals.add(event.getMessage().getFormattedMessage());
            }
        };
        appender.start();
        Logger kernelLog = (Logger) LogManager.getLogger("io.github.doca4j.kernel");
        kernelLog.addAppender(appender);
        kernelLog.setAdditive(false);

        Dpa dpa = doca.dpaDevice()
                .dpaBuilder(app)
                .logLevel(Level.ERROR)
                .onTrace(arrivals::add)
                .start();
        long seconds = ReleasedProgram.SOON.toSeconds();
        dpa.call("say", 7);
        ReleasedProgram.expect("a log line", "error 7", arrivals.poll(seconds, TimeUnit.SECONDS));
        dpa.call("trace", 1);
        ReleasedProgram.expect("a trace", new DeviceTrace(0, 0, -1, 10, 0), arrivals.poll(seconds, TimeUnit.SECONDS));
    }
}
