package io.github.doca4j;

/**
 * A snapshot of the work that a resource has accepted since it was opened. The {@code statistics()} method of each
 * resource says what it counts as one piece of work, and returns a subclass with that resource's other figures.
 *
 * <p>Taking a snapshot is cheap, never waits for another call, and still works once the resource is closed. The figures
 * are read one after another while work goes on, so they are exact only when the resource is idle.
 */
public abstract class WorkStatistics {
    private final long accepted;
    private final long finished;
    private final long failed;
    private final long waitsForRoom;

    /** For doca4j's own snapshots only. */
    protected WorkStatistics(long accepted, long finished, long failed, long waitsForRoom) {
        this.accepted = accepted;
        this.finished = finished;
        this.failed = failed;
        this.waitsForRoom = waitsForRoom;
    }

    /** For doca4j's own snapshots only. */
    protected WorkStatistics(WorkStatistics counts) {
        this(counts.accepted, counts.finished, counts.failed, counts.waitsForRoom);
    }

    /** {@return how many pieces of work the resource has accepted} A call that was refused is not counted. */
    public final long accepted() {
        return accepted;
    }

    /** {@return how many of the accepted pieces have succeeded} */
    public final long finished() {
        return finished;
    }

    /** {@return how many of the accepted pieces have failed or were cancelled} A caller's timeout fails no work. */
    public final long failed() {
        return failed;
    }

    /** {@return how many of the accepted pieces have neither succeeded nor failed yet} */
    public final long inFlight() {
        return accepted - finished - failed;
    }

    /** {@return how many calls have found the resource full, whether or not they got room in the end} */
    public final long waitsForRoom() {
        return waitsForRoom;
    }

    /** {@return what {@link #toString} shows after the counts of work} */
    protected String details() {
        return "";
    }

    @Override
    public final String toString() {
        String details = details();
        return "%s accepted, %s finished, %s failed, %s in flight, %s waits for room%s"
                .formatted(
                        accepted, finished, failed, inFlight(), waitsForRoom, details.isEmpty() ? "" : ", " + details);
    }
}
