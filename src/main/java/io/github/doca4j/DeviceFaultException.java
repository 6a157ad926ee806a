package io.github.doca4j;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel crashed or ran past the watchdog. Its context can only be closed; other contexts go on. */
public final class DeviceFaultException extends DocaCallException {
    private static final long serialVersionUID = 1;

    private final @Nullable File crashFile;

    /** Creates an exception for the call that met the fault. */
    public DeviceFaultException(
            String function, int code, String description, String advice, @Nullable Path crashFile) {
        super(function, code, description, advice);
        this.crashFile = crashFile == null ? null : crashFile.toFile();
    }

    /** {@return what happened and where, then advice, and last the call that met the fault} */
    @Override
    public String getMessage() {
        String call = String.valueOf(super.getMessage());
        return advice() + "\n"
                + call.substring(0, call.length() - advice().length()).strip();
    }

    /** {@return DOCA's report of the crash, which stays on disk after the context is closed} */
    public Optional<Path> crashFile() {
        return Optional.ofNullable(crashFile).map(File::toPath);
    }
}
