package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Chooses among the builds of one app that a class's loader can see. */
final class PackagedApp {
    private final Class<?> anchor;
    private final ClassLoader loader;
    private final String name;

    PackagedApp(Class<?> anchor, String name) {
        this.anchor = anchor;
        this.name = name;
        loader = requireNonNullElseGet(anchor.getClassLoader(), ClassLoader::getSystemClassLoader);
    }

    /** The emulator prefers the build for its mode, and runs the other too. Hardware has no instrumented one. */
    URL find(Libraries libraries) {
        Variant best = Variant.of(libraries, Loader.isStrictEmulator());
        try {
            for (Variant variant : best.isEmulator() ? List.of(best, best.inOtherMode()) : List.of(best)) {
                String resource = variant.resource(name);
                List<URL> copies = Collections.list(loader.getResources(resource));
                if (!copies.isEmpty()) {
                    return choose(copies, resource);
                }
            }
        } catch (IOException e) {
            throw new DpaAppException("Cannot look for the app " + name + ": " + e.getMessage() + ".", e);
        }
        throw noneFits(best, libraries);
    }

    /** Two libraries may each call their app "kernels", and neither must get the other's. */
    private URL choose(List<URL> copies, String resource) throws IOException {
        String classFile = anchor.getName().replace('.', '/') + ".class";
        String own = String.valueOf(loader.getResource(classFile)).replace(classFile, resource);
        for (URL copy : copies) {
            if (copy.toString().equals(own)) {
                return copy;
            }
        }
        for (URL other : copies.subList(1, copies.size())) {
            if (!Arrays.equals(read(copies.getFirst()), read(other))) {
                throw new DpaAppException(
                        "Different apps are named %s: %s and %s. Pass a class from the jar that has yours, or rename one."
                                .formatted(name, copies.getFirst(), other),
                        null);
            }
        }
        return copies.getFirst();
    }

    /** A class loader cannot list a directory, so this asks for each build that there could be. */
    private DpaAppException noneFits(Variant needed, Libraries libraries) {
        String present = needed.alternatives().stream()
                .filter(variant -> loader.getResource(variant.resource(name)) != null)
                .map(Variant::toString)
                .collect(joining(", "));
        return new DpaAppException(
                present.isEmpty()
                        ? "The class loader of %s has no app named %s. Run 'doca4j build --name %s' with an --output that goes into the jar, which then holds %s."
                                .formatted(anchor.getName(), name, name, needed.resource(name))
                        : "No build of the app %s fits %s. It needs %s, and has %s. Run 'doca4j build' on a machine like this one, and add its output to the jar."
                                .formatted(name, libraries, needed, present),
                null);
    }

    static byte[] read(URL build) throws IOException {
        URLConnection connection = build.openConnection();
        // The JDK's cache would keep the jar open after its class loader is closed.
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            return in.readAllBytes();
        }
    }
}
