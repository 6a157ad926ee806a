package io.github.doca4j;

import java.util.Arrays;
import java.util.Optional;

/** The {@code doca_error_t} codes that doca4j knows. Later releases of DOCA may return others. */
public enum DocaError {
    UNKNOWN(1),
    NOT_PERMITTED(2),
    IN_USE(3),
    NOT_SUPPORTED(4),
    AGAIN(5),
    INVALID_VALUE(6),
    NO_MEMORY(7),
    INITIALIZATION(8),
    TIME_OUT(9),
    SHUTDOWN(10),
    CONNECTION_RESET(11),
    CONNECTION_ABORTED(12),
    CONNECTION_INPROGRESS(13),
    NOT_CONNECTED(14),
    NO_LOCK(15),
    NOT_FOUND(16),
    IO_FAILED(17),
    BAD_STATE(18),
    UNSUPPORTED_VERSION(19),
    OPERATING_SYSTEM(20),
    DRIVER(21),
    UNEXPECTED(22),
    ALREADY_EXIST(23),
    FULL(24),
    EMPTY(25),
    IN_PROGRESS(26),
    TOO_BIG(27),
    AUTHENTICATION(28),
    BAD_CONFIG(29),
    SKIPPED(30),
    DEVICE_FATAL_ERROR(31);

    private final int code;

    DocaError(int code) {
        this.code = code;
    }

    /** {@return the value in C} */
    public int code() {
        return code;
    }

    /** {@return the error with this code, or empty for success and for unknown codes} */
    public static Optional<DocaError> of(int code) {
        return Arrays.stream(values()).filter(error -> error.code == code).findFirst();
    }
}
