import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.junit.App;
import io.github.doca4j.junit.DocaExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A JUnit test of one's own code, with the test kit. */
@ExtendWith(DocaExtension.class)
class SquaresTest {
    @Test
    void aFailedUploadLeavesTheContextUsable(@App(sources = "docs/examples/squares.c") Dpa dpa, Emulator emulator) {
        long[] values = {4, 5};

        emulator.failCall("doca_dpa_h2d_memcpy", 1, DocaError.DRIVER);
        assertThrows(DocaCallException.class, () -> dpa.upload(values));
        assertEquals(9, dpa.call("total", dpa.upload(values), 2));
    }
}
