package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A record's accessors are the user's code, and its segments are the caller's. */
class RecordArgumentsTest extends DpaTest {
    private static Dpa dpa;
    private static int accessorRuns;

    record Rule(long id, MemorySegment key) {}

    record CallingRule(long id, MemorySegment key) {
        /** The second call shows that no lock is held, since a lock would let its own thread in again. */
        @Override
        public long id() {
            accessorRuns++;
            return dpa.call("echo", id) + Threads.resultOf(Threads.start(() -> dpa.call("echo", 0)));
        }
    }

    interface Rules {
        long weighRule(CallingRule rule);
    }

    @BeforeEach
    void startContext() {
        dpa = CoreApp.start(doca);
        accessorRuns = 0;
    }

    private static CallingRule callingRule(long id) {
        return new CallingRule(id, MemorySegment.ofArray(new long[] {2}));
    }

    @ParameterizedTest
    @ValueSource(strings = {"by name", "timed", "bound"})
    void anAccessorOfAnRpcsArgumentCanCallTheContext(String how) {
        Function<CallingRule, Long> rpc = switch (how) {
            case "by name" -> rule -> dpa.call("weigh_rule", rule);
            case "timed" -> rule -> dpa.call(SOON.multipliedBy(2), "weigh_rule", rule);
            default -> dpa.bind(Rules.class)::weighRule;
        };
        assertThat(rpc.apply(callingRule(40))).isEqualTo(42);
        assertThat(accessorRuns).isOne();
    }

    @Test
    void anAccessorOfALaunchsArgumentCanCallTheContext() {
        dpa.launch("take_rule", Launch.threads(1), callingRule(1)).await(SOON);
        assertThat(accessorRuns).isOne();
    }

    @Test
    void anAccessorOfAStructCanCallTheContext() {
        DeviceStruct<CallingRule> struct = DeviceStruct.upload(dpa, "rule", callingRule(1));
        struct.write(callingRule(40));
        assertThat(dpa.call("weigh_rule_at", struct)).isEqualTo(42);
        assertThat(accessorRuns).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"false, true", "true, false", "true, true"})
    void aConfinedSegmentInARecordReachesTheKernel(boolean isVirtual, boolean isTimed) {
        Thread.Builder caller = isVirtual ? Thread.ofVirtual() : Thread.ofPlatform();
        long weight = Threads.resultOf(Threads.start(caller, () -> {
            try (Arena arena = Arena.ofConfined()) {
                Rule rule = new Rule(40, arena.allocateFrom(JAVA_LONG, 2));
                return isTimed ? dpa.call(SOON, "weigh_rule", rule) : dpa.call("weigh_rule", rule);
            }
        }));
        assertThat(weight).isEqualTo(42);
    }
}
