package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.dpa.World.Kind;
import io.github.doca4j.dpa.World.Step;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.NeedsEmulator;
import io.github.doca4j.testing.TraceJudge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/**
 * Random lives of resources, judged by the emulator's native trace. On hardware those that inject no failure still run,
 * and must end without an unexpected exception. {@code -Dlifecycle.rounds=N} makes them N times as long, with other
 * seeds.
 */
class LifecycleProperties {
    private static final int ROUNDS = Integer.getInteger("lifecycle.rounds", 1);
    private static final List<Step> START = List.of(
            new Step(Kind.DEVICE, 1), new Step(Kind.DPA, 1), new Step(Kind.BUFFER, 1), new Step(Kind.STRUCT, 1));

    @Provide
    Arbitrary<List<Step>> lives() {
        // Few contexts and many closes, so that resources are related and meet their ends.
        Arbitrary<Kind> kinds = Arbitraries.frequency(Arrays.stream(Kind.values())
                .filter(kind -> kind != Kind.FAULT)
                .map(kind -> net.jqwik.api.Tuple.of(
                        switch (kind) {
                            case DEVICE, DPA, VALIDATED_DPA -> 1;
                            case ABANDONED_RPC, GATED_BURST -> 2;
                            case CLOSE -> 16;
                            case THREAD, RUN_AND_WAKE, LAUNCH -> 8;
                            default -> 4;
                        },
                        kind))
                .toList());
        return Combinators.combine(kinds, Arbitraries.longs().map(bits -> (int) new SplittableRandom(bits).nextLong()))
                .as(Step::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(120);
    }

    /** Plays a life in a fresh world, closes that, and has the trace judged. */
    static void judged(BiConsumer<World, Emulator> life) {
        try (Emulator emulator = Emulator.isInUse() ? Emulator.open().startTrace() : null) {
            World world = new World(emulator);
            try {
                life.accept(world, emulator);
            } finally {
                world.doca.close();
                world.cleanUp();
            }
            world.assertAllEnded();
            if (emulator != null) {
                TraceJudge.assertClean(emulator);
            }
        }
    }

    private static void forEachRound(List<Step> steps, Consumer<List<Step>> play) {
        for (int round = 0; round < ROUNDS; round++) {
            List<Step> varied = new ArrayList<>(steps);
            if (round > 0) {
                Collections.shuffle(varied, new Random(round));
            }
            play.accept(Stream.concat(START.stream(), varied.stream()).toList());
        }
    }

    @Property(tries = 150, seed = "1")
    void anySequenceEndsClean(@ForAll("lives") List<Step> life) {
        forEachRound(life, steps -> judged((world, _) -> steps.forEach(world::take)));
    }

    @Property(tries = 40, seed = "2")
    void aDeviceFaultAtAnyPointEndsClean(
            @ForAll("lives") List<Step> life, @ForAll @IntRange(min = 4, max = 24) int when) {
        forEachRound(
                life,
                steps -> judged((world, _) -> {
                    steps.subList(0, when).forEach(world::take);
                    world.take(new Step(Kind.FAULT, when));
                    steps.subList(when, steps.size()).forEach(world::take);
                }));
    }

    @NeedsEmulator
    @Property(tries = 150, seed = "3")
    void aFailureAtAnyPointEndsClean(@ForAll("lives") List<Step> life, @ForAll @IntRange(min = 1, max = 400) int call) {
        forEachRound(life, steps -> playWithFailure(steps, call));
    }

    /** Returns whether the failure happened. */
    static boolean playWithFailure(List<Step> steps, int call) {
        AtomicBoolean happened = new AtomicBoolean();
        judged((world, emulator) -> {
            world.planFailure(call);
            steps.forEach(world::take);
            try {
                world.doca.close();
            } catch (CloseException reported) {
                assertThat(reported).hasMessageContaining("injected failure");
            }
            happened.set(emulator.cancelFailures() == 0);
        });
        return happened.get();
    }

    @Property(tries = 60, seed = "4", shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void closesRacingCallsOnPlatformAndVirtualThreadsEndClean(
            @ForAll("lives") List<Step> life, @ForAll boolean closesAll) {
        forEachRound(
                life,
                steps -> judged((world, _) -> {
                    steps.subList(0, steps.size() / 2).stream()
                            .filter(step -> step.kind() != Kind.CLOSE)
                            .forEach(world::take);
                    world.isRacing = true;
                    List<Future<?>> racers = new ArrayList<>();
                    for (int i = 0; i < 4; i++) {
                        List<Step> own = new ArrayList<>(steps);
                        Collections.shuffle(own, new Random(i));
                        boolean endsEarly = closesAll && i < 2;
                        FutureTask<Void> racer = new FutureTask<>(() -> {
                            own.subList(0, endsEarly ? own.size() / 2 : own.size())
                                    .forEach(world::take);
                            if (endsEarly) {
                                world.doca.close();
                            }
                            return null;
                        });
                        (i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(racer);
                        racers.add(racer);
                    }
                    assertThat(racers).allSatisfy(racer -> racer.get(1, TimeUnit.MINUTES));
                }));
    }
}
