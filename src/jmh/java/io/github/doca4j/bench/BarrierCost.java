package io.github.doca4j.bench;

import io.github.doca4j.Doca;
import io.github.doca4j.cluster.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A barrier of two ranks under Open MPI, early in a job and after a thousand exchanges. It prints as Probes does. */
final class BarrierCost {
    private static final int EXCHANGES_BETWEEN = 1_000;
    private static final int EXCHANGES_PER_GATHER = 10;
    private static final int PART_BYTES = 16 << 10;

    /** One barrier takes too different times to compare, so each figure is the median of this many in a row. */
    private static final int TIMED = 101;

    private BarrierCost() {}

    /** {@return the command that runs a JVM's command as two ranks} */
    static ProcessBuilder underMpirun(ProcessBuilder java) {
        List<String> command = new ArrayList<>(List.of("mpirun", "--allow-run-as-root", "--oversubscribe"));
        command.addAll(List.of("--bind-to", "none", "--mca", "oob_tcp_if_include", "lo", "-n", "2"));
        command.addAll(java.command());
        return new ProcessBuilder(command);
    }

    public static void main(String[] arguments) {
        try (Doca doca = Doca.open()) {
            Job job = Job.open(doca, Context.TIMEOUT);
            Context.require(job.size() == 2, "the job's size");
            for (int i = 1; i < 10; i++) {
                job.barrier(Context.TIMEOUT);
            }
            double early = medianNanos(job);
            byte[] part = new byte[PART_BYTES];
            new SplittableRandom(job.rank()).nextBytes(part);
            for (int i = 0; i < EXCHANGES_BETWEEN; i++) {
                if (i % EXCHANGES_PER_GATHER == 0) {
                    job.allGather(part, Context.TIMEOUT);
                } else {
                    job.barrier(Context.TIMEOUT);
                }
            }
            double late = medianNanos(job);
            if (job.rank() == 0) {
                System.out.println("barrier.10th " + early);
                System.out.println("barrier.1000th " + late);
            }
        }
    }

    private static double medianNanos(Job job) {
        double[] nanos = new double[TIMED];
        for (int i = 0; i < TIMED; i++) {
            long start = System.nanoTime();
            job.barrier(Context.TIMEOUT);
            nanos[i] = (double) (System.nanoTime() - start);
        }
        return Samples.median(nanos);
    }
}
