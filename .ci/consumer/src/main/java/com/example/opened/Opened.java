package com.example.opened;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import java.time.Duration;

/** Private types in a package that is opened to doca4j. */
public final class Opened {
    private record Rectangle(int width, int height) {}

    private interface Shapes {
        long area(Rectangle shape);

        Launched square(Launch launch, DeviceBuffer values);
    }

    private Opened() {}

    public static long area(Dpa dpa, int width, int height) {
        return dpa.bind(Shapes.class).area(new Rectangle(width, height));
    }

    public static long[] squares(Dpa dpa, long... values) {
        DeviceBuffer buffer = dpa.upload(values);
        dpa.bind(Shapes.class).square(Launch.threads(values.length), buffer).await(Duration.ofSeconds(10));
        return buffer.toLongArray();
    }
}
