package com.example.exported;

/** Public types in an exported package. */
public interface Shapes {
    record Rectangle(int width, int height) {}

    long area(Rectangle shape);
}
