package io.github.doca4j.emulator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the checker does when it cannot check, has too much to say, or slows a kernel down. */
class CheckerLimitsIT extends CheckerTest {
    @Test
    void anAppWithoutInstrumentationRunsAndSaysSoOnce() {
        emulator().strict(false);
        Commands.Result result =
                Child.cli("run", Apps.get("basics").path(), "echo", 7).run();

        assertThat(result.status()).isZero();
        assertThat(result.output()).contains("7");
        assertThat(result.errors()).containsOnlyOnce("cannot be checked").contains("DPA_STRICT=false");
    }

    @Test
    void findingsAreBoundedInNumber() {
        emulator().strict(true);
        String overruns = IntStream.range(8, 78)
                .mapToObj("((volatile uint8_t *)bytes)[%d] = 0;\n"::formatted)
                .collect(joining());
        DpaApp app = DpaApp.compiler()
                .text("#include <doca_dpa_dev.h>\n__dpa_rpc__ uint64_t overrun(uint64_t bytes) {\n" + overruns
                        + "return 0; }")
                .compile();
        Dpa dpa = doca.dpaDevice().startDpa(app);

        assertRefused(DocaException.class, () -> dpa.call("overrun", dpa.allocate(8)), "of a buffer of 8 bytes");
        assertHazards(64, "too many hazards");
    }

    /** The kernel ends by its own clock, so this does not depend on the machine's speed. */
    @Test
    void theLimitsOnTimeLeaveOutCheckingButNotWaiting() {
        long microseconds = 1_500_000;
        emulator().watchdog(Duration.ofSeconds(1)).rpcLimit(Duration.ofSeconds(1));
        Dpa working = startChecked("gcc");
        DeviceBuffer ones = working.allocate(4096).fill((byte) 1);
        assertThat(working.call("keep_busy", ones, 4096, microseconds)).isPositive();

        emulator().watchdog(Duration.ZERO).rpcLimit(Duration.ofMillis(100));
        Dpa waiting = startChecked("gcc");
        assertRefused(DocaCallException.class, () -> waiting.call("keep_busy", 0, 0, microseconds), "over 100 ms");
        assertHazard("keep_busy");
    }
}
