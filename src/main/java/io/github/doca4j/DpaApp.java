package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_app_get_name;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.call.AppFunctions;
import io.github.doca4j.internal.sdk.Out;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Device code that is ready to run: a shared object built by {@code Makefile.dpa}. DOCA cannot unload one, so it needs
 * no closing and can serve any number of contexts. A file that is rebuilt and loaded again gives the new code.
 */
public final class DpaApp {
    final AppImage image;
    private final Path path;
    final AppFunctions functions;

    private DpaApp(Path path, AppImage image) {
        this.path = path;
        this.image = image;
        functions = new AppFunctions(image, Launch.TYPES);
    }

    /**
     * Loads an app. Like any native library, the file must be trusted.
     *
     * @throws DpaAppException if it is no app, is damaged, has no manifest, or was built for another backend or DOCA
     *     release
     */
    public static DpaApp load(Path file) {
        return new DpaApp(file, AppImage.load(file, true));
    }

    /**
     * Loads an app that {@code doca4j build} has put on the class path or the module path, in the build that fits this
     * JVM's backend, DOCA release and CPU. Its module need not open anything.
     *
     * @param anchor a class whose loader can see the app. If several jars have that name, the anchor's own is taken
     * @throws DpaAppException listing the builds that are there, if none fits; or if the one that fits is damaged
     */
    public static DpaApp load(Class<?> anchor, String name) {
        AppImage image = AppImage.load(anchor, name);
        return new DpaApp(image.copy(), image);
    }

    /**
     * Loads an app that may have no manifest. Then nothing can check a call: each Java integer or resource is passed at
     * its own width and each segment as a struct of its size, and <b>a mismatch can crash the JVM</b>. Such an app has
     * no {@link LaunchChain} and no completion events either, since those need a kernel that Makefile.dpa adds.
     */
    public static DpaApp loadUnchecked(Path file) {
        return new DpaApp(file, AppImage.load(file, false));
    }

    /**
     * Builds C files for the current backend, unless they and their headers are unchanged, and loads the result.
     *
     * @throws DpaAppException with the compiler's messages, if they do not compile
     */
    public static DpaApp compile(Path... sources) {
        DpaCompiler compiler = compiler();
        Arrays.stream(sources).forEach(compiler::source);
        return compiler.compile();
    }

    /**
     * Builds and loads C source text. It can include headers from the working directory.
     *
     * @throws DpaAppException with the compiler's messages, if it does not compile
     */
    public static DpaApp compile(String source) {
        return compiler().text(source).compile();
    }

    /** {@return a builder for apps that need more than their sources} */
    public static DpaCompiler compiler() {
        return new DpaCompiler();
    }

    /** {@return the name that it was built under} */
    public String name() {
        return image.name();
    }

    /** {@return the name that DOCA and NVIDIA's tools know it by} Makefile.dpa ends it with a hash of the content. */
    public String registeredName() {
        int capacity = 512;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment length = arena.allocateFrom(JAVA_INT, capacity);
            return Out.text(
                    "doca_dpa_app_get_name", capacity, out -> doca_dpa_app_get_name(image.pointer(), out, length));
        }
    }

    /** {@return the file that it was loaded from} For an app that was loaded by name, that is a copy in the cache. */
    public Path path() {
        return path;
    }

    /** {@return its kernels and RPCs, by name; none if it has no manifest} */
    public List<DpaFunction> functions() {
        return image.functions().stream().map(DpaFunction::new).toList();
    }

    /** {@return the C functions that {@code DOCA4J_STREAM_HANDLER} offers to streams; none if it has no manifest} */
    public List<String> streamHandlers() {
        return image.streamHandlers();
    }

    /** {@return the C functions that {@code DOCA4J_PACKET_HANDLER} declares; none if it has no manifest} */
    public List<String> packetHandlers() {
        return image.packetHandlers();
    }

    /**
     * {@return the kernel or RPC of that name}
     *
     * @throws IllegalArgumentException listing the app's functions, if there is none
     */
    public DpaFunction function(String name) {
        return new DpaFunction(image.signature(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "The app " + name() + " has no manifest to describe " + name + ".")));
    }

    /**
     * {@return the size in bytes of a struct on the device}, by its tag or typedef name
     *
     * @throws IllegalArgumentException listing the structs of the app's manifest, if it has no such one
     */
    public long sizeOf(String struct) {
        return image.struct(struct).size();
    }

    /**
     * Makes the checks of {@link Dpa#bind} on an interface, with no device and no context.
     *
     * @throws IllegalArgumentException showing both signatures, if a method does not match
     */
    public void check(Class<?> kernels) {
        var _ = functions.implementation(kernels);
    }

    @Override
    public String toString() {
        return Stream.of(
                        functions().stream().map(DpaFunction::toString),
                        streamHandlers().stream().map(name -> "stream handler " + name),
                        packetHandlers().stream().map(name -> "packet handler " + name))
                .flatMap(lines -> lines)
                .map(line -> "\n  " + line)
                .collect(joining("", "DpaApp " + name(), ""));
    }
}
