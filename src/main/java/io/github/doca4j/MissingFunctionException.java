package io.github.doca4j;

/** The loaded DOCA release lacks a function. {@link Backend#has} tells beforehand. */
public final class MissingFunctionException extends DocaException {
    private static final long serialVersionUID = 1;

    private final String function;

    /** Creates an exception for the named C function. */
    public MissingFunctionException(String function, String message) {
        super(message);
        this.function = function;
    }

    /** {@return the name of the C function} */
    public String function() {
        return function;
    }
}
