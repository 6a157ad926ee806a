package io.github.doca4j;

import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An application with its own copy of doca4j, as a server deploys one. Log4j is the server's. */
final class Deployment implements AutoCloseable {
    /** Uses all that starts a thread, writes a class or makes an upcall. It is loaded in the copy. */
    public static final class Application implements Callable<Long>, AutoCloseable {
        private static final Duration SOON = Duration.ofSeconds(30);

        interface Kernels {
            long echo(Duration timeout, long value);
        }

        private final Doca doca = Doca.open();
        private final DpaApp app;

        public Application(Path file) {
            app = DpaApp.load(file);
        }

        @Override
        public Long call() throws Exception {
            CompletableFuture<DeviceTrace> traced = new CompletableFuture<>();
            Dpa dpa = doca.dpaDevice().dpaBuilder(app).onTrace(traced::complete).start();
            HostMemory.allocate(dpa, 64);
            MessageSender.to(DpaThread.builder(dpa, "handler").start(), 2, 8);
            dpa.launch("linger_then_trace", Launch.threads(1), 42).toFuture().get(SOON.toSeconds(), TimeUnit.SECONDS);
            long value = traced.get(SOON.toSeconds(), TimeUnit.SECONDS).arg1();
            return dpa.bind(Kernels.class).echo(SOON, value);
        }

        @Override
        public void close() {
            doca.close();
        }
    }

    private static final ClassLoader SERVER = new ClassLoader(ClassLoader.getSystemClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("io.github.doca4j.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }
    };

    final URLClassLoader loader = new URLClassLoader(new URL[] {home(Doca.class), home(Deployment.class)}, SERVER);
    private final Object application;

    Deployment(Path app) throws Exception {
        application = asTheApplication(() -> loader.loadClass(Application.class.getName())
                .getConstructor(Path.class)
                .newInstance(app));
    }

    private static URL home(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    /** Returns 42. */
    Object serve() throws Exception {
        return asTheApplication((Callable<?>) application);
    }

    /** A server lends its own threads, which live on after the application. */
    private <T> T asTheApplication(Callable<T> work) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return work.call();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Override
    public void close() throws IOException {
        try (loader) {
            ((AutoCloseable) application).close();
        } catch (Exception e) {
            throw new IOException("The application did not close", e);
        }
    }
}
