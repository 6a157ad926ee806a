import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.dpa.RequestStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A service around one stream, with a health check, a restart after a fault, and an upgrade under load. */
public class FlowService {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int FLOWS = 256;

    record Packet(long flow, long length) {}

    record Total(long bytes) {}

    /** All that has to be replaced together. */
    record Engine(Dpa dpa, DeviceBuffer table, RequestStream<Packet, Total> stream) {}

    private final Device device;
    private final ReadWriteLock gate = new ReentrantReadWriteLock();
    private volatile Engine engine;
    private WorkStatistics lastCheck;
    private long[] savedTable = new long[FLOWS];

    FlowService(Device device, DpaApp app) {
        this.device = device;
        engine = start(app);
        lastCheck = engine.stream.statistics();
    }

    private Engine start(DpaApp app) {
        Dpa dpa = device.startDpa(app);
        try {
            DeviceBuffer table = dpa.upload(savedTable);
            var builder = RequestStream.builder(dpa, "count_packet", Packet.class, Total.class);
            return new Engine(dpa, table, builder.localStorage(table).start());
        } catch (RuntimeException unsuitable) {
            try (dpa) {
                throw unsuitable;
            }
        }
    }

    long count(long flow, long length) {
        gate.readLock().lock();
        try {
            return engine.stream.call(new Packet(flow, length), TIMEOUT).bytes;
        } finally {
            gate.readLock().unlock();
        }
    }

    /** For one thread, which calls it every few seconds. */
    boolean isHealthy() {
        Engine checked = engine;
        WorkStatistics now = checked.stream.statistics();
        boolean isStuck = lastCheck.inFlight() > 0 && now.finished() == lastCheck.finished();
        lastCheck = now;
        boolean hasStopped = now.failed() > 0 || !checked.stream.isOpen();
        return !checked.dpa.statistics().hasFaulted() && !hasStopped && !isStuck;
    }

    synchronized void saveTable() {
        savedTable = engine.table.toLongArray();
    }

    synchronized void restartIfFaulted() {
        try {
            engine.dpa.checkHealth();
        } catch (DeviceFaultException fault) {
            System.err.println(fault.getMessage());
            Engine dead = engine;
            engine = start(dead.dpa.app());
            dead.dpa.close();
        }
    }

    synchronized void upgrade(DpaApp app) {
        Engine spare = start(app);
        gate.writeLock().lock();
        try {
            Engine old = engine;
            old.stream.close();
            spare.table.write(0, old.table.toLongArray());
            engine = spare;
            spare = old;
        } finally {
            gate.writeLock().unlock();
            spare.dpa.close();
        }
    }

    public static void main(String[] args) {
        DpaApp buggy = DpaApp.compile(Path.of("docs/examples/unchecked_flows.c"));
        DpaApp fixed = DpaApp.compile(Path.of("dpa-src/stream/stream.c"));
        long badFlow = 1L << 50;
        try (Doca doca = Doca.open()) {
            FlowService service = new FlowService(doca.dpaDevice(), buggy);
            service.count(7, 100);
            service.saveTable();
            System.out.println("healthy: " + service.isHealthy()); // prints healthy: true

            try {
                service.count(badFlow, 1);
            } catch (DeviceFaultException fault) {
                System.out.println("healthy: " + service.isHealthy()); // prints healthy: false
            }
            service.restartIfFaulted();
            System.out.println("restarted at " + service.count(7, 0)); // prints restarted at 100

            CompletableFuture<Void> upgrade = CompletableFuture.runAsync(() -> service.upgrade(fixed));
            long sent = 0;
            for (; !upgrade.isDone(); sent++) {
                service.count(7, 1);
            }
            upgrade.join();
            System.out.println("counts lost: " + (100 + sent - service.count(7, 0))); // prints counts lost: 0
            service.count(badFlow, 1);
            System.out.println("healthy: " + service.isHealthy()); // prints healthy: true
        }
    }
}
