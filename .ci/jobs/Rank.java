import io.github.doca4j.Doca;
import io.github.doca4j.cluster.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** One rank of the jobs that .ci/cluster starts. Its arguments name the steps that it takes. */
public final class Rank {
    /** Far longer than a check waits, so that a failure which only a timeout would end fails the check. */
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private final Job job;

    private Rank(Job job) {
        this.job = job;
    }

    public static void main(String[] steps) throws Exception {
        try (Doca doca = Doca.open()) {
            Rank rank = new Rank(Job.open(doca, FOR_EVER));
            for (String step : steps) {
                rank.take(step);
            }
            System.out.println("Rank " + rank.job.rank() + " of " + rank.job.size() + " is done on "
                    + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + ".");
        }
    }

    private void take(String step) throws Exception {
        switch (step) {
            case "small" -> gather(100);
            case "large" -> gather((64 << 20) / job.size());
            case "too-large" -> gatherTooMuch();
            case "barriers" -> requireBarriersCarryNothing();
            case "child" -> startChild();
            case "mismatch" -> mismatch();
            case "late" -> meetAfter(() -> run("sleep", "60"));
            case "kill" -> meetAfter(() -> run("sh", "-c", "sleep 1; kill -KILL $PPID"));
            case "abort" -> meetAfter(() -> job.abort("its input is bad"));
            default -> throw new IllegalArgumentException(step);
        }
    }

    private static byte[] part(int rank, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(rank + size).nextBytes(bytes);
        return bytes;
    }

    private void gather(int size) {
        List<byte[]> all = job.allGather(part(job.rank(), size), FOR_EVER);
        for (int rank = 0; rank < job.size(); rank++) {
            require(Arrays.equals(all.get(rank), part(rank, size)), "the part of rank " + rank + " is wrong");
        }
    }

    private void gatherTooMuch() {
        try {
            job.allGather(new byte[job.rank() == 0 ? 256 << 20 : 1], FOR_EVER);
            require(false, "over 256 MiB were gathered");
        } catch (IllegalArgumentException refused) {
            require(refused.getMessage().contains("256 MiB"), refused.getMessage());
        }
    }

    private void requireBarriersCarryNothing() throws IOException {
        long first = bytesOfBarriers();
        for (int i = 0; i < 50; i++) {
            gather(10_000 + i);
        }
        long later = bytesOfBarriers();
        require(later < 2 * first + 10_000, "barriers sent " + first + " bytes at first, and then " + later);
    }

    private long bytesOfBarriers() throws IOException {
        long before = bytesWritten();
        for (int i = 0; i < 20; i++) {
            job.barrier(FOR_EVER);
        }
        return bytesWritten() - before;
    }

    private static long bytesWritten() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/self/io")).get(1).replaceAll("\\D", ""));
    }

    private void startChild() throws Exception {
        if (job.rank() == 0) {
            String java = ProcessHandle.current().info().command().orElseThrow();
            run(
                    java,
                    "--enable-native-access=ALL-UNNAMED",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "Rank",
                    "small");
        }
    }

    private void mismatch() {
        if (job.rank() == 0) {
            gather(1);
        }
        job.barrier(FOR_EVER);
        job.barrier(FOR_EVER);
    }

    private interface Mishap {
        void happen() throws Exception;
    }

    /** The others wait in an exchange while something happens to rank 1. */
    private void meetAfter(Mishap mishap) throws Exception {
        job.barrier(FOR_EVER);
        if (job.rank() == 1) {
            mishap.happen();
        }
        gather(1);
    }

    private static void run(String... command) throws Exception {
        require(new ProcessBuilder(command).inheritIO().start().waitFor() == 0, command[0] + " failed");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
