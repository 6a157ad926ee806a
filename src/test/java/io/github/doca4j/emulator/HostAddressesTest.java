package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel that uses a host address faults only if the DPA process has nothing at that address. */
class HostAddressesTest extends DpaTest {
    private static final int LARGE_BYTES = 16 << 20;

    /** Linux starts the mappings of all processes at random places that are less than this far apart. */
    private static final long RANDOM_RANGE_BYTES = 16L << 40;

    @ParameterizedTest(name = "strict: {0}")
    @ValueSource(booleans = {true, false})
    void aDpaProcessKeepsItsLargeMappingsFarFromThem(boolean isStrict) throws IOException {
        emulator().strict(isStrict);
        Dpa dpa = doca.dpaDevice().startDpa(Apps.get("windows"));
        HostMemory memory = HostMemory.allocate(dpa, LARGE_BYTES);
        dpa.call("open_window", memory, memory.address());

        assertThat(Mapping.ofDpaProcesses())
                .filteredOn(mapping ->
                        mapping.bytes() >= LARGE_BYTES && mapping.permissions().startsWith("rw"))
                .isNotEmpty()
                .noneMatch(mapping -> Math.abs(mapping.start() - memory.address()) < RANDOM_RANGE_BYTES);
    }
}
