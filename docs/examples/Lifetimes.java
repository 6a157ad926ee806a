import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Scope;
import java.nio.file.Path;

/** Ends a buffer early with a nested scope, and another with its context. */
public class Lifetimes {
    public static void main(String[] args) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/squares.c")));

            DeviceBuffer kept = dpa.allocate(64);
            DeviceBuffer scratch;
            try (Scope step = doca.nested()) {
                scratch = step.own(dpa.allocate(4096));
            }
            System.out.println(kept.isOpen() + " " + scratch.isOpen()); // prints true false
            dpa.close();
            System.out.println(kept.isOpen()); // prints false
        }
    }
}
