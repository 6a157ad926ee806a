package io.github.doca4j.internal.base;

/** Makes doca4j's threads. They inherit nothing from the thread that happens to need one, which may be another application's. */
public final class Daemons {
    private Daemons() {}

    public static Thread unstarted(String name, Runnable work) {
        Thread thread = new Thread(null, work, "doca4j-" + name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = unstarted(name, work);
        thread.start();
        return thread;
    }
}
