package io.github.doca4j.internal.base;

import io.github.doca4j.WorkStatistics;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;

/** What the periodic events of all resources share. Recordings refer to the names of these fields. */
@Category("doca4j")
@StackTrace(false)
@Period("1 s")
public abstract class StatisticsEvent extends Event implements PeriodicEvents.Sample {
    @Label("Resource")
    protected String resource;

    @Label("Accepted")
    protected long accepted;

    @Label("Finished")
    protected long finished;

    @Label("Failed")
    protected long failed;

    @Label("In Flight")
    protected long inFlight;

    @Label("Waits for Room")
    protected long waitsForRoom;

    protected StatisticsEvent(Object resource, WorkStatistics now) {
        this.resource = resource.toString();
        accepted = now.accepted();
        finished = now.finished();
        failed = now.failed();
        inFlight = now.inFlight();
        waitsForRoom = now.waitsForRoom();
    }
}
