package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.CABLED;
import static io.github.doca4j.probe.Check.Trait.DISRUPTIVE;
import static io.github.doca4j.probe.Check.Trait.HAZARDOUS;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static io.github.doca4j.probe.Check.Trait.PACKETS;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.internal.net.EthernetSupport;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.probe.CableEnd.Element;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Verbs queues with settings that the binding avoids. */
final class QueueChecks {
    static final List<Check> ALL = List.of(
            new Check(
                    "verbs-doorbell",
                    "with a doorbell umem of 4,096 bytes, a queue pair takes receives at depths 4, 8 and 64",
                    lab -> doorbell(lab, 4096, List.of(true, true, true))),
            new Check(
                    "verbs-small-doorbell",
                    "with one of 64 bytes, it takes them at depth 4, and faults at 8 and 64",
                    lab -> doorbell(lab, 64, List.of(true, false, false)),
                    DISRUPTIVE,
                    NOT_EMULATED),
            new Check(
                    "packet-limits",
                    "Ethernet queues can be 1,024 deep, and a depth of 100 is rounded up to 128",
                    QueueChecks::limits,
                    PACKETS),
            new Check(
                    "packet-full-queue",
                    "a post does not notice that its queue is full",
                    QueueChecks::fullQueue,
                    PACKETS,
                    HAZARDOUS,
                    NOT_EMULATED),
            // Flow stays once it is initialised, so this comes before every check that does that.
            new Check(
                    "packet-without-flow",
                    "sending needs no Flow, and Flow starts with this user's rights and this machine's huge pages",
                    QueueChecks::withoutFlow,
                    PACKETS,
                    CABLED,
                    NOT_EMULATED),
            new Check(
                    "packet-segments",
                    "sends of 4 segments count from 0 in steps of 1, or of 2 if each fills two slots of the ring",
                    QueueChecks::segments,
                    PACKETS,
                    CABLED,
                    NOT_EMULATED));

    private QueueChecks() {}

    private static Outcome doorbell(Lab lab, int bytes, List<Boolean> expected) {
        if (!lab.isAtLeast("3.2")) {
            return Outcome.skipped("verbs on the DPA came with DOCA 3.2");
        }
        List<Boolean> taken = Stream.of(4, 8, 64)
                .map(depth -> takesReceives(lab, depth, bytes))
                .toList();
        return Outcome.of(taken.equals(expected), "whether they were taken at each depth: " + taken);
    }

    private static boolean takesReceives(Lab lab, int depth, int doorbellBytes) {
        RawQueues raw = new RawQueues(lab, lab.verbsDevice(), Lab.app("doorbell.c"));
        long pair = raw.queuePair(depth, doorbellBytes);
        HostMemory memory = HostMemory.allocate(raw.dpa, Long.BYTES);
        try {
            return raw.dpa.call("fill_receives", pair, memory, memory.address(), depth) == depth;
        } catch (DeviceFaultException fault) {
            return false;
        }
    }

    private static Outcome limits(Lab lab) {
        EthernetSupport most = EthernetSupport.require(lab.device());
        RawQueues raw = new RawQueues(lab, lab.device(), Lab.app("packets.c"));
        long entries = raw.dpa.call("ring_entries", raw.sendQueue(100, 1));
        return Outcome.of(
                Math.min(most.maxReceiveDepth(), most.maxSendDepth()) >= CableEnd.DEPTH && entries == 128,
                "up to %d receives and %d sends; 100 gives a ring of %d"
                        .formatted(most.maxReceiveDepth(), most.maxSendDepth(), entries));
    }

    /** It never commits, so nothing is sent. */
    private static Outcome fullQueue(Lab lab) {
        RawQueues raw = new RawQueues(lab, lab.device(), Lab.app("packets.c"));
        long queue = raw.sendQueue(8, 1);
        HostMemory frame = HostMemory.allocate(raw.dpa, 64);
        long result = raw.dpa.call(
                "post_sends", queue, frame, frame.address(), 64, 1, raw.dpa.call("ring_entries", queue) + 1);
        return Outcome.of(result != 0, "one post too many returned " + result);
    }

    private static List<Element> send(Lab lab, RawQueues raw, long queue, int segments, int count) {
        HostMemory frame = HostMemory.allocate(raw.dpa, 128);
        frame.segment().copyFrom(MemorySegment.ofArray(CableEnd.frame(CableEnd.BROADCAST, CableEnd.TYPE, 128)));
        raw.dpa.call("post_sends", queue, frame, frame.address(), 128 / segments, segments, count);
        raw.dpa.call("commit_sends", queue);
        List<Element> elements = CableEnd.await(raw.completion, count);
        CableEnd.carry(lab.cabled(0).info().interfaceName(), lab.cabled(1));
        return elements;
    }

    private static Outcome withoutFlow(Lab lab) {
        RawQueues raw = new RawQueues(lab, lab.cabled(0), Lab.app("packets.c"));
        long queue = raw.sendQueue(8, 1);
        send(lab, raw, queue, 1, 1);
        ReceiveQueue atPeer = CableEnd.far(lab).listen(CableEnd.EXPERIMENTS, 1);
        CableEnd.post(atPeer, 1);
        send(lab, raw, queue, 1, 1);
        boolean hasArrived =
                !CableEnd.poll(atPeer.completion(), 1, Lab.PATIENCE).isEmpty();
        return Outcome.of(
                hasArrived,
                "with no Flow port, the frame %s; Flow started for %s, with %s huge pages"
                        .formatted(
                                hasArrived ? "arrived" : "was lost",
                                Lab.isRoot() ? "root" : "a user other than root",
                                hugePages()));
    }

    private static String hugePages() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/vm/nr_hugepages")).getFirst();
        } catch (IOException hidden) {
            return "an unknown number of";
        }
    }

    private static Outcome segments(Lab lab) {
        // This starts Flow's port, which sending may need.
        var _ = CableEnd.near(lab);
        RawQueues raw = new RawQueues(lab, lab.cabled(0), Lab.app("packets.c"));
        List<Integer> counters = send(lab, raw, raw.sendQueue(8, 4), 4, 4).stream()
                .map(Element::counter)
                .toList();
        return Outcome.of(
                counters.equals(List.of(0, 1, 2, 3)) || counters.equals(List.of(0, 2, 4, 6)), counters.toString());
    }
}
