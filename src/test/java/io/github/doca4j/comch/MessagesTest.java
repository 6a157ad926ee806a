package io.github.doca4j.comch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessagesTest extends DpaTest {
    private static final int CAPACITY = 4;
    private static final int BYTES = 16;

    private Dpa dpa;
    private MessageSender sender;
    private Completion sent;
    private MessageReceiver receiver;

    @BeforeEach
    void openQueues() {
        dpa = start("messages");
        sender = MessageSender.to(DpaThread.builder(dpa, "idle").start(), CAPACITY, BYTES);
        sent = Completion.polled(dpa, CAPACITY);
        receiver = MessageReceiver.from(sent, CAPACITY, BYTES);
    }

    private void postReceives(int count) {
        dpa.call("post_receives", sender.consumer(), count);
    }

    private long echoOne() {
        return dpa.call("echo_one", sender.completion(), receiver.producer(), sent, receiver.consumerId());
    }

    private void pass(byte[] message) {
        postReceives(1);
        sender.send(message, SOON);
        sender.flush(SOON);
        assertThat(echoOne()).isZero();
    }

    @Test
    void anRpcFindsEachMessageThatWasFlushedBeforeIt() {
        for (int i = 0; i < 200; i++) {
            pass(new byte[] {(byte) i});
            assertThat(receiver.receive(SOON)).containsExactly((byte) i);
        }
    }

    @Test
    void messagesOfEveryLengthGoBothWaysWhole() {
        for (int length = 0; length <= BYTES; length++) {
            pass(Meeting.pattern(length, length));
            assertThat(receiver.receive(SOON)).isEqualTo(Meeting.pattern(length, length));
        }
        assertThat(receiver.tryReceive()).isEmpty();
    }

    @Test
    void aFullQueueHoldsTheHostBackUntilTheKernelMakesRoom() throws Exception {
        assertThat(sender.trySend(new byte[1])).isFalse();
        assertRefused(
                DocaTimeoutException.class,
                () -> sender.send(new byte[1], BRIEFLY),
                "no room",
                "doca_dpa_dev_comch_consumer_ack");
        FutureTask<Void> blocked = new FutureTask<>(() -> sender.send(new byte[] {7}, SOON), null);
        Thread.ofVirtual().start(blocked);
        postReceives(1);
        blocked.get();
        eventually(() -> echoOne() == 0);
        assertThat(receiver.receive(SOON)).containsExactly(7);
        assertThat(echoOne()).as("the refused messages were not sent").isEqualTo(1);
    }

    @Test
    void unreadMessagesHoldTheKernelBackAndKeepTheirOrder() {
        IntStream.range(0, CAPACITY).forEach(i -> pass(new byte[] {(byte) i}));
        assertThat(echoOne()).isEqualTo(2);
        assertThat(receiver.receive(SOON)).containsExactly(0);
        pass(new byte[] {CAPACITY});
        IntStream.rangeClosed(1, CAPACITY)
                .forEach(i -> assertThat(receiver.receive(SOON)).containsExactly(i));
    }

    @Test
    void aMessageOutlivesAFailureToPostTheNextReceive() {
        pass(new byte[] {9});
        emulator().failCall("doca_task_submit", 1, DocaError.DRIVER);
        assertThat(receiver.receive(SOON)).containsExactly(9);
        IntStream.range(0, CAPACITY).forEach(i -> {
            assertThat(receiver.tryReceive().isPresent()).isEqualTo(i > 0);
            pass(new byte[1]);
        });
    }

    @Test
    void aWaitEndsAtItsDeadlineAtACloseAndAtAFault() {
        assertRefused(DocaTimeoutException.class, () -> receiver.receive(BRIEFLY), "no message");
        FutureTask<byte[]> waiting = new FutureTask<>(() -> receiver.receive(Duration.ofMinutes(5)));
        Thread.ofPlatform().start(waiting);
        receiver.close();
        assertThatThrownBy(() -> waiting.get(1, TimeUnit.MINUTES)).hasCauseInstanceOf(IllegalStateException.class);

        emulator();
        assertThatThrownBy(() -> dpa.call("crash", 8)).isInstanceOf(DeviceFaultException.class);
        assertThatThrownBy(() -> sender.send(new byte[1], Duration.ofMinutes(5)))
                .isInstanceOf(DeviceFaultException.class);
        Directories.delete(dpa.outputDirectory().toFile());
    }

    @Test
    void sizesBeyondTheLimitsAreRefused() {
        assertRefused(
                IllegalArgumentException.class, () -> sender.trySend(new byte[BYTES + 1]), "17 bytes", "up to 16");
        assertRefused(
                IllegalArgumentException.class, () -> MessageReceiver.from(sent, CAPACITY, 1 << 20), "message's size");
        assertRefused(IllegalArgumentException.class, () -> MessageReceiver.from(sent, 0, BYTES), "capacity");
    }
}
