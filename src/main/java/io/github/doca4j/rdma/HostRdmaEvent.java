package io.github.doca4j.rdma;

import io.github.doca4j.internal.base.StatisticsEvent;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The statistics of a {@link HostRdma} in a flight recording. */
@Name("doca4j.HostRdmaStatistics")
@Label("Host RDMA Statistics")
final class HostRdmaEvent extends StatisticsEvent {
    @Label("Posted Receives")
    int postedReceives;

    HostRdmaEvent(Object rdma, HostRdma.Statistics now) {
        super(rdma, now);
        postedReceives = now.postedReceives();
    }
}
