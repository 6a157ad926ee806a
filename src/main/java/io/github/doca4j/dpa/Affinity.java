package io.github.doca4j.dpa;

/** Where a thread may run. Which ids exist depends on the device; they need not start at 0. */
public sealed interface Affinity {
    /** Any free execution unit. The default. */
    record Any() implements Affinity {}

    /** Exactly one execution unit. */
    record ExecutionUnit(int id) implements Affinity {}

    /** Any execution unit of a group. It needs DOCA 3.6. */
    record Group(int id) implements Affinity {}
}
