package com.example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.junit.App;
import io.github.doca4j.junit.DocaExtension;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** On the emulator, a test also fails at a leak, a bad memory access, or anything else that might fail on a device. */
@ExtendWith(DocaExtension.class)
class KernelsTest {
    @Test
    void eachValueTakesTheStep(@App("kernels") Dpa dpa) {
        DeviceBuffer values = dpa.upload(new long[] {1, -2, 3});
        Kernels.Step step = Kernels.Step.zero().withFactor(10).withAddedTerm(2);
        dpa.bind(Kernels.class).applyStep(Launch.threads(3), values, step).await(Duration.ofSeconds(5));
        assertArrayEquals(new long[] {12, -18, 32}, values.toLongArray());
    }

    @Test
    void theTotalStopsAtTheLimit(@App("kernels") Dpa dpa) {
        DeviceBuffer ones = dpa.upload(
                LongStream.generate(() -> 1).limit(Kernels.MAX_VALUES).toArray());
        assertEquals(Kernels.MAX_VALUES, dpa.bind(Kernels.class).total(ones, Kernels.MAX_VALUES + 1));
    }
}
