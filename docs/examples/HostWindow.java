import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.dpa.HostMemory;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** A kernel computes running sums in place, in the host's memory. */
public class HostWindow {
    public static void main(String[] args) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("dpa-src/window/window.c")));

            HostMemory memory = HostMemory.allocate(dpa, 4 * Integer.BYTES);
            memory.segment().copyFrom(MemorySegment.ofArray(new int[] {1, 2, 3, 4}));
            dpa.launch("running_sums", Launch.threads(1), memory, memory.address(), 4)
                    .await(Duration.ofSeconds(5));
            int[] sums = memory.segment().toArray(JAVA_INT);
            System.out.println(Arrays.toString(sums)); // prints [1, 3, 6, 10]
        }
    }
}
