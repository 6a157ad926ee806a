package io.github.doca4j.dpa;

import io.github.doca4j.internal.base.HandlerEvent;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A stream's statistics in a flight recording. */
@Name("doca4j.StreamStatistics")
@Label("Stream Statistics")
final class StreamEvent extends HandlerEvent {
    @Label("Handler")
    String handler;

    StreamEvent(Object stream, String handler, RequestStream.Statistics now) {
        super(
                stream,
                now,
                now.cycles().map(HandlerCycles::total).orElse(UNKNOWN),
                now.cycles().filter(HandlerCycles::isEmulated).isPresent());
        this.handler = handler;
    }
}
