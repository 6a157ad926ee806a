package io.github.doca4j.internal.base;

import io.github.doca4j.WorkStatistics;
import jdk.jfr.Description;
import jdk.jfr.Label;

/** The periodic event of a resource whose work a handler does on a DPA thread. */
public abstract class HandlerEvent extends StatisticsEvent {
    /** JFR's tools show this value as "N/A". */
    protected static final long UNKNOWN = Long.MIN_VALUE;

    @Label("Cycles")
    @Description("The DPA's cycles for all finished work")
    protected long cycles;

    @Label("Emulated")
    @Description("Whether the emulator has counted, whose cycles mean nothing about a DPA")
    protected boolean emulated;

    protected HandlerEvent(Object resource, WorkStatistics now, long cycles, boolean emulated) {
        super(resource, now);
        this.cycles = cycles;
        this.emulated = emulated;
    }
}
