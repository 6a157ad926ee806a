package io.github.doca4j.doctor;

import io.github.doca4j.Backend;
import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.internal.load.Kit;
import java.time.Duration;
import java.util.Arrays;

/** Builds dpa-src/smoke, runs it, and checks its result in Java. */
final class SmokeTest {
    static final String CHECK = "launch";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private SmokeTest() {}

    static void run(Device device, Notes notes) {
        String nextStep =
                "Clear up the warnings and failures above. Building needs make, gcc and the dpacc of this DOCA release.";
        try {
            DpaApp app = DpaApp.compile(Kit.root().resolve("dpa-src/smoke/smoke.c"));
            nextStep = "Choose a physical function that has a DPA. Check that this user may open it, and that its"
                    + " firmware fits the DOCA release. " + DeviceCheck.PARTITION_ADVICE;
            Dpa dpa = device.startDpa(app);
            DeviceCheck.noteLimits(dpa, notes);
            nextStep = "Run the doctor again with --debug and --json, and attach both outputs to a bug report.";
            launch(dpa);
            notes.add(Finding.ok(
                    CHECK,
                    "a kernel and an RPC gave the right results on "
                            + device.info().ibName()
                            + (device.doca().backend().kind() == Backend.Kind.EMULATOR ? " of the emulator" : "")));
        } catch (DocaException | IllegalArgumentException e) {
            notes.fail(CHECK, e, nextStep);
        }
    }

    private static void launch(Dpa dpa) {
        long[] given = {100, 200};
        long[] expected = {101, 202};
        DeviceBuffer values = dpa.upload(given);
        dpa.launch("add_rank", Launch.threads(given.length), values).await(TIMEOUT);
        long[] result = values.toLongArray();
        long sum = dpa.call(TIMEOUT, "sum", values, given.length);
        if (!Arrays.equals(result, expected) || sum != Arrays.stream(expected).sum()) {
            throw new DocaException("The kernel should give %s, but gave %s, which the RPC summed to %s."
                    .formatted(Arrays.toString(expected), Arrays.toString(result), sum));
        }
    }
}
