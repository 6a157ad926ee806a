package io.github.doca4j.gpi;

import org.jspecify.annotations.Nullable;

/** The settings of a {@link GpiDomain}. It is immutable, and what is not set keeps GPI's default. */
public final class DomainSettings {
    final Values values;
    final long endpoints;

    private DomainSettings(Values values, long endpoints) {
        this.values = values;
        this.endpoints = endpoints;
    }

    /** {@return settings for a domain whose channels each have that many endpoints, one for each peer} */
    public static DomainSettings endpoints(long count) {
        return new DomainSettings(Values.NONE.with("num_ep", count), count);
    }

    /** {@return these settings, with room for that many binds} */
    public DomainSettings binds(long count) {
        return new DomainSettings(values.with("num_binds", count), endpoints);
    }

    /** {@return these settings, with that bind size} GPI does not publish its unit; the emulator takes bytes. */
    public DomainSettings bindSize(long size) {
        return new DomainSettings(values.with("bind_size", size), endpoints);
    }

    /** {@return these settings, with room for that many channels} */
    public DomainSettings channels(long count) {
        return new DomainSettings(values.with("num_channels", count), endpoints);
    }

    /** {@return these settings, with PCI relaxed ordering on or off} */
    public DomainSettings relaxedOrdering(boolean enabled) {
        return new DomainSettings(values.with("enable_ro", enabled), endpoints);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DomainSettings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return "DomainSettings[" + values + "]";
    }
}
