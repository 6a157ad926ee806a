package io.github.doca4j.cluster;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Settings;
import java.util.List;

/** The job of a process that no launcher started. */
final class Alone implements Launcher {
    /** Where Slurm's srun and MPICH's mpiexec say how many processes they started. */
    private static final List<String> SIZES_WITHOUT_PMIX = List.of("SLURM_STEP_NUM_TASKS", "PMI_SIZE");

    /** Refuses a process that is one of several, each of which would take itself for the whole job. */
    static void requireNotOneOfSeveral() {
        for (String variable : SIZES_WITHOUT_PMIX) {
            String size = Settings.environment(variable).orElse("1");
            if (!size.equals("1")) {
                throw new DocaException(
                        "%s says that this is one of %s processes, but their launcher offers no PMIx. Use srun --mpi=pmix, or Open MPI's mpirun."
                                .formatted(variable, size));
            }
        }
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public List<byte[]> allGather(byte[] own) {
        return List.of(own);
    }
}
