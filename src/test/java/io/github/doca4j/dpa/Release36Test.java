package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Dpa;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.testing.DpaTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent")
class Release36Test extends DpaTest {
    record Waits(AsyncOps[] ops, SyncEvent[] gates) {}

    private Dpa dpa;
    private SyncEvent report;

    @BeforeEach
    void startDpa() {
        assumeTrue(doca.backend().has("doca_dpa_completion_get_id"), "needs DOCA 3.6");
        dpa = start("newer");
        report = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
    }

    private void wake(DpaThread thread) {
        Notification notification = thread.newNotification();
        thread.run();
        dpa.call("wake", notification);
    }

    @Test
    void retriggerRunsAgainWithNoNewTrigger() {
        wake(DpaThread.builder(dpa, "count_to_five").argument(report).start());
        assertThat(report.awaitAtLeast(5, SOON)).isEqualTo(5);
    }

    @Test
    void anEventChannelSaysWhichCompletionFired() {
        assumeTrue(dpa.device().info().maxEventChannels() > 0, "needs event channels");
        DpaThread listener = DpaThread.builder(dpa, "report_ids")
                .argument(report)
                .eventChannel(2)
                .start();
        List<Completion> completions = List.of(listener.newCompletion(2), listener.newCompletion(2));
        assertRefused(IllegalStateException.class, () -> listener.newCompletion(2), "serves 2");
        assertRefused(IllegalStateException.class, listener::newNotification, "event channel");
        listener.run();
        SyncEvent[] gates = Stream.generate(() -> dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA))
                .limit(2)
                .toArray(SyncEvent[]::new);
        AsyncOps[] ops = completions.stream()
                .map(completion -> completion.newAsyncOps(2, 0))
                .toArray(AsyncOps[]::new);
        wake(DpaThread.builder(dpa, "post_waits")
                .argument(DeviceStruct.upload(dpa, "waits", new Waits(ops, gates)))
                .start());

        gates[0].set(2);
        gates[1].set(1000);
        long second = completions.getLast().id();
        assertThat(report.awaitAtLeast(1, SOON)).isEqualTo(second);
        gates[0].set(3);
        assertThat(report.awaitAtLeast(second + 1, SOON))
                .isEqualTo(second + completions.getFirst().id());
        emulator();
        assertThat(dpa.call("is_first_element", completions.getFirst())).isEqualTo(1);
    }

    @Test
    void eventChannelsHaveTheirLimits() {
        emulator();
        assertRefused(
                IllegalArgumentException.class,
                () -> DpaThread.builder(dpa, "report_ids").eventChannel(3),
                "power of two");
        assertRefused(
                IllegalStateException.class,
                () -> DpaThread.builder(dpa.extend(childFunction()), "report_ids")
                        .eventChannel(2),
                "base context");
        assertRefused(MissingFunctionException.class, dpa::uarId, "doca_dpa_get_uar_id", "3.6");
    }
}
