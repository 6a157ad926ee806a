package io.github.doca4j.gpi;

import io.github.doca4j.internal.own.Node;

/**
 * What a GPU kernel posts with. <b>It is a credential</b>: whoever has it can reach all memory that is bound to the
 * channel's domain. It is dead once its channel, domain or instance closes or stops, and never prints its address.
 */
public final class GpuHandle {
    private final Node channel;
    private final long address;

    GpuHandle(Node channel, long address) {
        this.channel = channel;
        this.address = address;
    }

    /**
     * {@return the pointer to pass to a CUDA kernel} Ask for it at each launch, and do not keep it.
     *
     * @throws IllegalStateException if the handle is dead
     */
    public long address() {
        if (!isValid()) {
            throw new IllegalStateException("The GPU handle of " + channel
                    + " is stale: its channel, domain or instance has closed or stopped. Create a new channel.");
        }
        return address;
    }

    /** {@return whether its channel is still open} */
    public boolean isValid() {
        return channel.isOpen();
    }

    @Override
    public String toString() {
        return "GpuHandle[" + channel + (isValid() ? "" : ", stale") + "]";
    }
}
