package io.github.doca4j.internal.load;

import io.github.doca4j.internal.libc.libc_h;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A loaded library. It uses dlopen itself, since the JDK binds lazily and does not say why a load failed. */
public record SharedObject(MemorySegment handle) {
    /** Loads it for good. */
    public static SharedObject open(String pathOrName) throws IOException {
        // Linking a function calls dlsym, which would clear the error before it is read.
        var _ = libc_h.dlerror();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocateFrom(pathOrName);
            MemorySegment handle = libc_h.dlopen(name, libc_h.RTLD_NOW());
            if (handle.address() == 0) {
                MemorySegment reason = libc_h.dlerror();
                throw new IOException(reason.address() == 0 ? pathOrName + ": cannot be loaded" : reason.getString(0));
            }
            return new SharedObject(handle);
        }
    }

    /** Also finds the symbols of the libraries that it depends on. */
    public Optional<MemorySegment> find(String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            long address = libc_h.dlsym(handle, arena.allocateFrom(symbol)).address();
            return address == 0 ? Optional.empty() : Optional.of(MemorySegment.ofAddress(address));
        }
    }
}
