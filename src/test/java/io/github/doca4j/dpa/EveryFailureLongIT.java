package io.github.doca4j.dpa;

import static io.github.doca4j.dpa.LifecycleProperties.judged;
import static io.github.doca4j.dpa.LifecycleProperties.playWithFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.dpa.World.Kind;
import io.github.doca4j.dpa.World.Step;
import io.github.doca4j.testing.NeedsEmulator;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import net.jqwik.api.Example;

/** Takes each kind of step once, and makes each DOCA call of that life fail in turn. */
class EveryFailureLongIT {
    @NeedsEmulator
    @Example
    void aFailureAtEachNativeCallInTurnEndsClean() {
        List<Step> everything = everyStepOnce();
        int call = 1;
        while (playWithFailure(everything, call)) {
            call++;
        }
        assertThat(call).as("the number of native calls").isGreaterThan(250);
    }

    /** Finds for each kind of step a choice with which it is carried out, so that no resource type is left untried. */
    private static List<Step> everyStepOnce() {
        List<Step> steps = new ArrayList<>();
        for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.FAULT))) {
            steps.add(IntStream.range(0, 200)
                    .mapToObj(choice -> new Step(kind, choice * 7919))
                    .filter(step -> {
                        AtomicBoolean carriedOut = new AtomicBoolean();
                        judged((world, _) -> {
                            steps.forEach(world::take);
                            carriedOut.set(world.take(step));
                        });
                        return carriedOut.get();
                    })
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(kind + " is never carried out")));
        }
        return steps;
    }
}
