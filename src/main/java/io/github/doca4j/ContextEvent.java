package io.github.doca4j;

import io.github.doca4j.internal.base.StatisticsEvent;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A context's statistics in a flight recording. */
@Name("doca4j.ContextStatistics")
@Label("DPA Context Statistics")
final class ContextEvent extends StatisticsEvent {
    @Label("Heap in Use")
    @DataAmount
    long heapBytes;

    @Label("Faulted")
    boolean faulted;

    ContextEvent(Object context, Dpa.Statistics now) {
        super(context, now);
        heapBytes = now.heapBytes();
        faulted = now.hasFaulted();
    }
}
