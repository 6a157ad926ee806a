import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.LaunchChain;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import java.nio.file.Path;
import java.time.Duration;

/** Passes a struct by value, and orders launches with an event and a chain. */
public class Ordering {
    record Step(int factor, long addedTerm) {}

    interface Affine {
        Launched applyStep(Launch launch, DeviceBuffer value, Step step);
    }

    public static void main(String[] args) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/affine.c")));
            Affine affine = dpa.bind(Affine.class);
            DeviceBuffer value = dpa.upload(new long[] {1});

            SyncEvent go = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
            LaunchChain chain = dpa.newChain();
            affine.applyStep(Launch.threads(1).in(chain).after(go, 1), value, new Step(10, 2));
            Launched last = affine.applyStep(Launch.threads(1).in(chain), value, new Step(10, 3));
            go.set(1);
            last.await(Duration.ofSeconds(5));
            System.out.println(value.toLongArray()[0]); // prints 123
        }
    }
}
