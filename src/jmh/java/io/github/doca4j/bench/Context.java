package io.github.doca4j.bench;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import java.time.Duration;

/** A started context, held in ordinary fields as a user's object would hold it. */
abstract class Context {
    static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final int COPY_BYTES = 1 << 20;

    /** The contexts of a process share it, as a program's do. */
    private static final DpaApp APP = DpaApp.load(Built.file("libbench.so"));

    /** It ends with the process. */
    Doca doca = Doca.open();

    Dpa dpa = doca.dpaDevice().startDpa(APP);
    Kernels kernels = dpa.bind(Kernels.class);
    DeviceBuffer buffer = dpa.allocate(COPY_BYTES);
    long second = 2;
    int third = 3;

    static void require(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException("The benchmark is broken: " + what + " gave the wrong result.");
        }
    }
}
