package io.github.doca4j.internal.own;

import io.github.doca4j.DocaCallException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** What the nodes of one DPA context share, as far as creating and closing them needs to know. */
public interface NodeGroup {
    /** {@return the lock of every call that takes the context} */
    Lock lock();

    /**
     * {@return the device's fault, or null if none has been seen}
     *
     * @param asksDoca whether to spend a DOCA call on finding out
     */
    @Nullable
    Failure fault(boolean asksDoca);

    /** {@return the exception for a failed call, which is a device fault if there has been one} */
    DocaCallException failure(String function, int code);

    /** Throws, with the reason, if a call that has failed may still be using the node. The caller holds the lock. */
    void requireDestroyable(Node node);

    /** {@return the call that holds the lock, for a message} */
    String describeCall();
}
