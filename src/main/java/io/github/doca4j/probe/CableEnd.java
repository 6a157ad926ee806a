package io.github.doca4j.probe;

import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_LINUX;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_SENT;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_get;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_put;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_take;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.SendQueue;
import io.github.doca4j.packets.Steering;
import io.github.doca4j.packets.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One end of the cable that the user has named: a port with a queue each way, which is driven a step at a time. */
final class CableEnd {
    static final int DEPTH = 1024;
    /** IEEE keeps this EtherType for experiments. */
    static final int TYPE = 0x88b5;

    static final Traffic EXPERIMENTS = Traffic.etherType(TYPE);
    static final byte[] BROADCAST = {-1, -1, -1, -1, -1, -1};

    /** A locally administered address, which marks the probe's frames. */
    private static final byte[] SOURCE = {2, 0x64, 0x6f, 0x63, 0x61, 0x34};

    private static final int ELEMENT_WORDS = 5;
    private static final int FIRST_ERROR_TYPE = 13;
    private static final int CARRIED_BYTES = 128 << 10;

    record Element(int type, int counter, int length, int syndrome, int userData) {
        boolean isError() {
            return type >= FIRST_ERROR_TYPE;
        }
    }

    final EthernetPort port;
    final Dpa dpa;
    final SendQueue sends;
    private final Device peer;
    private final HostMemory outbox;

    private CableEnd(Device device, Device peer) {
        this.peer = peer;
        port = EthernetPort.open(device, Lab.app("packets.c"));
        dpa = port.dpa();
        outbox = HostMemory.allocate(dpa, 64L * DEPTH);
        sends = SendQueue.builder(port, Completion.polled(dpa, DEPTH))
                .bufferBytes(64)
                .buffers(outbox)
                .create();
    }

    /** {@return the end that is being tested} */
    static CableEnd near(Lab lab) {
        return new CableEnd(lab.cabled(0), lab.cabled(1));
    }

    static CableEnd far(Lab lab) {
        return new CableEnd(lab.cabled(1), lab.cabled(0));
    }

    static byte[] frame(byte[] destination, int type, int length) {
        return ByteBuffer.allocate(length)
                .put(destination)
                .put(SOURCE)
                .putShort((short) type)
                .array();
    }

    /** {@return a frame for this end} */
    byte[] frame(int length) {
        return frame(port.macAddress(), TYPE, length);
    }

    /** {@return a queue that gets the traffic}, with no buffer posted */
    ReceiveQueue listen(Traffic traffic, int depth) {
        return steer(
                traffic,
                ReceiveQueue.builder(port, Completion.polled(dpa, depth)).create());
    }

    static ReceiveQueue steer(Traffic traffic, ReceiveQueue queue) {
        var _ = Steering.start(traffic, List.of(queue));
        return queue;
    }

    /** Posts the queue's first buffers, and returns what the last post did. */
    static long post(ReceiveQueue queue, int count) {
        Mmap memory = queue.buffers();
        return queue.port().dpa().call("post_receives", queue, memory, memory.address(), queue.bufferBytes(), count);
    }

    /** {@return what the last post returned, and the elements}, once the copies have been sent */
    Sent send(byte[] frame, int copies) {
        outbox.segment().copyFrom(MemorySegment.ofArray(frame));
        long handle = Internals.deviceValue(sends);
        long lastPost = dpa.call("post_sends", handle, outbox, outbox.address(), frame.length, 1, copies);
        dpa.call("commit_sends", handle);
        return new Sent(lastPost, awaitSends(sends.completion(), copies));
    }

    record Sent(long lastPost, List<Element> elements) {}

    List<Element> awaitSends(Completion completion, int count) {
        List<Element> elements = await(completion, count);
        carry(port.info().interfaceName(), peer);
        return elements;
    }

    /** The emulator's wires are not joined, so there the probe does the cable's work. */
    static void carry(String from, Device to) {
        if (!Emulator.isInUse()) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment frames = arena.allocate(CARRIED_BYTES);
            long size = doca4j_emu_wire_take(arena.allocateFrom(from), DOCA4J_EMU_WIRE_SENT(), frames, CARRIED_BYTES);
            var _ = doca4j_emu_wire_put(arena.allocateFrom(to.info().interfaceName()), frames, size, -1);
        }
    }

    /** {@return the elements that come within the time}, up to the given number */
    static List<Element> poll(Completion completion, int most, Duration time) {
        List<Element> elements = new ArrayList<>();
        try (DeviceBuffer listing = completion.dpa().upload(new int[ELEMENT_WORDS * most])) {
            Lab.within(time, () -> {
                long count = completion.dpa().call("list_elements", completion, listing, most - elements.size());
                int[] words = listing.toIntArray();
                for (int at = 0; at < count * ELEMENT_WORDS; at += ELEMENT_WORDS) {
                    elements.add(new Element(words[at], words[at + 1], words[at + 2], words[at + 3], words[at + 4]));
                }
                return elements.size() == most;
            });
        }
        return elements;
    }

    /** {@return that many good elements}, or fails */
    static List<Element> await(Completion completion, int count) {
        List<Element> elements = poll(completion, count, Lab.PATIENCE);
        elements.stream().filter(Element::isError).findFirst().ifPresent(error -> {
            throw new DocaException("a request ended with the syndrome %#x".formatted(error.syndrome));
        });
        if (elements.size() < count) {
            throw new DocaException(
                    "%d of %d elements came. Check that a cable joins the two ports, and that both are up"
                            .formatted(elements.size(), count));
        }
        return elements;
    }

    /** {@return the frame in one of a queue's own buffers} */
    static byte[] received(ReceiveQueue queue, int index, Element element) {
        return ((HostMemory) queue.buffers())
                .segment()
                .asSlice(index * queue.bufferBytes(), element.length)
                .toArray(JAVA_BYTE);
    }

    static boolean isOurs(byte[] frame) {
        return Arrays.equals(frame, SOURCE.length, 2 * SOURCE.length, SOURCE, 0, SOURCE.length);
    }

    /** {@return how many frames Linux has had from this port} */
    long framesOfLinux() {
        String name = port.info().interfaceName();
        try (Arena arena = Arena.ofConfined()) {
            return Emulator.isInUse()
                    ? doca4j_emu_wire_get(arena.allocateFrom(name), DOCA4J_EMU_WIRE_LINUX())
                    : Long.parseLong(Files.readString(Path.of("/sys/class/net", name, "statistics/rx_packets"))
                            .strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
