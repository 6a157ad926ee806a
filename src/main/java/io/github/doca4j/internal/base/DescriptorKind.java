package io.github.doca4j.internal.base;

import java.util.Locale;

/** The kinds of descriptor. Their tags are part of the stored format. */
public enum DescriptorKind {
    CONNECTION('C'),
    MEMORY('M'),
    EVENT('E'),
    QUEUE_PAIR('Q'),
    REGION('R'),
    ENDPOINT('G');

    private final byte tag;

    DescriptorKind(char tag) {
        this.tag = (byte) tag;
    }

    public byte tag() {
        return tag;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
