package io.github.doca4j;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.InOwnJvm;
import io.github.doca4j.testing.Threads;
import java.io.File;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.logging.log4j.LogManager;
import org.junit.jupiter.api.Test;

/** Living in a JVM that belongs to someone else. */
class ServerLongIT {
    private static final int DEPLOYMENTS = 50;
    /** By then, whatever is opened once for the whole process is open. */
    private static final int WARM_UP = 3;

    private static WeakReference<ClassLoader> deployServeAndUndeploy(Path app) throws Exception {
        try (Deployment deployment = new Deployment(app)) {
            assertThat(deployment.serve()).isEqualTo(42L);
            return new WeakReference<>(deployment.loader);
        }
    }

    private static int openFiles() {
        return new File("/proc/self/fd").list().length;
    }

    /** The JDK's caches of method handles hold classes softly, which is no leak. */
    @Test
    @InOwnJvm("-XX:SoftRefLRUPolicyMSPerMB=0")
    void redeployingLeavesNothingBehind() throws Exception {
        LogManager.getLogger("server").info("Log4j starts before any application does.");
        Path app = Apps.get("core").path();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        while (loaders.size() < WARM_UP) {
            loaders.add(deployServeAndUndeploy(app));
        }
        int filesWhenWarm = openFiles();
        while (loaders.size() < DEPLOYMENTS) {
            loaders.add(deployServeAndUndeploy(app));
        }

        eventually(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("doca4j")));
        eventually(() -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.refersTo(null));
        });
        eventually(() -> openFiles() <= filesWhenWarm);
    }

    @Test
    @InOwnJvm
    void twoCopiesWorkAtOnceAndOneOutlivesTheOther() throws Exception {
        Path app = Apps.get("core").path();
        try (Deployment lasting = new Deployment(app)) {
            assertThat(lasting.serve()).isEqualTo(42L);
            try (Deployment brief = new Deployment(app)) {
                assertThat(List.of(brief.serve(), lasting.serve())).containsOnly(42L);
            }
            assertThat(lasting.serve()).isEqualTo(42L);
        }
    }

    static final class ExitsWithWorkLeft {
        public static void main(String[] arguments) {
            Doca doca = Doca.open();
            CountDownLatch traced = new CountDownLatch(1);
            Dpa dpa = CoreApp.start(doca, _ -> traced.countDown());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                System.out.println("traced " + Threads.await(traced, SOON));
                eventually(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().equals("doca4j-exit")));
                System.out.println("has a place for crash files " + Files.exists(dpa.outputDirectory()));
                System.out.println("echoed " + dpa.call("echo", 42));
                doca.close();
                System.out.println("closed");
            }));
            dpa.launch("linger_then_trace", Launch.threads(1), 300_000);
        }
    }

    @Test
    void theApplicationsShutdownHookCanFinishItsCallsAfterOurs() {
        assertThat(Child.java(ExitsWithWorkLeft.class).succeed().lines())
                .containsExactly("traced true", "has a place for crash files true", "echoed 42", "closed");
    }

    /** So does a server whose main thread is closing the Doca when SIGTERM arrives. */
    static final class ExitsDuringAClose {
        public static void main(String[] arguments) {
            Doca doca = Doca.open();
            Dpa dpa = CoreApp.start(doca, _ -> System.out.println("traced"));
            dpa.launch("linger_then_trace", Launch.threads(1), 500_000);
            Thread.ofPlatform().daemon().start(doca::close);
            eventually(() -> !dpa.isOpen());
        }
    }

    @Test
    void theExitLetsACloseOnAnotherThreadFinishItsWork() {
        assertThat(Child.java(ExitsDuringAClose.class).succeed()).isEqualTo("traced");
    }
}
