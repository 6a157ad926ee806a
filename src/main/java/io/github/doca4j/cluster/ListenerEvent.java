package io.github.doca4j.cluster;

import io.github.doca4j.internal.base.StatisticsEvent;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A listener's statistics in a flight recording. */
@Name("doca4j.ListenerStatistics")
@Label("Peer Listener Statistics")
final class ListenerEvent extends StatisticsEvent {
    @Label("Peers")
    int peers;

    @Label("Turned Away")
    long turnedAway;

    ListenerEvent(Object listener, PeerListener.Statistics now) {
        super(listener, now);
        peers = now.peers();
        turnedAway = now.turnedAway();
    }
}
