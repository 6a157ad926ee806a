package io.github.doca4j.probe;

import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_cap_get_max_imm_data_len;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.comch.MessageReceiver;
import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.sdk.Out;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;

/** The size of a message in each direction. A device reports one limit, and a guide gives a lower one from the CPU. */
final class MessageChecks {
    static final List<Check> ALL = List.of(
            new Check(
                    "message-size-to-dpa",
                    "a message of the size that the device reports as its limit reaches the DPA whole",
                    lab -> trySizes(lab, MessageChecks::sendToDpa)),
            new Check(
                    "message-size-to-host",
                    "a message of the size that the device reports as its limit reaches the host whole",
                    lab -> trySizes(lab, MessageChecks::sendToHost)));

    /** As in messages.c, whose buffer is on the stack. */
    private static final int MAX_MESSAGE_BYTES = 1024;

    private static final int CAPACITY = 8;

    private MessageChecks() {}

    /** The smaller sizes are the guide's and those of real programs, and show where the true limit is. */
    private static Outcome trySizes(Lab lab, ToLongBiFunction<Dpa, Integer> countArrivingBytes) {
        long limit = Devices.withInfo(
                lab.device(),
                info -> Out.value(
                        "doca_comch_consumer_cap_get_max_imm_data_len",
                        out -> doca_comch_consumer_cap_get_max_imm_data_len(info, out)));
        int largest = (int) Math.min(limit, MAX_MESSAGE_BYTES);
        Dpa dpa = lab.device().startDpa(DpaApp.compile(Lab.source("messages.c")));
        String observed = "the device reports " + limit + " bytes";
        int[] sizes = IntStream.concat(
                        IntStream.of(8, 32, 60, 84).filter(size -> size < largest), IntStream.of(largest))
                .toArray();
        for (int size : sizes) {
            try {
                long arrived = countArrivingBytes.applyAsLong(dpa, size);
                if (arrived != size) {
                    return Outcome.of(false, observed + "; of " + size + ", " + arrived + " arrive");
                }
            } catch (RuntimeException failure) {
                return Outcome.of(false, observed + "; " + size + " fail: " + failure.getMessage());
            }
            observed += "; " + size + " arrive";
        }
        return Outcome.of(true, observed);
    }

    private static long sendToDpa(Dpa dpa, int size) {
        MessageSender sender =
                MessageSender.to(DpaThread.builder(dpa, "await_messages").start(), CAPACITY, size);
        dpa.call("post_message_receive", sender.consumer());
        sender.send(message(size), Lab.PATIENCE);
        sender.flush(Lab.PATIENCE);
        AtomicLong intact = new AtomicLong();
        Lab.within(Lab.PATIENCE, () -> {
            intact.set(dpa.call("count_intact_bytes", sender.completion()));
            return intact.get() >= 0;
        });
        return Math.max(intact.get(), 0);
    }

    private static long sendToHost(Dpa dpa, int size) {
        Completion sent = Completion.polled(dpa, CAPACITY);
        MessageReceiver receiver = MessageReceiver.from(sent, CAPACITY, size);
        Lab.within(
                Lab.PATIENCE,
                () -> dpa.call("send_message", receiver.producer(), sent, receiver.consumerId(), size) == 1);
        int firstWrong = Arrays.mismatch(receiver.receive(Lab.PATIENCE), message(size));
        return firstWrong < 0 ? size : firstWrong;
    }

    private static byte[] message(int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) (i + 1);
        }
        return bytes;
    }
}
