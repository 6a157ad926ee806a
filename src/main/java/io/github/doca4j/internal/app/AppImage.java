package io.github.doca4j.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.CacheEntries;
import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.load.SharedObject;
import io.github.doca4j.internal.load.Version;
import io.github.doca4j.internal.sdk.Out;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An app that is mapped into this process, where it stays: DOCA has no call that releases one. */
public final class AppImage {
    public static final String RELAY = "doca4j_relay";

    /** The RPC that the build adds to notify a thread. */
    public static final String WAKE = "doca4j_wake";

    /** Starts the names of the thread function and the struct that {@code doca4j_stream.h} makes for a handler. */
    public static final String STREAM_HANDLER = "doca4j_handler_";

    /** Starts the same two names for a handler of {@code doca4j_packet.h}. */
    public static final String PACKET_HANDLER = "doca4j_packet_handler_";

    private static final long MAX_FILE_BYTES = 1 << 30;
    /** By DOCA's name of the app, which must be unique in a process. */
    private static final Map<String, AppImage> LOADED = new HashMap<>();

    private final String symbol;
    private final int fileHash;
    private final @Nullable Manifest manifest;
    private final Path copy;
    private final SharedObject library;
    private final Set<String> definedSymbols;
    private final MemorySegment pointer;

    private AppImage(String symbol, byte[] bytes, ElfFile elf, @Nullable Manifest manifest) throws IOException {
        this.symbol = symbol;
        this.manifest = manifest;
        fileHash = Arrays.hashCode(bytes);
        definedSymbols = elf.definedSymbols();
        if (!definedSymbols.contains(symbol)
                || (manifest != null
                        && !definedSymbols.containsAll(manifest.functions().keySet()))) {
            throw new IOException(
                    "it lacks symbols of its app " + symbol + ". Link it with --whole-archive, as Makefile.dpa does");
        }
        // Makefile.dpa derives the name from the content. Two builds of it may differ in other bytes.
        String name = Kit.checksum(manifest == null ? bytes : symbol.getBytes(UTF_8));
        Path cache = Kit.cache();
        copy = new CacheEntries(cache).use("apps/mapped/" + name + ".so");
        library = loadCopy(bytes, copy, cache);
        pointer = MemorySegment.ofAddress(
                Out.read(library.find(symbol).orElseThrow().reinterpret(Long.BYTES)));
        if (pointer.address() == 0) {
            throw new IOException(
                    "FlexIO refused to register " + symbol
                            + ". Check that it was built with this DOCA's dpacc, and that no other app in the process has that name");
        }
    }

    public static AppImage load(Path file, boolean checked) {
        Libraries libraries = Loader.libraries();
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
                throw new IOException(Files.exists(file) ? "it is no app file" : "there is no such file");
            }
            return load(libraries, Files.readAllBytes(file), checked);
        } catch (IOException e) {
            throw refusal(file, e);
        }
    }

    /** Loads the build that fits this JVM, of those that {@code doca4j build} has put beside the anchor. */
    public static AppImage load(Class<?> anchor, String name) {
        Libraries libraries = Loader.libraries();
        URL build = new PackagedApp(anchor, name).find(libraries);
        try {
            return load(libraries, PackagedApp.read(build), true);
        } catch (IOException e) {
            throw refusal(build, e);
        }
    }

    private static DpaAppException refusal(Object origin, IOException cause) {
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new DpaAppException(
                "Cannot load the app " + origin + ": " + reason + (". " + OpenFiles.orElse("")).strip(), cause);
    }

    private static AppImage load(Libraries libraries, byte[] bytes, boolean checked) throws IOException {
        boolean hasChecksum = Checksum.verify(bytes);
        ElfFile elf = new ElfFile(bytes);
        Optional<String> text = elf.text(Manifest.SECTION);
        List<String> apps = text.isEmpty() ? elf.sectionSuffixes(".dpa_bin_") : List.of();
        if (text.isEmpty() && apps.size() != 1) {
            throw new IOException(
                    "it is a shared object, but does not hold exactly one DPA app. Build one with Makefile.dpa");
        }
        if (text.isEmpty() && checked) {
            throw new IOException(
                    "it has no signature manifest. Build it with Makefile.dpa, or use DpaApp.loadUnchecked");
        }
        Manifest manifest = text.isEmpty() ? null : new Manifest(text.get());
        if (manifest != null) {
            if (manifest.promisesChecksum() && !hasChecksum) {
                throw Checksum.mismatch();
            }
            requireBuiltFor(libraries, manifest);
            warnUnlessCounted(manifest);
        }
        return register(manifest == null ? apps.getFirst() : manifest.property("symbol"), bytes, elf, manifest);
    }

    private static void requireBuiltFor(Libraries libraries, Manifest manifest) throws IOException {
        boolean forEmulator = manifest.isForEmulator();
        if (forEmulator != libraries.isEmulator()) {
            throw new IOException("it was built for %s, and this JVM runs on %s. Rebuild it here with Makefile.dpa"
                    .formatted(forEmulator ? "the emulator" : "DOCA hardware", libraries));
        }
        String release = manifest.property("doca");
        if (Version.parse(release).filter(libraries.version()::isSameRelease).isEmpty()) {
            throw new IOException("it was built for DOCA %s, and this JVM runs on %s. Rebuild it here with Makefile.dpa"
                    .formatted(release, libraries));
        }
    }

    /** Coverage is compiled into an app, so the setting alone gives no report. */
    private static void warnUnlessCounted(Manifest manifest) {
        if (manifest.isForEmulator()
                && Settings.get(Settings.COVERAGE).isPresent()
                && manifest.optionalProperty("counts").isEmpty()) {
            Logs.warn("The app " + manifest.property("app") + " was built without coverage, so nothing is counted."
                    + " Give its build " + Settings.describe(Settings.COVERAGE) + " too.");
        }
    }

    private static synchronized AppImage register(String symbol, byte[] bytes, ElfFile elf, @Nullable Manifest manifest)
            throws IOException {
        AppImage known = LOADED.get(symbol);
        if (known == null) {
            known = new AppImage(symbol, bytes, elf, manifest);
            LOADED.put(symbol, known);
        } else if (manifest == null && known.fileHash != Arrays.hashCode(bytes)) {
            // Makefile.dpa derives the name from the content, so with a manifest one name means one app.
            throw new IOException("another app named " + symbol
                    + " is already loaded, and apps cannot be unloaded. Give it a new --app-name");
        }
        return known;
    }

    /**
     * Maps a copy that is named by its content, since a file that is overwritten while mapped crashes. The dynamic linker
     * answers a known path with what it has mapped, so another copy of doca4j in this JVM gets the same app, which FlexIO
     * would refuse to register twice.
     */
    private static SharedObject loadCopy(byte[] bytes, Path copy, Path cache) throws IOException {
        try {
            if (!Files.isRegularFile(copy) || !Arrays.equals(Files.readAllBytes(copy), bytes)) {
                Directories.writeAtomically(copy, bytes);
                new CacheEntries(cache).countWritten(copy);
            }
        } catch (IOException e) {
            throw Kit.unwritable(cache, e);
        }
        try {
            return SharedObject.open(copy.toString());
        } catch (IOException e) {
            throw new IOException(
                    String.valueOf(e.getMessage()).replace(copy + ": ", "") + ". Check that it was built for "
                            + Loader.libraries() + ", and that " + cache + " is not mounted noexec",
                    e);
        }
    }

    /** {@return the file in the cache that is mapped} */
    public Path copy() {
        return copy;
    }

    public MemorySegment pointer() {
        return pointer;
    }

    public String name() {
        return manifest == null ? symbol : manifest.property("app");
    }

    /** {@return the manifest, if the app has one} */
    public Optional<Manifest> manifest() {
        return Optional.ofNullable(manifest);
    }

    public boolean isChecked() {
        return manifest != null;
    }

    public boolean has(String function) {
        return manifest == null
                ? definedSymbols.contains(function)
                        && definedSymbols.stream()
                                .anyMatch(name -> name.startsWith("_dpacc_pack_") && name.endsWith("_" + function))
                : manifest.functions().containsKey(function);
    }

    /** {@return whether a function or a struct is doca4j's own, and not for users} */
    public static boolean isBuiltIn(String name) {
        return name.equals(RELAY)
                || name.equals(WAKE)
                || name.startsWith(STREAM_HANDLER)
                || name.startsWith("doca4j_stream_")
                || name.equals("doca4j_packet")
                || name.startsWith("doca4j_packet_");
    }

    /** {@return the user's entry points, or none without a manifest} */
    public List<CFunction> functions() {
        return manifest == null
                ? List.of()
                : manifest.functions().values().stream()
                        .filter(function -> !isBuiltIn(function.name()))
                        .toList();
    }

    /** {@return the C functions that streams can call, or none without a manifest} */
    public List<String> streamHandlers() {
        return manifest == null
                ? List.of()
                : List.copyOf(manifest.streamHandlers().keySet());
    }

    /** {@return the C functions that can handle packets, or none without a manifest} */
    public List<String> packetHandlers() {
        return manifest == null
                ? List.of()
                : List.copyOf(manifest.handlers(PACKET_HANDLER).keySet());
    }

    /** {@return the function's signature, or empty without a manifest} */
    public Optional<CFunction> signature(String function) {
        if (!has(function) || function.equals(RELAY)) {
            throw new IllegalArgumentException("The app " + name() + " has no function " + function + "."
                    + functions().stream()
                            .map(known -> "\n  " + known)
                            .collect(joining("", isChecked() ? " It has:" : "", "")));
        }
        return Optional.ofNullable(
                manifest == null ? null : manifest.functions().get(function));
    }

    /** {@return the address that DOCA knows the function by. It is a key, never to be called} */
    public MemorySegment key(String function) {
        return library.find(function).orElseThrow();
    }

    /** {@return the address of a host function that the build has added, if it has} */
    public Optional<MemorySegment> hostFunction(String name) {
        return definedSymbols.contains(name) ? library.find(name) : Optional.empty();
    }

    public CType struct(String name) {
        Map<String, List<CType>> structs = manifest == null ? Map.of() : manifest.structs();
        String bare = name.replaceFirst("^(struct|union) ", "");
        List<CType> types = structs.containsKey(bare) ? structs.get(bare) : passedByValue(bare);
        if (types.size() != 1) {
            throw new IllegalArgumentException(
                    types.isEmpty()
                            ? "The manifest of %s has no struct %s; it has %s. Name it in STRUCTS when the app is built."
                                    .formatted(name(), name, structs.keySet())
                            : "The sources of %s define %s in different ways. Rename one.".formatted(name(), name));
        }
        return types.getFirst();
    }

    /** The manifest describes these with their functions, and not by name. */
    private List<CType> passedByValue(String name) {
        return functions().stream()
                .flatMap(function -> function.parameters().stream())
                .map(CFunction.Parameter::type)
                .filter(type -> type.isAggregate()
                        && type.spelling().replaceFirst("^(struct|union) ", "").equals(name))
                .distinct()
                .toList();
    }
}
