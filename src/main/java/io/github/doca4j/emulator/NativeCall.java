package io.github.doca4j.emulator;

import java.util.List;
import java.util.Optional;

/** One DOCA call, as the emulator saw it. Objects are named by kind and number, such as {@code thread#12}. */
public final class NativeCall {
    private final String[] fields;

    NativeCall(String line) {
        fields = line.split("\t", -1);
    }

    /** {@return the name of the C function} */
    public String function() {
        return fields[0];
    }

    /** {@return its {@code doca_error_t}} */
    public int status() {
        return Integer.parseInt(fields[1]);
    }

    /** {@return whether the test kit made it fail} */
    public boolean injected() {
        return fields[2].equals("1");
    }

    /** {@return the object that it was called on, if that was alive} */
    public Optional<String> subject() {
        return object(3);
    }

    /** {@return the object that it created} */
    public Optional<String> created() {
        return object(4);
    }

    /** {@return the object that it destroyed} */
    public Optional<String> destroyed() {
        return object(5);
    }

    /** {@return what must outlive the created object or, if there is none, the subject} */
    public List<String> needs() {
        return fields[6].isEmpty() ? List.of() : List.of(fields[6].strip().split(" "));
    }

    private Optional<String> object(int field) {
        return Optional.of(fields[field]).filter(name -> !name.isEmpty());
    }

    @Override
    public String toString() {
        return function() + "(" + fields[3] + ")"
                + created().map(name -> " creates " + name).orElse("")
                + destroyed().map(name -> " destroys " + name).orElse("")
                + (status() == 0 ? "" : " fails with " + status() + (injected() ? " (injected)" : ""));
    }
}
