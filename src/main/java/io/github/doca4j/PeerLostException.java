package io.github.doca4j;

import org.jspecify.annotations.Nullable;

/**
 * A peer, or a rank of a job, has gone, and the resources that were tied to it are closed. Using them or waiting for
 * them throws this exception, where a resource that the program has closed throws {@link IllegalStateException}.
 */
public final class PeerLostException extends DocaException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that says who has gone and how. */
    public PeerLostException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
