package io.github.doca4j.gpi;

import org.jspecify.annotations.Nullable;

/** The settings of a {@link GpiChannel}. It is immutable, and what is not set keeps GPI's default. */
public final class ChannelSettings {
    final Values values;

    private ChannelSettings(Values values) {
        this.values = values;
    }

    /** {@return settings that set nothing} */
    public static ChannelSettings defaults() {
        return new ChannelSettings(Values.NONE);
    }

    /** {@return settings that give the send, receive and GPU queues that many entries each} */
    public static ChannelSettings entries(long count) {
        return defaults().sendEntries(count).receiveEntries(count).gpuEntries(count);
    }

    /** {@return these settings, with that many entries in the send queue} */
    public ChannelSettings sendEntries(long count) {
        return new ChannelSettings(values.with("sq_wqe_num", count));
    }

    /** {@return these settings, with that many entries in the shared receive queue} */
    public ChannelSettings receiveEntries(long count) {
        return new ChannelSettings(values.with("srq_wqe_num", count));
    }

    /** {@return these settings, with that many entries in the queue that the GPU posts to} */
    public ChannelSettings gpuEntries(long count) {
        return new ChannelSettings(values.with("gpu_wqe_num", count));
    }

    /** {@return these settings, with that many counters of local completions} */
    public ChannelSettings counters(long count) {
        return new ChannelSettings(values.with("num_counters", count));
    }

    /** {@return these settings, with that many signals for peers to update} */
    public ChannelSettings signals(long count) {
        return new ChannelSettings(values.with("num_signals", count));
    }

    /** {@return these settings, with GPI's low-latency mode on or off} */
    public ChannelSettings lowLatency(boolean enabled) {
        return new ChannelSettings(values.with("low_latency", enabled));
    }

    /** {@return these settings, with that value of GPI's tuning attribute of the same name} */
    public ChannelSettings pendingCreditsWritebackShift(long shift) {
        return new ChannelSettings(values.with("pending_credits_writeback_shift", shift));
    }

    /** {@return these settings, with that value of GPI's tuning attribute {@code srq_repost_mask}} */
    public ChannelSettings receiveRepostMask(long mask) {
        return new ChannelSettings(values.with("srq_repost_mask", mask));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChannelSettings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return "ChannelSettings[" + values + "]";
    }
}
