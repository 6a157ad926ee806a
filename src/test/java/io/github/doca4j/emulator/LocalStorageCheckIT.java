package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.dpa.RequestStream;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Threads and streams that read more local storage than they were given. */
class LocalStorageCheckIT extends CheckerTest {
    record Word(long value) {}

    private static long readStorage(Dpa dpa, UnaryOperator<DpaThread.Builder> giveStorage) {
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        DpaThread thread = giveStorage
                .apply(DpaThread.builder(dpa, "read_storage").argument(done))
                .start();
        Notification notification = thread.newNotification();
        thread.run();
        notification.wake();
        done.awaitAtLeast(1, SOON);
        return done.get();
    }

    @WithBothCompilers
    void aMemberFarBeyondTheStorageIsFoundThoughOtherBuffersFollow(String compiler) {
        Dpa dpa = startChecked(compiler);
        long[] whole = new long[502];
        whole[501] = 7;
        assertThat(readStorage(dpa, thread -> thread.localStorage(dpa.upload(whole))))
                .isEqualTo(2);

        assertFinds(
                () -> readStorage(dpa, thread -> {
                    thread.localStorage(dpa.upload(new long[1]));
                    dpa.upload(new long[1000]);
                    return thread;
                }),
                line("reads its storage"),
                "byte 4008 of the thread's local storage, which has only 8 bytes");
    }

    @Test
    void aThreadWithoutStorageFaultsAndSaysSo() {
        Dpa dpa = startChecked("gcc");
        assertRefused(
                DeviceFaultException.class,
                () -> readStorage(dpa, thread -> thread),
                "local storage, and was given none");
    }

    @Test
    void oneRequestsHazardFailsTheNextCallAndNoOtherRequest() {
        Dpa dpa = startChecked("gcc");
        RequestStream<Word, Word> stream = RequestStream.builder(dpa, "look_up", Word.class, Word.class)
                .localStorage(dpa.upload(new long[] {10, 11}))
                .linger(Duration.ZERO)
                .start();
        stream.call(new Word(2), SOON);
        for (int request = 0; request < 20; request++) {
            Threads.sleep(Duration.ofMillis(2));
            assertThat(stream.call(new Word(request % 2), SOON)).isEqualTo(new Word(10 + request % 2));
        }

        assertRefused(DocaException.class, () -> dpa.upload(new long[1]), line("looks up"));
        assertHazard(line("looks up"), "local storage");
    }
}
