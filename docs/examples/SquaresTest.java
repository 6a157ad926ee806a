import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A JUnit test of one's own code, with the test kit. */
class SquaresTest {
    @Test
    void aFailedUploadLeavesTheContextUsable() {
        assumeTrue(Emulator.isInUse());
        try (Emulator emulator = Emulator.open()) {
            try (Doca doca = Doca.open()) {
                Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/squares.c")));
                long[] values = {4, 5};

                emulator.failCall("doca_dpa_h2d_memcpy", 1, DocaError.DRIVER);
                assertThrows(DocaCallException.class, () -> dpa.upload(values));
                assertEquals(9, dpa.call("total", dpa.upload(values), 2));
            }
            assertEquals(List.of(), emulator.violations());
            assertEquals(Map.of(), emulator.liveObjects());
        }
    }
}
