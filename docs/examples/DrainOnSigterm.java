import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.RequestStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A service that runs until SIGTERM or Ctrl-C, and answers all that it has taken. Give it dpa-src/stream/stream.c. */
public class DrainOnSigterm {
    private static final int BACKLOG = 1000;

    record Packet(long flow, long length) {}

    record Total(long bytes) {}

    public static void main(String[] arguments) throws InterruptedException {
        Doca doca = Doca.open();
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of(arguments[0])));
        var stream = RequestStream.builder(dpa, "count_packet", Packet.class, Total.class)
                .localStorage(dpa.upload(new long[256]))
                .start();
        var requests = new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        AtomicLong answered = new AtomicLong();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            requests.close();
            doca.close();
            System.out.println("took " + requests.getTaskCount() + ", answered " + answered);
        }));

        // This loop stands for the clients of a server.
        Semaphore backlog = new Semaphore(BACKLOG);
        try {
            for (long taken = 0; ; taken++) {
                backlog.acquire();
                requests.execute(() -> {
                    stream.call(new Packet(7, 1), Duration.ofSeconds(5));
                    answered.incrementAndGet();
                    backlog.release();
                });
                if (taken == BACKLOG) {
                    System.out.println("serving");
                }
            }
        } catch (RejectedExecutionException draining) {
            // A server would tell its client to try another instance.
        }
    }
}
