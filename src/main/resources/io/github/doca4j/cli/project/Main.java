package com.example;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import java.time.Duration;

/** Calls src/main/c/kernels.c through {@link Kernels}, which the build generates from it. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(Kernels.app());
            Kernels kernels = dpa.bind(Kernels.class);
            DeviceBuffer values = dpa.upload(new long[] {1, 2, 3});
            Kernels.Step step = Kernels.Step.zero().withFactor(10).withAddedTerm(2);
            kernels.applyStep(Launch.threads(3), values, step).await(Duration.ofSeconds(5));
            System.out.println("The total is " + kernels.total(values, 3) + ", on " + doca.backend());
        }
    }
}
