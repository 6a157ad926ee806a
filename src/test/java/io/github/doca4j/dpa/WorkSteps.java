package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.testing.DpaTest;
import java.time.Duration;
import java.util.Collections;
import java.util.Random;

/** The steps of a {@link World} that leave work running or waiting, for the steps after them to meet. */
record WorkSteps(World world, Random random) {
    private static final int RPC_MICROSECONDS = 3000;
    private static final Duration RPC_TIMEOUT = Duration.ofMillis(1);

    /** A burst has more than the 128 threads that a device takes at once, so its last launch may wait on the host. */
    private static final int BURST_LAUNCHES = 3;

    private static final int BURST_THREADS = 44;
    private static final int STREAM_CAPACITY = 4;

    /** Counts as carried out only if the RPC does outlast its timeout. */
    void abandonAnRpc() {
        Dpa dpa = world.pick(Dpa.class, random);
        DeviceBuffer buffer = world.add(dpa.upload(new byte[World.BUFFER_BYTES]));
        try {
            dpa.call(RPC_TIMEOUT, "linger", buffer, RPC_MICROSECONDS);
        } catch (DocaTimeoutException abandoned) {
            if (random.nextBoolean()) {
                buffer.close();
            }
            return;
        }
        throw new World.NotCarriedOut();
    }

    void launchAGatedBurst() {
        Dpa dpa = world.pick(Dpa.class, random);
        SyncEvent gate = world.add(dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA));
        DeviceBuffer ofTheLast = world.add(dpa.upload(new byte[World.BUFFER_BYTES]));
        Launch launch = Launch.threads(BURST_THREADS).after(gate, 1);
        try {
            for (int i = 1; i < BURST_LAUNCHES; i++) {
                dpa.launch("touch", launch, 0);
            }
            if (random.nextBoolean()) {
                launch = launch.thenAdd(world.add(dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA)), 1);
            }
            world.expectToEnd(dpa.launch("touch", launch, ofTheLast));
            if (random.nextInt(4) == 0) {
                assertHeld(ofTheLast);
            }
        } finally {
            open(gate);
        }
    }

    record Amount(long value) {}

    void openAStream() {
        RequestStream.Builder<Amount, Amount> builder = RequestStream.builder(
                        world.pick(Dpa.class, random).base(), "negate", Amount.class, Amount.class)
                .capacity(STREAM_CAPACITY)
                .linger(Duration.ofMillis(random.nextInt(2)));
        if (random.nextBoolean()) {
            builder.localStorage(world.pick(DeviceStruct.class, random));
        }
        world.add(builder.start());
    }

    @SuppressWarnings("unchecked")
    private RequestStream<Amount, Amount> pickAStream() {
        return world.pick(RequestStream.class, random);
    }

    void callAStream() {
        long value = random.nextInt();
        assertThat(pickAStream().call(new Amount(value), DpaTest.SOON)).isEqualTo(new Amount(-value));
    }

    void leaveRequestsInAStream() {
        world.expectToEnd(pickAStream().submitAll(Collections.nCopies(STREAM_CAPACITY, new Amount(1)), DpaTest.SOON));
    }

    private void assertHeld(DeviceBuffer buffer) {
        CloseException refusal = catchThrowableOfType(CloseException.class, () -> buffer.close(Duration.ZERO));
        if (!world.expectsFailures()) {
            assertThat(refusal).as("closing the buffer of a gated launch").isNotNull();
        }
    }

    /** The one planned failure may hit this very call, and nothing could be closed behind a gate that stayed shut. */
    private static void open(SyncEvent gate) {
        try {
            gate.set(1);
        } catch (DocaCallException failure) {
            gate.set(1);
            throw failure;
        }
    }
}
