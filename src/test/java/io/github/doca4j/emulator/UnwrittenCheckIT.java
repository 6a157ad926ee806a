package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.testing.Apps;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loads of heap bytes that nobody has written. */
class UnwrittenCheckIT extends CheckerTest {
    private static final String FINDING = "nobody has written";
    private static final long FILLER = 0xa5a5a5a5a5a5a5a5L;

    @WithBothCompilers
    void everyKindOfLoadNeedsAnEarlierWrite(String compiler) {
        Dpa dpa = startChecked(compiler);
        List<String> ways = List.of("increments", "increments atomically", "looks", "copies out");
        for (int index = 0; index < ways.size(); index++) {
            int way = index;
            assertThat(dpa.call("use_word", dpa.upload(new long[] {FILLER}), way))
                    .isBetween(FILLER, FILLER + 1);
            dpa.call("use_word", dpa.allocate(8).fill((byte) FILLER), way);

            assertFinds(() -> dpa.call("use_word", dpa.allocate(8), way), line(ways.get(way)), FINDING);
        }
    }

    @WithBothCompilers
    void aLoopMayLoadWhatItHasStoredAndNoMore(String compiler) {
        Dpa dpa = startChecked(compiler);
        assertThat(dpa.call("fill_then_sum", dpa.allocate(8000), 999, 999, FILLER))
                .isEqualTo(999);

        assertFinds(() -> dpa.call("fill_then_sum", dpa.allocate(8000), 999, 1000, FILLER), line("sums"), FINDING);
    }

    @WithBothCompilers
    void paddingAndTheStoresOfDocasFunctionsAreNoFinding(String compiler) {
        Dpa dpa = startChecked(compiler);
        assertThat(dpa.call("copy_with_padding", dpa.allocate(48))).isEqualTo(4);

        SyncEvent event = dpa.newEvent(Direction.HOST_TO_DPA);
        event.set(0xa5);
        assertThat(dpa.call("have_doca_store", dpa.allocate(8), event)).isEqualTo(0xa5);
    }

    @Test
    void theRoomOfAFreedBufferIsUnwrittenAgain() {
        Dpa dpa = startChecked("gcc");
        long first;
        try (DeviceBuffer written = dpa.allocate(2 << 20).fill((byte) 1)) {
            first = written.address();
        }
        dpa.allocate(2 << 20).close();
        DeviceBuffer again = dpa.allocate(2 << 20);
        assertThat(again.address()).isEqualTo(first);

        assertFinds(() -> dpa.call("use_word", again, 0), line("increments"), FINDING);
    }

    @WithBothCompilers
    void storingABitFieldIsNoLoad(String compiler) {
        emulator().strict(true);
        Dpa dpa = doca.dpaDevice()
                .startDpa(DpaApp.load(Path.of(Builds.make(compiler, Apps.source("bit_fields"), "DPA_STRICT=true")
                        .succeed())));
        assertThat(dpa.call("set_and_get", dpa.allocate(64), 0, 0)).isEqualTo(9);

        assertFinds(() -> dpa.call("set_and_get", dpa.allocate(64), 0, 4), Apps.line("bit_fields", "gets"), FINDING);
    }

    @WithBothCompilers
    void anExemptFunctionHasNoFindingsAndItsCallerStillHas(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer words = dpa.allocate(24);
        run(dpa, "all_increment", 4, words, 0);

        assertFinds(() -> run(dpa, "all_increment", 4, words, 1), line("beside an exempt call"), FINDING);
    }
}
