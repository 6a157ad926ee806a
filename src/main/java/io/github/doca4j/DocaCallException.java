package io.github.doca4j;

import java.util.Optional;

/** A DOCA function returned an error. */
public class DocaCallException extends DocaException {
    private static final long serialVersionUID = 1;

    private final String function;
    private final int code;
    private final String description;
    private final String advice;

    /** Creates an exception from the parts that its accessors return. */
    public DocaCallException(String function, int code, String description, String advice) {
        super("%s failed with %s (%d): %s. %s"
                .formatted(
                        function,
                        DocaError.of(code).map(error -> "DOCA_ERROR_" + error).orElse("an unknown code"),
                        code,
                        description,
                        advice));
        this.function = function;
        this.code = code;
        this.description = description;
        this.advice = advice;
    }

    /** {@return the name of the C function} */
    public String function() {
        return function;
    }

    /** {@return what the function returned} */
    public int code() {
        return code;
    }

    /** {@return the code as a constant, or empty if it is newer than this library} */
    public Optional<DocaError> error() {
        return DocaError.of(code);
    }

    /** {@return DOCA's own description of the code} */
    public String description() {
        return description;
    }

    /** {@return what to check in this case} */
    public String advice() {
        return advice;
    }
}
