package com.example.opened;

import io.github.doca4j.Dpa;

/** Private types in a package that is opened to doca4j. */
public final class Opened {
    private record Rectangle(int width, int height) {}

    private interface Shapes {
        long area(Rectangle shape);
    }

    private Opened() {}

    public static long area(Dpa dpa, int width, int height) {
        return dpa.bind(Shapes.class).area(new Rectangle(width, height));
    }
}
