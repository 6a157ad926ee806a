package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.github.doca4j.Device;
import io.github.doca4j.Dpa;
import io.github.doca4j.comch.ConsumerCompletion;
import io.github.doca4j.comch.DpaConsumer;
import io.github.doca4j.comch.DpaProducer;
import io.github.doca4j.comch.MessageReceiver;
import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Numbers go to a DPA thread through one message queue, and their squares come back through another. */
final class ComchDemo {
    private static final int COUNT = 200;
    private static final int CAPACITY = 8;

    record Squarer(
            @Nullable DpaConsumer requests,
            @Nullable ConsumerCompletion arrivals,
            @Nullable DpaProducer replies,
            @Nullable Completion repliesSent,
            int host) {}

    private ComchDemo() {}

    static void run(Device device) {
        Dpa dpa = device.startDpa(Demos.app("comch"));
        // The queues need the thread, which needs its argument, so that is filled in afterwards.
        DeviceStruct<Squarer> squarer = DeviceStruct.upload(dpa, "squarer", new Squarer(null, null, null, null, 0));
        DpaThread thread =
                DpaThread.builder(dpa, "square_requests").argument(squarer).start();
        MessageSender requests = MessageSender.to(thread, CAPACITY, Long.BYTES);
        Completion sent = Completion.polled(dpa, CAPACITY);
        MessageReceiver replies = MessageReceiver.from(sent, CAPACITY, Long.BYTES);
        squarer.write(new Squarer(
                requests.consumer(), requests.completion(), replies.producer(), sent, replies.consumerId()));
        thread.run();
        dpa.call("post_receives", requests.consumer(), CAPACITY);

        long[] numbers = new Random().longs(COUNT).toArray();
        long[] squares = new long[COUNT];
        for (int batch = 0; batch < COUNT; batch += CAPACITY) {
            for (int i = batch; i < batch + CAPACITY; i++) {
                requests.send(MemorySegment.ofArray(new long[] {numbers[i]}).toArray(JAVA_BYTE), Demos.TIMEOUT);
            }
            for (int i = batch; i < batch + CAPACITY; i++) {
                squares[i] =
                        MemorySegment.ofArray(replies.receive(Demos.TIMEOUT)).get(JAVA_LONG_UNALIGNED, 0);
            }
        }
        Demos.check(
                squares,
                LongStream.of(numbers).map(number -> number * number).toArray(),
                "a DPA thread answered " + COUNT + " messages, in order");
    }
}
