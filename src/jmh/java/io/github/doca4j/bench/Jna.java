package io.github.doca4j.bench;

import com.sun.jna.Native;

/** JNA's direct mapping. It has no varargs, but Linux passes these integers in the same way without. */
final class Jna {
    static {
        Native.register(Jna.class, Built.file("libno_work.so").toString());
    }

    private Jna() {}

    static native int doca_dpa_rpc(long dpa, long function, long result, long first, long second, int third);
}
