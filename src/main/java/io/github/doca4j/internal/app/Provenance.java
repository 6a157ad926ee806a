package io.github.doca4j.internal.app;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What an app was made from, as its manifest says. It is the same for each backend, release and machine. */
public final class Provenance {
    private final Set<String> options = new TreeSet<>();
    private final Set<String> namedFiles = new TreeSet<>();

    /** The manifest has no directories, so several files may have one name. */
    private final Map<String, Set<String>> digestsByName = new TreeMap<>();

    /** Reads it from an app's file, which may be for any CPU. */
    public Provenance(byte[] app) throws IOException {
        var _ = Checksum.verify(app);
        for (String line :
                new ElfFile(app).text(Manifest.SECTION).orElse("").lines().toList()) {
            String[] fields = line.split("\t", 3);
            if (fields.length == 2 && fields[0].equals("option")) {
                options.add(fields[1]);
            } else if (fields.length == 2 && fields[0].equals("named")) {
                namedFiles.add(fields[1]);
            } else if (fields.length == 3 && fields[0].equals("input")) {
                digestsByName.computeIfAbsent(fields[2], _ -> new TreeSet<>()).add(fields[1]);
            }
        }
    }

    /**
     * {@return how the other build's sources differ from this one's, if they do} A header that only one of them has read
     * is no difference, since an #if may choose headers by the backend.
     */
    public Optional<String> differenceOf(Provenance other) {
        if (other.namedFiles.isEmpty()) {
            return Optional.of("it does not record its sources");
        }
        if (!other.namedFiles.equals(namedFiles)) {
            return Optional.of("it was built from " + other.namedFiles + ", not " + namedFiles);
        }
        if (!other.options.equals(options)) {
            return Optional.of("it was built with " + other.options + ", not " + options);
        }
        return digestsByName.entrySet().stream()
                .filter(file -> {
                    Set<String> theirs = other.digestsByName.getOrDefault(file.getKey(), Set.of());
                    return !theirs.containsAll(file.getValue())
                            && !file.getValue().containsAll(theirs);
                })
                .findFirst()
                .map(file -> "its " + file.getKey() + " differs");
    }
}
