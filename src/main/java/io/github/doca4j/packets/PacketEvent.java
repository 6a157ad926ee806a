package io.github.doca4j.packets;

import io.github.doca4j.internal.base.HandlerEvent;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The statistics of a packet handler, in a flight recording. */
@Name("doca4j.PacketStatistics")
@Label("Packet Handler Statistics")
final class PacketEvent extends HandlerEvent {
    @Label("Received")
    long received;

    @Label("Sent")
    long sent;

    @Label("Dropped by the Handler")
    long dropped;

    @Label("Given to the Host")
    long toHost;

    @Label("Lost for Lack of Room")
    long noRoom;

    @Label("Too Long")
    long tooLong;

    @Label("Too Short")
    long tooShort;

    @Label("Sent by the Host")
    long sentByHost;

    PacketEvent(Object handler, PacketHandler.Statistics now) {
        super(handler, now, now.cycles().total(), now.cycles().isEmulated());
        received = now.received();
        sent = now.sent();
        dropped = now.dropped();
        toHost = now.toHost();
        noRoom = now.noRoom();
        tooLong = now.tooLong();
        tooShort = now.tooShort();
        sentByHost = now.sentByHost();
    }
}
