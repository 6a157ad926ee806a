import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import java.nio.file.Path;
import java.time.Duration;

/** Launches a kernel on three threads, and adds up the results with an RPC. */
public class Squares {
    interface Kernels {
        Launched square(Launch launch, DeviceBuffer values);

        long total(DeviceBuffer values, int count);
    }

    public static void main(String[] args) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/squares.c")));
            Kernels kernels = dpa.bind(Kernels.class);
            DeviceBuffer values = dpa.upload(new long[] {1, 2, 3});
            kernels.square(Launch.threads(3), values).await(Duration.ofSeconds(5));
            System.out.println(kernels.total(values, 3)); // prints 14
        }
    }
}
